"""Finds plugin kinds in the controller's plugin folders, and delivers them with the module."""

from __future__ import annotations

import difflib
import os
import re
import stat
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail

from .action import EnsureAction
from .programs import PLATFORMS, Build, Program
from .registry import BUILT_IN

_PREFIX = "ensure-kind-"
_FILE_NAME = re.compile(rf"{_PREFIX}(?P<kind>[a-z][a-z0-9_-]*?)(?:_(?P<platform>{'|'.join(PLATFORMS)}))?")

# The machine field of an ELF header, and the magic and CPU type of a Mach-O one.
_ELF_MACHINES = {b"\x3e\x00": "linux_amd64", b"\xb7\x00": "linux_arm64"}
_MACH_O_STARTS = {
    b"\xcf\xfa\xed\xfe\x07\x00\x00\x01": "darwin_amd64",
    b"\xcf\xfa\xed\xfe\x0c\x00\x00\x01": "darwin_arm64",
}


class _Plugin(Program):
    def build_for(self, target: str) -> Build:
        platform = target.partition(" ")[0]
        if platform in PLATFORMS and platform not in self.builds:
            raise AnsibleActionFail(
                f"there is no {self.name}_{platform} in the plugin folders; the plugin is built "
                f"only for {', '.join(self.builds)}"
            )
        return super().build_for(target)


class Folders:
    """The plugins in some folders. For each kind and platform, the first folder wins."""

    def __init__(self, setting: object) -> None:
        """setting is a list of folders, or one text that separates them with colons."""
        names = setting if isinstance(setting, (list, tuple)) else str(setting or "").split(":")
        self._folders = [Path(os.path.expanduser(str(name))).absolute() for name in names if name]
        self._files: dict[str, list[tuple[Path, str | None]]] = {}
        for folder in filter(Path.is_dir, self._folders):
            # In reverse, a file that names its platform comes before the one that does not.
            for path in sorted(folder.iterdir(), reverse=True):
                if match := _FILE_NAME.fullmatch(path.name):
                    self._files.setdefault(match["kind"], []).append((path, match["platform"]))

    @property
    def kinds(self) -> set[str]:
        return set(self._files) - set(BUILT_IN)

    def program(self, kind: str) -> Program:
        if kind not in self._files:
            raise AnsibleActionFail(f'unknown kind "{kind}": {self.why_missing(kind)}')
        builds: dict[str, Build] = {}
        for path, named in self._files[kind]:
            platform = _platform(path)
            if named not in (None, platform):
                raise AnsibleActionFail(f"{path} is built for {platform}, not for {named}")
            if platform not in builds:
                _refuse_if_open(path)
                builds[platform] = Build.of(_PREFIX + kind, platform, path)
        return _Plugin(_PREFIX + kind, builds)

    def why_missing(self, kind: str) -> str:
        where = f"there is no {_PREFIX}{kind} in the controller's {' or '.join(map(str, self._folders))}"
        if not self._folders:
            where = "no plugin folder is set; name one on the controller in ensure_plugin_path or ENSURE_PLUGIN_PATH"
        near = difflib.get_close_matches(kind, [*self._files, *BUILT_IN], n=1)
        return where + (f'; did you mean "{near[0]}"?' if near else "")


def _platform(path: Path) -> str:
    with path.open("rb") as file:
        header = file.read(20)
    platform = _ELF_MACHINES.get(header[18:]) if header.startswith(b"\x7fELF") else _MACH_O_STARTS.get(header[:8])
    if platform is None:
        raise AnsibleActionFail(f"{path} is not a program for any of {', '.join(PLATFORMS)}")
    return platform


def _refuse_if_open(path: Path) -> None:
    """Whoever can write a plugin can run code on every target."""
    for each in (path, path.parent, path.resolve().parent):
        if each.stat().st_mode & stat.S_IWOTH:
            raise AnsibleActionFail(f"{path} is not delivered, because every user can write {each}")


class KindsAction(EnsureAction):
    """An action that sends the small module alone, unless the task needs plugins."""

    _wanted: frozenset[str] = frozenset()

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        """Asks again with the plugins that others' claims need. The refusal came before any write."""
        self._wanted = frozenset()
        while True:
            result = super().run(tmp, task_vars)
            wanted = {str(kind) for kind in result.pop("_ensure_plugins", ())} - self._wanted
            if not wanted:
                return result
            folders = self.folders(task_vars or {})
            if missing := sorted(wanted - folders.kinds):
                reasons = [f"{kind} was not delivered: {folders.why_missing(kind)}" for kind in missing]
                return {**result, "warnings": [*result.get("warnings", []), *reasons]}
            self._wanted |= wanted

    def kinds(self, args: dict[str, Any], task_vars: dict[str, Any]) -> Iterable[str]:
        """Returns the plugins' kinds that the task needs."""
        return ()

    def folders(self, task_vars: dict[str, Any]) -> Folders:
        return Folders(self.setting("ensure_plugin_path", task_vars))

    def programs(self, args: dict[str, Any], task_vars: dict[str, Any]) -> list[Program]:
        kinds = sorted({*self.kinds(args, task_vars), *self._wanted})
        if not kinds:
            return super().programs(args, task_vars)
        return [Program.bundled("ensure-module-full"), *map(self.folders(task_vars).program, kinds)]
