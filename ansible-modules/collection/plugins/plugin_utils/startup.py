"""Starts a session, and brings ensure-module to the users that tasks run as. Most tasks never load this."""

from __future__ import annotations

import copy
import fcntl
import json
import multiprocessing
import os
import re
import secrets
import shlex
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from ansible import constants
from ansible.errors import AnsibleActionFail
from ansible.plugins.connection.ssh import Connection as Stock
from ansible.utils.display import Display

from . import private
from .cache import Cache, launcher
from .programs import Program
from .session import ID_SIZE, Session, digest, run_directory
from .shell import ControllerShell, Reply, Shell, without_terminal


def start(connection: Any, session: Session, *, with_input: bool) -> None:
    """Logs in through the stock plugin, which so handles passwords, host keys, retries and their errors."""
    with _locked(session):
        if request := session.connect():  # another fork was first
            request.close()
            return
        if session.recall("unusable") is not None:
            return
        if not with_input:  # the stock plugin words a failed login otherwise when there is input to send
            Stock.exec_command(connection, "true", sudoable=False)
        try:
            _start_relay(connection, session)
        except (AnsibleActionFail, OSError) as error:
            session.remember("unusable")
            say_once(connection.host, f"{getattr(error, 'message', error)}. Ansible's own ssh plugin is used")


def await_login(session: Session, name: str) -> str:
    """Returns where ensure-module is for the login user, once `start` has finished in another fork."""
    with _locked(session):
        return session.recall(name) or ""


def install_for(connection: Any, session: Session, become: Any) -> str:
    """Returns where ensure-module is for the user that sudo leads to, or "" if tasks must do without it."""
    cache = Cache(_SudoShell(connection, session, become), connection.get_option("ensure_cache"))
    try:
        reply = cache.run([Program.bundled("ensure-module")], bytes, "--locate")
        location = reply.after("ensure-program ") or reply.failure("starting ensure-module").message
    except AnsibleActionFail as error:
        location = error.message
    if cache.scratch:
        location = "there is no cache to keep ensure-module in"
        cache.clean()
    return _usable(location, f"{connection.host}, as {become.get_option('become_user')}")


def say_once(where: str, text: str) -> None:
    """Warns once in a run, whatever the host. Display.warning would also add the text to the task's result."""
    os.makedirs(run_directory(), 0o700, exist_ok=True)
    with suppress(FileExistsError):
        Path(run_directory(), f"said-{digest(text)}").touch(exist_ok=False)
        Display().display(f"[WARNING]: ensure.core.ssh: {where}: {text}.", color=constants.COLOR_WARN, stderr=True)


@contextmanager
def _locked(session: Session) -> Iterator[None]:
    os.makedirs(session.directory, 0o700, exist_ok=True)
    with open(os.path.join(session.directory, "lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def _start_relay(connection: Any, session: Session) -> None:
    program = Program.bundled("ensure-module")
    relay = _on_controller(program)
    session_id = secrets.token_hex(ID_SIZE // 2)
    # The login shell stays, as the parent, so that the session can read what sshd gave it.
    remote = _in_shell(connection, 'export ENSURE_LOGIN_PID="${PPID}"; ' + launcher()) + "; exit"
    cache = Cache(_LoginShell(connection), connection.get_option("ensure_cache"))
    try:
        plan = {
            "id": session_id,
            "orders": cache.orders_to_run(program, f"--session {session_id}"),
            "command": _ssh(connection, remote),
            "socket": session.socket,
            "owner": (multiprocessing.parent_process() or multiprocessing.current_process()).pid,
            "timeout": connection.get_option("timeout"),
        }
        session.forget("socket")
        location = _spawn(relay, plan, Path(session.directory, "log"))
    except (AnsibleActionFail, OSError):
        cache.clean()
        raise
    session.remember(f"{session_id}-login", _usable(location, connection.host))


def _spawn(relay: str, plan: dict[str, Any], log: Path) -> str:
    with log.open("wb") as errors:
        process = subprocess.Popen(
            [relay, "--relay"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors, start_new_session=True
        )
    assert process.stdin and process.stdout
    with process.stdin:
        process.stdin.write(json.dumps(plan).encode())
    with process.stdout:
        location = process.stdout.readline().decode(errors="replace").strip()
    if not location:
        process.wait()
        raise AnsibleActionFail(" ".join(log.read_text(errors="replace")[-500:].split()))
    return location


def _on_controller(program: Program) -> str:
    """The relay comes from the controller's own cache, or from the run's directory if that will not do."""
    for parent in (None, run_directory()):
        cache = Cache(ControllerShell(), parent)
        with suppress(AnsibleActionFail):
            location = cache.run([program], bytes, "--locate").after("ensure-program ") or ""
            if location.startswith("/") and not cache.scratch:
                return location
        cache.clean()
    raise AnsibleActionFail("ensure-module cannot run on the controller, for want of a build or of a private directory")


def _ssh(connection: Any, remote: str) -> list[str]:
    """Returns an ssh that shares the stock plugin's connection, and so needs no password and no sshpass."""
    command = list(map(os.fsdecode, private.ssh_command(connection, "-T", connection.host, remote)))
    executable = str(connection.get_option("ssh_executable"))
    if executable not in command:
        raise AnsibleActionFail(f"Ansible's ssh command does not run {executable}")
    return [executable, "-o", "BatchMode=yes", *command[command.index(executable) + 1 :]]


def _usable(location: str, where: str) -> str:
    """The path goes into a command that has been quoted already, so it must need no quotes."""
    if re.fullmatch(r"/[\w./@+=,:-]+", location, re.ASCII):
        return location
    reason = f"{location} has characters that need quoting" if location.startswith("/") else location
    say_once(where, f"{reason}. Each module gets a new Python, and nothing is recorded; see ensure_cache")
    return ""


def _in_shell(connection: Any, script: str) -> str:
    return f"{connection._play_context.executable or '/bin/sh'} -c {shlex.quote(script)}"


class _LoginShell(Shell):
    def __init__(self, connection: Any) -> None:
        self._connection = connection

    def run(self, script: str, data: bytes = b"") -> Reply:
        with without_terminal(self._connection):
            command = _in_shell(self._connection, script)
            return Reply.of(*Stock.exec_command(self._connection, command, data or b"\n", sudoable=False))


class _SudoShell(Shell):
    def __init__(self, connection: Any, session: Session, become: Any) -> None:
        self._connection = connection
        self._session = session
        self._become = copy.copy(become)  # the task's own holds the prompt of the task's command

    def run(self, script: str, data: bytes = b"") -> Reply:
        connection = self._connection
        command = _in_shell(connection, self._become.build_become_command(script, connection._shell))
        with closing(self._session.open()) as request:
            return Reply.of(*self._session.run(request, command, data, self._become, connection.get_option("timeout")))
