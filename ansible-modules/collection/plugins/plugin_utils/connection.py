"""The connection ensure.core.ssh: the stock ssh plugin, with a session for whatever that can carry exactly."""

from __future__ import annotations

import glob
import os
from contextlib import suppress
from typing import Any

from ansible import constants
from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.connection.ssh import Connection as Stock
from ansible.plugins.loader import connection_loader
from ansible.utils.display import Display

from . import payload, private
from .commands import Commands, Refused
from .options import OPTIONS
from .request import NotDone
from .session import Session, digest, run_directory

connection_loader.get("ssh", class_only=True)
STOCK_OPTIONS = constants.config.get_configuration_definitions("connection", "ssh")
ALL_OPTIONS = {**STOCK_OPTIONS, **OPTIONS}

private.let_connections_build("build_payload")
private.import_before_later_forks(f"{__package__}.preload")

# Tasks that differ in any other option get sessions of their own.
_PER_TASK = ("pipelining", "use_tty", "timeout", "reconnection_retries", "ssh_transfer_method", "verbosity")


class SessionConnection(Stock):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        is_sh = getattr(self._shell, "SHELL_FAMILY", None) == "sh" and hasattr(self._shell, "build_module_command")
        self._commands = Commands(self) if is_sh else None
        self._stand_in: payload.StandIn | None = None
        self.task_action = ""
        self.is_delegated = False

    def set_options(self, task_keys: dict[str, Any] | None = None, *args: Any, **kwargs: Any) -> None:
        super().set_options(task_keys, *args, **kwargs)
        self.task_action = str((task_keys or {}).get("action", ""))
        self.is_delegated = bool((task_keys or {}).get("delegate_to"))

    def find_program(self) -> str:
        """Returns shell text that makes ${1} the path of ensure-module, or leaves no arguments."""
        return self._commands.find_program if self._commands else "set --;"

    def build_payload(self, recipe: private.Recipe) -> object:
        """Builds a stand-in for a module that the engine serves, unless it has declined that module on this host."""
        module = payload.served_module(recipe)
        if module and self.get_option("ensure_engine") and self._running_session().recall(module) is None:
            with suppress(Exception):  # the real payload fails for the same arguments, in Ansible's words
                self._stand_in = payload.StandIn(module, recipe)
                return self._stand_in.built
        return recipe.build(recipe.path)[0]

    def exec_command(self, cmd: str, in_data: bytes | None = None, sudoable: bool = True) -> tuple[int, bytes, bytes]:
        user = str(self.become.get_option("become_user")) if self.become else ""
        data = in_data.encode(errors="surrogateescape") if isinstance(in_data, str) else in_data or b""
        stand_in = self._stand_in if self._stand_in and self._stand_in.data == data else None
        refused = None
        try:
            session = self._session(with_input=bool(data))
            # What ssh itself prints is part of these tasks' results, and they must work where nothing else does.
            if not self._commands or (sudoable and not data and not self._commands.has_slot(cmd)):
                raise NotDone("raw, script, async and binary modules are left to it")
            fields = {
                "user": user if sudoable else None,
                "terminal": sudoable and not data and bool(self.get_option("use_tty")),
                "terminal_type": os.environ.get("TERM"),
            }
            if stand_in:
                request, continues = stand_in.request(self.task_action), stand_in.module == "stat"  # as in `copy`
                answer = self._commands.run(session, cmd, request, stand_in=True, continues=continues, **fields)
                if not stand_in.is_declined(answer[1]):
                    return answer
                session.remember(stand_in.module)
                data = stand_in.real_payload()
            return self._commands.run(session, cmd, data, stand_in=False, **fields)
        except NotDone as reason:
            refused = reason.program if isinstance(reason, Refused) else None
            self._explain(reason)

        if stand_in:
            in_data = stand_in.real_payload()
        if sudoable:
            with suppress(AnsibleConnectionFailure):
                self._running_session().switch(user)
        result: tuple[int, bytes, bytes] = super().exec_command(cmd, in_data=in_data, sudoable=sudoable)
        if refused and result[0] == 0:
            self._running_session().remember(refused)
            self._say_once(f"sudo wants a terminal, so each module that runs as {user} gets a new Python, unrecorded")
        return result

    def put_file(self, in_path: str, out_path: str) -> Any:
        try:
            self._transfer_session().put(in_path, out_path, keep_mode=self._keeps_mode())
        except (NotDone, OSError) as reason:
            self._explain(reason)
            return super().put_file(in_path, out_path)
        return 0, b"", b""

    def fetch_file(self, in_path: str, out_path: str) -> Any:
        try:
            self._transfer_session().fetch(in_path, out_path, keep_mode=self._keeps_mode())
        except (NotDone, OSError) as reason:
            self._explain(reason)
            return super().fetch_file(in_path, out_path)
        return 0, b"", b""

    def reset(self) -> None:
        """Retires every session with the host, and gives one that could not start another chance."""
        sessions = os.path.join(glob.escape(run_directory()), digest(self._address()), "*")
        for path in glob.glob(f"{sessions}/socket") + glob.glob(f"{sessions}/unusable"):
            with suppress(FileNotFoundError):
                os.unlink(path)
        super().reset()

    def _session(self, *, with_input: bool) -> Session:
        """Returns a session that starts when it is first used."""
        self.host = self._address()
        obstacle = None
        if not self._commands:
            obstacle = "the shell type is not sh"
        elif self.become and self.become.name != "sudo":
            obstacle = f"the become method {self.become.name} may need a terminal"
        if obstacle:
            self._say_once(f"{obstacle}. Ansible's own ssh plugin is used")
            raise NotDone(obstacle)

        def start(session: Session) -> None:
            if session.recall("unusable") is None:
                from . import startup

                startup.start(self, session, with_input=with_input)

        return Session(self.host, self._session_options(), start)

    def _running_session(self) -> Session:
        return Session(self._address(), self._session_options(), None)

    def _transfer_session(self) -> Session:
        for program in ("sftp", "scp"):
            if self.get_option(f"{program}_extra_args") or self.get_option(f"{program}_executable") != program:
                raise NotDone(f"{program} has options of its own")
        return self._session(with_input=False)

    def _keeps_mode(self) -> bool:
        return bool(self.get_option("ssh_transfer_method") != "piped")

    def _address(self) -> str:
        return str(self.get_option("host") or self._play_context.remote_addr)

    def _session_options(self) -> list[str]:
        names = [name for name in (*STOCK_OPTIONS, "ensure_cache") if name not in _PER_TASK]
        values = [self.get_option(name) for name in names] + [self._play_context.executable]
        # The suffix is that of shell.without_terminal.
        return ["" if value is None else str(value).removesuffix(" -T") for value in values]

    def _explain(self, reason: Exception) -> None:
        Display().vvv(f"ensure.core.ssh: the stock plugin: {reason}", host=self._address())

    def _say_once(self, text: str) -> None:
        from . import startup

        startup.say_once(self._address(), text)
