"""Runs shell scripts on the target, as the task's user."""

from __future__ import annotations

import re
import shlex
from dataclasses import dataclass

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

_WANTS_TERMINAL = re.compile(r"must have a tty|a terminal is required|a tty is required|no tty present")


@dataclass(frozen=True)
class Reply:
    code: int
    stdout: str
    stderr: str

    def after(self, prefix: str) -> str | None:
        """Returns the rest of the last line that starts so. Login scripts may print others."""
        lines = (line.rstrip("\r") for line in reversed(self.stdout.split("\n")))
        return next((line[len(prefix) :] for line in lines if line.startswith(prefix)), None)

    def failure(self, doing: str) -> AnsibleActionFail:
        output = (self.stderr.strip() or self.stdout.strip())[-2000:]
        return AnsibleActionFail(f"{doing} failed with exit code {self.code}: {output or 'no output'}")


class Shell:
    """Gives a script its input through the connection's stdin, or failing that through a file."""

    def __init__(self, action: ActionBase, *, use_stdin: bool) -> None:
        self._action = action
        self._use_stdin = use_stdin and _can_use_stdin(action)
        self.is_on_controller: bool = action._connection.transport == "local" and action._connection.become is None
        """Whether scripts can read what this process can."""

    def run(self, script: str, data: bytes = b"") -> Reply:
        if not data:
            return self._execute(script)
        if self._use_stdin:
            reply = self._execute(script, data)
            if reply.code == 0 or reply.stdout.strip() or not _WANTS_TERMINAL.search(reply.stderr):
                return reply
            self._use_stdin = False
        return self._run_with_file(script, data)

    def _run_with_file(self, script: str, data: bytes) -> Reply:
        action = self._action
        directory = action._make_tmp_path()
        try:
            path = action._connection._shell.join_path(directory, "input")
            action._transfer_data(path, data)
            action._fixup_perms2([directory, path])
            return self._execute(f"exec <{shlex.quote(path)}; {script}")
        finally:
            action._remove_tmp_path(directory, force=True)

    def _execute(self, script: str, data: bytes | None = None) -> Reply:
        result = self._action._low_level_execute_command(script, in_data=data)
        return Reply(result["rc"], result["stdout"], result["stderr"])


def _can_use_stdin(action: ActionBase) -> bool:
    connection = action._connection
    become = connection.become
    if not connection.has_pipelining:
        return False
    if become is None:
        return True
    # The local connection answers a password prompt through a terminal, which then stands in for stdin.
    if connection.transport == "local" and become.get_option("become_pass"):
        return False
    return bool(getattr(become, "pipelining", become.name != "su"))
