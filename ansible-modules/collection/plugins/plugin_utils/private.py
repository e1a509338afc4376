"""Every private method of ansible-core that the collection calls or wraps.

If one has changed, the connection plugin becomes the stock one, and a module fails with a message that names the
method. A private use that only saves time is made only on `_PROVEN` versions. The plugins also read `_task`,
`_loader`, `_templar`, `_connection`, `_play_context` and `_shell`, as all plugins do.
"""

from __future__ import annotations

import argparse
import importlib
import inspect
import os
import sys
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.plugins import action as actions
from ansible.release import __version__
from ansible.utils.display import Display

_PROVEN = ("2.16.", "2.17.", "2.19.", "2.20.")
_OWN_ACTIONS = ("ansible.plugins.action.", "ansible_collections.ansible.builtin.")


class Changed(AnsibleActionFail):
    """A private method is gone, or takes other arguments."""


def run(action: Any, script: str, data: bytes | None) -> dict[str, Any]:
    """Runs a script as the task's user."""
    return dict(_call(action, "_low_level_execute_command", script, in_data=data))


def make_directory(action: Any) -> str:
    return str(_call(action, "_make_tmp_path"))


def upload(action: Any, directory: str, path: str, data: bytes) -> None:
    """Writes a file that the task's user can read."""
    _call(action, "_transfer_data", path, data)
    _call(action, "_fixup_perms2", [directory, path])


def remove_directory(action: Any, directory: str) -> None:
    try:
        _call(action, "_remove_tmp_path", directory, force=True)
    except Changed:  # Mitogen's has no `force`
        _call(action, "_remove_tmp_path", directory)


def find_file(action: Any, name: str) -> str:
    return str(_call(action, "_find_needle", "files", name))


def environment(action: Any) -> dict[str, Any]:
    variables: dict[str, Any] = {}
    _call(action, "_compute_environment_string", variables)
    return variables


def expand_user(action: Any, path: str) -> str:
    return str(_call(action, "_remote_expand_user", path))


def ssh_command(connection: Any, *arguments: str) -> list[bytes]:
    """Returns the command line that the stock plugin would run, with all its options."""
    return list(_call(connection, "_build_command", connection.get_option("ssh_executable"), "ssh", *arguments))


class Recipe:
    """What Ansible would build one payload from."""

    def __init__(self, modify_module: Callable[..., Any], *args: object, **kwargs: Any) -> None:
        self._modify_module = modify_module
        self._given = dict(zip(("module_name", "module_path", "module_args", "templar"), args, strict=False)) | kwargs
        self.path = str(self._given["module_path"])
        self.arguments = self._given["module_args"]
        self.variables = self._given["task_vars"]

    def build(self, path: str) -> tuple[object, bytes]:
        """Builds the module in a file. It returns what Ansible's actions take, and the payload in that."""
        built = self._modify_module(**{**self._given, "module_path": path})
        return built, built[0] if isinstance(built, tuple) else built.b_module_data


def let_connections_build(method: str) -> None:
    """Has a connection with this method build, from a Recipe, each payload that goes whole to its exec_command."""
    if not __version__.startswith(_PROVEN):
        return
    configure = actions.ActionBase._configure_module

    def configure_module(action: Any, *args: object, **kwargs: object) -> Any:
        build = getattr(type(action._connection), method, None)
        is_own = type(action).__module__.startswith(_OWN_ACTIONS)
        if not (build and is_own and _is_pipelined(action)):
            return configure(action, *args, **kwargs)
        modify = actions.modify_module
        actions.modify_module = lambda *args, **kwargs: build(action._connection, Recipe(modify, *args, **kwargs))
        try:
            return configure(action, *args, **kwargs)
        finally:
            actions.modify_module = modify

    actions.ActionBase._configure_module = configure_module


def _is_pipelined(action: Any) -> bool:
    try:
        return bool(_call(action, "_is_pipelining_enabled", "new", bool(action._task.async_val)))
    except Changed:
        return False


def import_before_later_forks(name: str) -> None:
    """Has Ansible's main process import a module, which the forks of later tasks then inherit.

    A fork's only way there is the queue of messages. The thread that reads it must import nothing, as a fork made
    meanwhile would inherit its locks. So the message only leaves the import to the thread that next forks.
    """

    class Order:
        def __reduce__(self) -> tuple[Callable[[], None], tuple[()]]:
            return partial(os.register_at_fork, before=partial(importlib.import_module, name)), ()

    queue = getattr(Display(), "_final_q", None)
    if __version__.startswith(_PROVEN) and queue and name not in sys.modules:
        queue.send_display("debug", f"preloading {name}", Order())


def share_ssh_parser() -> None:
    """Has the stock plugin reuse one parser of ssh's arguments. Making one is 3% of a task's time in a new fork."""
    from ansible.plugins.connection import ssh

    if __version__.startswith(_PROVEN) and hasattr(ssh, "argparse"):
        parser = argparse.ArgumentParser(conflict_handler="resolve")
        ssh.argparse = SimpleNamespace(**vars(argparse) | {"ArgumentParser": lambda: parser})


def _call(owner: object, name: str, *args: object, **kwargs: object) -> Any:
    method: Any = getattr(owner, name, None)
    try:
        return method(*args, **kwargs)
    except TypeError:
        if _takes(method, *args, **kwargs):
            raise
        raise Changed(f"ansible-core {__version__} has changed {name}; install a newer ensure.core") from None


def _takes(method: Any, *args: object, **kwargs: object) -> bool:
    try:
        inspect.signature(method).bind(*args, **kwargs)
    except TypeError:
        return False
    return True
