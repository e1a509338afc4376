"""Lists the controller's files that a task names, and reads those that the target asks for."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.parsing.dataloader import DataLoader

from .listing import BLOCK, list_source, measure

CHUNK = 8 << 20
"""The most source bytes that are held, and sent in one command."""

# Files this small go with the first command, until they fill the budget: that is cheaper than asking.
_SMALL = 32 << 10
_SMALL_BUDGET = 256 << 10

_VAULT_HEADER = b"$ANSIBLE_VAULT;"


class Sources:
    """The sources of one task."""

    def __init__(self, loader: DataLoader, find: Callable[[str], str]) -> None:
        self._loader = loader
        self._find = find
        self._decrypted: list[str] = []
        self.paths: dict[str, str] = {}
        """Where the plain bytes with each digest are."""
        self.sizes: dict[str, int] = {}
        """The size of each listed file, by digest."""
        self.listings: list[dict[str, Any]] = []
        self.used = False
        """Whether the task's sources are on the controller, even if it names none."""

    def add(self, kind: object, options: dict[str, Any]) -> dict[str, Any]:
        """Lists a resource's source, and returns its options with the path that was found.

        Options of the wrong type are left for the module to refuse.
        """
        self.used = True
        key = "src" if options.get("source") is None else "source"
        name = options.get(key)
        if kind not in ("file", "tree") or options.get("state") not in (None, "present"):
            return options
        if not isinstance(name, (str, int)) or isinstance(name, bool) or name == "":
            return options
        path = os.path.abspath(self._find(str(name)))
        if os.path.isdir(path) != (kind == "tree"):
            advice = "is not a directory; use file" if kind == "tree" else "is a directory; use tree"
            raise AnsibleActionFail(f'option "{key}": {path} {advice}')
        given = options.get("exclude")
        exclude = [] if given is None else list(map(str, given if isinstance(given, list) else [given]))
        if not any(listing["path"] == path and listing["exclude"] == exclude for listing in self.listings):
            root = os.path.realpath(path)
            files = list_source(root, exclude if kind == "tree" else None)
            for file in files:
                if file["type"] == "file":
                    self._note(os.path.normpath(os.path.join(root, file["name"])), file)
            self.listings.append({"path": path, "exclude": exclude, "files": files})
        return {**options, key: path}

    def small(self) -> list[str]:
        """Returns the digests of the files that are worth sending unasked."""
        digests, total = [], 0
        for digest, size in self.sizes.items():
            if size <= _SMALL and total + size <= _SMALL_BUDGET:
                digests.append(digest)
                total += size
        return digests

    def chunks(self, digests: Iterable[str]) -> Iterator[bytes]:
        """Yields these files end to end."""
        chunk = bytearray()
        for digest in digests:
            with open(self.paths[digest], "rb") as file:
                left = self.sizes[digest]
                while left:
                    block = file.read(min(left, BLOCK))
                    if not block:
                        raise AnsibleActionFail(f"{file.name} changed while it was being sent")
                    if len(chunk) + len(block) > CHUNK:
                        yield bytes(chunk)
                        chunk.clear()
                    chunk += block
                    left -= len(block)
        yield bytes(chunk)

    def clean(self) -> None:
        for path in self._decrypted:
            self._loader.cleanup_tmp_file(path)

    def _note(self, path: str, file: dict[str, Any]) -> None:
        """Notes where a listed file's bytes are. A vaulted file is listed as its plain text."""
        with open(path, "rb") as opened:
            vaulted = opened.read(len(_VAULT_HEADER)) == _VAULT_HEADER
        if vaulted:
            path = self._loader.get_real_file(path, decrypt=True)
            self._decrypted.append(path)
            file.update(measure(path))
        self.paths[file["sha256"]], self.sizes[file["sha256"]] = path, file.get("size", 0)
