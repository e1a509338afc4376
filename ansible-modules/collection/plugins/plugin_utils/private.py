"""Every private method of ansible-core that the collection calls.

Each is checked before it is called. If it has changed, the connection plugin becomes the stock one, and a module
fails with a message that names the method. The plugins also read `_task`, `_loader`, `_templar`, `_connection`,
`_play_context` and `_shell`, as all plugins do.
"""

from __future__ import annotations

import inspect
from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.release import __version__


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


def _call(owner: object, name: str, *args: object, **kwargs: object) -> Any:
    method: Any = getattr(owner, name, None)
    try:
        inspect.signature(method).bind(*args, **kwargs)
    except TypeError:
        raise Changed(f"ansible-core {__version__} has changed {name}; install a newer ensure.core") from None
    return method(*args, **kwargs)
