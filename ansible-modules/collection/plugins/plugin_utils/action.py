"""The action behind every module. It delivers the binary and the task, and holds no resource logic."""

from __future__ import annotations

import os
import secrets
from typing import Any, ClassVar

from ansible import constants
from ansible.errors import AnsibleActionFail, AnsibleFileNotFound
from ansible.module_utils.parsing.convert_bool import boolean
from ansible.plugins.action import ActionBase
from ansible.release import __version__ as ansible_version

from . import private
from .cache import Cache
from .exchange import Exchange
from .programs import Program
from .run import run_id
from .shell import TaskShell
from .sources import Sources

# Before 2.19, text is a template unless it is marked otherwise.
if tuple(map(int, ansible_version.split(".")[:2])) < (2, 19):
    from ansible.utils.unsafe_proxy import wrap_var as _literal
else:
    _literal = dict

# Ansible loads an action before it forks, which spares even the first task from loading the connection.
if constants.DEFAULT_TRANSPORT == "ensure.core.ssh":
    from . import preload  # noqa: F401

# A play's builtin tasks and its ensure.core tasks keep one record.
_SHARED_WITH_CONNECTION = {
    "ensure_state_file": "ENSURE_STATE",
    "ensure_lock_file": "LOCK_FILE",
    "ensure_history": "ENSURE_HISTORY",
}


class EnsureAction(ActionBase):
    """A subclass names its module, and may add to `programs`."""

    kind: ClassVar[str]
    program: ClassVar[str] = "ensure-module"

    _supports_async = True
    _supports_check_mode = True

    def options(self) -> dict[str, Any]:
        """Returns the task's options under the names that the binary knows."""
        return dict(self._task.args)

    def programs(self, args: dict[str, Any], task_vars: dict[str, Any]) -> list[Program]:
        """Returns the module binary, then any helpers that must be in the cache with it.

        The module finds a helper's path under its name in protocol.Request.Helpers.
        """
        return [Program.bundled(self.program)]

    def setting(self, name: str, task_vars: dict[str, Any]) -> Any:
        """Returns a variable of the host that the task runs on, else the controller's upper-case one."""
        return self._variable(name, task_vars, os.environ.get(name.upper()) or None)

    def _variable(self, name: str, task_vars: dict[str, Any], default: object = None) -> Any:
        variables = task_vars.get("ansible_delegated_vars", {}).get(self._task.delegate_to, task_vars)
        if name not in variables:
            return default
        return self._templar.copy_with_new_env(available_variables=variables).template(variables[name])

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        task_vars = task_vars or {}
        super().run(tmp, task_vars)
        cache, sources = self._cache(task_vars), Sources(self._loader, self._find_source)
        try:
            args = self._arguments(sources)
            programs = self.programs(args, task_vars)
            delivery = {"environment": self._environment(task_vars), "helpers": _file_names(programs[1:])}
            exchange = Exchange(cache, programs, sources)
            result = (
                exchange.start(args, delivery, self._job()) if self._task.async_val else exchange.run(args, delivery)
            )
        except OSError as error:
            raise AnsibleActionFail(f"on the controller: {error}") from None
        finally:
            sources.clean()
            cache.clean()
        if cache.warnings:
            result["warnings"] = result.get("warnings", []) + cache.warnings
        return dict(_literal(result))

    def _cache(self, task_vars: dict[str, Any]) -> Cache:
        use_stdin = self.setting("ensure_stdin", task_vars)
        shell = TaskShell(self, use_stdin=use_stdin is None or boolean(use_stdin))
        return Cache(shell, self.setting("ensure_cache", task_vars))

    def _arguments(self, sources: Sources) -> dict[str, Any]:
        args = self.options()
        if args.get("kind") not in (None, self.kind):
            raise AnsibleActionFail(f'option "kind": is unknown to ensure.core.{self.kind}, whose name gives the kind')
        if not boolean(args.get("remote_src"), strict=False):
            args = sources.add(self.kind, args)
            if self.kind == "batch" and isinstance(args.get("resources"), list):
                args["resources"] = [
                    sources.add(item.get("kind"), item) if isinstance(item, dict) else item
                    for item in args["resources"]
                ]
        return {
            **args,
            "kind": self.kind,
            "_ansible_check_mode": bool(self._task.check_mode),
            "_ansible_diff": bool(self._task.diff),
            "_ansible_no_log": bool(self._task.no_log),
        }

    def _find_source(self, name: str) -> str:
        try:
            return str(private.find_file(self, name))
        except AnsibleFileNotFound as error:
            raise AnsibleActionFail(f'option "source": {error}') from None

    def _environment(self, task_vars: dict[str, Any]) -> dict[str, str]:
        environment = private.environment(self) if any(self._task.environment or ()) else {}
        for variable, name in _SHARED_WITH_CONNECTION.items():
            if value := self._variable(variable, task_vars):
                environment[name] = value
        for name in ("ENSURE_LOCK_ID", "ENSURE_HISTORY"):
            if os.environ.get(name):
                environment.setdefault(name, os.environ[name])
        environment.setdefault("ENSURE_RUN_ID", run_id())
        return {str(name): str(value) for name, value in environment.items()}

    def _job(self) -> dict[str, Any]:
        return {
            "id": f"j{secrets.randbelow(10**12)}.{os.getpid()}",
            "dir": private.expand_user(self, self.get_shell_option("async_dir", default="~/.ansible_async")),
            "seconds": int(self._task.async_val),
        }


def _file_names(programs: list[Program]) -> dict[str, dict[str, str]]:
    return {program.name: {platform: build.name for platform, build in program.builds.items()} for program in programs}
