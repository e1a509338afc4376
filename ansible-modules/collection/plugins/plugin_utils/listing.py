"""Describes a source on the controller, in the form of the engine's source.File."""

from __future__ import annotations

import hashlib
import json
import os
import stat
from collections.abc import Iterator
from typing import Any

from ansible.errors import AnsibleActionFail

from .cache import Cache
from .programs import Program
from .shell import ControllerShell

BLOCK = 256 << 10


def list_source(root: str, exclude: object) -> list[dict[str, Any]]:
    """Lists root and all that is under it, parents first. An excluded file is never read."""
    return _ask_engine(root, exclude) if exclude else list(_walk(root, "."))


def measure(path: str) -> dict[str, Any]:
    sha256, size = hashlib.sha256(), 0
    with open(path, "rb", buffering=0) as file:
        while block := file.read(BLOCK):
            sha256.update(block)
            size += len(block)
    return {"sha256": sha256.hexdigest(), "size": size}


def _ask_engine(root: str, exclude: object) -> list[dict[str, Any]]:
    """Only the engine reads glob patterns: if the two sides disagreed, purge would remove what is meant to stay."""
    request = {"kind": "_ensure_list", "path": root, "source": root, "exclude": exclude}
    cache = Cache(ControllerShell(), None)
    try:
        reply = cache.run([Program.bundled("ensure-module")], lambda: json.dumps(request, default=str).encode())
    except AnsibleActionFail as error:
        raise AnsibleActionFail(f'option "exclude": needs ensure-module to run on the controller: {error}') from None
    finally:
        cache.clean()
    answer = reply.after("{")
    if answer is None:
        raise reply.failure(f"listing {root} on the controller")
    result = json.loads("{" + answer)
    if result.get("failed"):
        raise AnsibleActionFail(result["msg"])
    return list(result["files"])


def _walk(path: str, name: str) -> Iterator[dict[str, Any]]:
    mode = os.lstat(path).st_mode
    entry = {"name": _unicode(name, path), "mode": mode & 0o777}
    if stat.S_ISREG(mode):
        yield {**entry, "type": "file", **measure(path)}
    elif stat.S_ISLNK(mode):
        yield {**entry, "type": "link", "target": _unicode(os.readlink(path), path)}
    elif stat.S_ISDIR(mode):
        yield {**entry, "type": "dir"}
        for child in sorted(os.listdir(path)):
            yield from _walk(os.path.join(path, child), child if name == "." else f"{name}/{child}")
    else:
        raise AnsibleActionFail(f"the source {path} is not a regular file, a directory or a symlink")


def _unicode(text: str, path: str) -> str:
    try:
        text.encode()
    except UnicodeEncodeError:
        raise AnsibleActionFail(f"the source {os.fsencode(path)!r} has a name that is not UTF-8") from None
    return text
