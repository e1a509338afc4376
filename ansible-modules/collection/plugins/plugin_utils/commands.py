"""Sends a connection's commands through its session, with ensure-module before each module's Python."""

from __future__ import annotations

import base64
import json
import os
from contextlib import closing
from typing import Any

from ansible import module_utils
from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.loader import module_utils_loader
from ansible.utils.display import Display

from . import run, scratch
from .request import NotDone
from .session import Session, digest

_GONE = b"a cold Python: ensure-module has left the cache"


class Refused(NotDone):
    """sudo would not start the launcher. If it starts the task all the same, `program` is to be remembered as none."""

    def __init__(self, program: str) -> None:
        super().__init__("sudo did not start ensure-module")
        self.program = program


class Commands:
    def __init__(self, connection: Any) -> None:
        self._connection = connection
        # A slot is a command that does nothing, unless a session puts another in its place.
        self._mark = f": ensure-{os.urandom(8).hex()}"
        self._program_slot, self._python_slot = f"{self._mark} program;", f"{self._mark} python;"
        self.find_program = f"set --; {self._program_slot}"
        """Shell text that makes ensure-module the first argument. Outside a session it leaves none."""
        self._build = connection._shell.build_module_command
        connection._shell.build_module_command = self._build_module_command

    def has_slot(self, command: str) -> bool:
        return self._mark in command

    def run(
        self, session: Session, command: str, data: bytes, *, stand_in: bool, **fields: Any
    ) -> tuple[int, bytes, bytes]:
        become = self._connection.become
        if not (become and become.success and become.success in command):
            become = None
        known = None if become or data else scratch.recognise(command, self._connection._shell)
        with closing(session.open()) as request:
            if known:
                request.begin(**known[0])
                request.finish()
                return 0, known[1], b""
            name, tag = f"{request.session_id}-{_identity(become)}", f"ensure-{request.session_id}"
            if self.has_slot(command):
                program = self._program(session, name, become)
                is_python = self._python_slot in command
                slot = self._python_slot if is_python else self._program_slot
                arguments = self._arguments(request.session_id, tag, stand_in) if is_python else ""
                command = _without_pause(command.replace(slot, _fill(program, arguments, tag)))
                request.ends_at_answer = stand_in or not is_python
                # sudo would log a task that never came, and a loop may delegate some items to another connection.
                fields["early"] = bool(program and data) and not become and not self._connection.is_delegated
            timeout = self._connection.get_option("timeout")
            code, stdout, stderr = session.run(request, command, data, become, timeout, fork=run.forks, **fields)

        before, tagged, rest = stdout.partition(f"{tag} ".encode())
        if tagged:
            route, _, after = rest.partition(b"\n")
            stdout = before + after
            Display().vvv(f"ensure.core.ssh: {route.decode(errors='replace').strip()}", host=self._connection.host)
            if route.strip() == _GONE:
                session.forget(name if become else "socket")
        # ssh exits so when the command was killed, and Ansible takes that for a lost host unless Python has crashed.
        if code == 255 and b"Traceback (most recent call last):" not in stdout + stderr:
            raise AnsibleConnectionFailure(
                f"The command was killed, or exited with 255: {stderr.decode(errors='replace')}"
            )
        return code, stdout, stderr

    def _build_module_command(self, env_string: str, shebang: str, *args: Any, **kwargs: Any) -> str:
        """Leaves a slot for ensure-module, and the arguments with which it stands before Python."""
        has_arguments_file = any(args[1:]) or kwargs.get("arg_path")
        if has_arguments_file or not shebang:  # not one of Ansible's Python payloads
            return str(self._build(env_string, shebang, *args, **kwargs))
        command = self._build(env_string + ' "${@}"', shebang, *args, **kwargs).strip()
        return f"{{ set --; {self._python_slot} {command}; }}"

    def _program(self, session: Session, name: str, become: Any) -> str:
        program = session.recall(name)
        if program is None:
            from . import startup

            if become is None:  # the fork that has just started the session is yet to write it down
                return startup.await_login(session, name)
            try:
                program = startup.install_for(self._connection, session, become)
            except NotDone:
                raise Refused(name) from None
            session.remember(name, program)
        return program

    def _arguments(self, session_id: str, tag: str, stand_in: bool) -> str:
        option = self._connection.get_option
        options = {
            "session": session_id,
            "stand_in": stand_in,
            "action": "" if stand_in else self._connection.task_action,
            "explain": f"{tag} " if Display().verbosity >= 3 else "",
            "no_engine": _against_engine() if option("ensure_engine") else "ensure_engine is off",
            "no_warm_python": "" if option("ensure_warm_python") else "ensure_warm_python is off",
            "settings": {
                "record": option("ensure_record") and option("ensure_engine"),
                "exclude": option("ensure_record_exclude"),
                "on_conflict": option("ensure_on_conflict"),
                "state_file": option("ensure_state_file"),
                "lock_file": option("ensure_lock_file"),
                "lock_id": os.environ.get("ENSURE_LOCK_ID"),
                "run_id": run.run_id(),
                "history": option("ensure_history"),
            },
        }
        encoded = base64.urlsafe_b64encode(json.dumps(options, default=str).encode()).decode().rstrip("=")
        return f"--task {encoded} $(ulimit -n)"


def _fill(program: str, arguments: str, tag: str) -> str:
    """Returns text with no quotes in it. Of the directories above the cache, route.Locate has made sure."""
    if not program:
        return f"echo {tag} a cold Python: this user has no ensure-module;"
    cache = os.path.dirname(program)
    return (
        f"[ ! -h {cache} ] && [ -O {cache} ] && [ ! -h {program} ] && [ -O {program} ] && [ -x {program} ] && "
        f"set -- {program} {arguments} || echo {tag} {_GONE.decode()};"
    )


def _without_pause(command: str) -> str:
    """A session loses no output, so it needs no pause."""
    return command.removesuffix(scratch.PAUSE) + " && :'" if command.endswith(scratch.PAUSE) else command


def _identity(become: Any) -> str:
    if become is None:
        return "login"
    return digest(*(str(become.get_option(name)) for name in ("become_user", "become_exe", "become_flags")))


def _against_engine() -> str:
    """A play can replace the code that Ansible's own modules are built on."""
    own = os.path.dirname(module_utils.__file__)
    for directory in module_utils_loader.print_paths().split(os.pathsep):
        if directory.startswith(own) or not os.path.isdir(directory):
            continue
        for name in os.listdir(directory):
            if not name.startswith("__") and os.path.exists(os.path.join(own, name)):
                return f"{os.path.join(directory, name)} stands in for Ansible's own"
    return ""
