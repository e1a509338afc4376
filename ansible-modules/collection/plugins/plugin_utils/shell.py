"""Runs shell scripts: on the target as the task's user, or on the controller."""

from __future__ import annotations

import re
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ansible.errors import AnsibleActionFail, AnsibleError
from ansible.plugins.action import ActionBase

from . import private

_WANTS_TERMINAL = re.compile(r"must have a tty|a terminal is required|a tty is required|no tty present")


@dataclass(frozen=True)
class Reply:
    code: int
    stdout: str
    stderr: str

    @classmethod
    def of(cls, code: int, stdout: bytes, stderr: bytes) -> Reply:
        return cls(code, stdout.decode(errors="replace"), stderr.decode(errors="replace"))

    def after(self, prefix: str) -> str | None:
        """Returns the rest of the last line that starts so. Login scripts may print others."""
        lines = (line.rstrip("\r") for line in reversed(self.stdout.split("\n")))
        return next((line[len(prefix) :] for line in lines if line.startswith(prefix)), None)

    def failure(self, doing: str) -> AnsibleActionFail:
        output = (self.stderr.strip() or self.stdout.strip())[-2000:]
        return AnsibleActionFail(f"{doing} failed with exit code {self.code}: {output or 'no output'}")


class Shell:
    is_on_controller = False
    """Whether scripts can read what this process can."""
    shortcut = ""
    """Put before the launcher, it skips the three orders and starts an ensure-module that a session has checked."""

    def run(self, script: str, data: bytes = b"") -> Reply:
        raise NotImplementedError

    def transfer(self, source: str) -> str | None:
        """Sends a file of the controller's in one stream, if it can, and returns where scripts find it."""
        return None

    def clean(self) -> None:
        """Removes what `transfer` has sent."""


class ControllerShell(Shell):
    is_on_controller = True

    def run(self, script: str, data: bytes = b"") -> Reply:
        done = subprocess.run(["/bin/sh", "-c", script], input=data, capture_output=True, check=False)
        return Reply.of(done.returncode, done.stdout, done.stderr)


class TaskShell(Shell):
    """Gives a script its input through the connection's stdin, or failing that through a file."""

    def __init__(self, action: ActionBase, *, use_stdin: bool) -> None:
        connection = action._connection
        self._action = action
        self._directories: list[str] = []
        self._use_stdin = use_stdin and _can_use_stdin(connection)
        self.is_on_controller = connection.transport == "local" and connection.become is None
        if find := getattr(type(connection), "find_program", None):
            self.shortcut = find(connection) + ' [ "${#}" = 0 ] || { echo; exec "${1}" --in-session; }; '

    def run(self, script: str, data: bytes = b"") -> Reply:
        if not data:
            return self._execute(script)
        if self._use_stdin:
            with without_terminal(self._action._connection):
                reply = self._execute(script, data)
            if reply.code == 0 or reply.stdout.strip() or not _WANTS_TERMINAL.search(reply.stderr):
                return reply
            self._use_stdin = False
        return self._run_with_file(script, data)

    def transfer(self, source: str) -> str | None:
        connection = self._action._connection
        # The login user writes the file, and only root can read that without being given leave.
        if connection.become and connection.become.get_option("become_user") not in ("root", "0", 0):
            return None
        try:
            self._directories.append(private.make_directory(self._action))
            path = str(connection._shell.join_path(self._directories[-1], "source"))
            connection.put_file(source, path)
        except AnsibleError:
            self.clean()
            return None
        return path if self.run(shlex.join(["test", "-r", path])).code == 0 else None

    def clean(self) -> None:
        while self._directories:
            private.remove_directory(self._action, self._directories.pop())

    def _run_with_file(self, script: str, data: bytes) -> Reply:
        directory = private.make_directory(self._action)
        try:
            path = self._action._connection._shell.join_path(directory, "input")
            private.upload(self._action, directory, path, data)
            return self._execute(f"exec <{shlex.quote(path)}; {script}")
        finally:
            private.remove_directory(self._action, directory)

    def _execute(self, script: str, data: bytes | None = None) -> Reply:
        result = private.run(self._action, script, data)
        return Reply(result["rc"], result["stdout"], result["stderr"])


@contextmanager
def without_terminal(connection: Any) -> Iterator[None]:
    """Overrides `-tt` and `RequestTTY force`. A terminal would echo the input, alter it, and never end it."""
    if connection.transport != "ssh":
        yield
        return
    given = connection.get_option("ssh_extra_args")
    connection.set_option("ssh_extra_args", f"{given or ''} -T")
    try:
        yield
    finally:
        connection.set_option("ssh_extra_args", given)


def _can_use_stdin(connection: Any) -> bool:
    become = connection.become
    if not connection.has_pipelining:
        return False
    if become is None:
        return True
    # The local connection answers a password prompt through a terminal, which then stands in for stdin.
    if connection.transport == "local" and become.get_option("become_pass"):
        return False
    return bool(getattr(become, "pipelining", become.name != "su"))
