"""A host's session, as each of Ansible's forks sees it.

The forks share a directory in the run's private temporary one. It holds the socket of the relay, which is
ensure-module on the controller, and small files that say what the session already has.
"""

from __future__ import annotations

import hashlib
import os
import socket
import stat
from collections.abc import Callable
from contextlib import closing, suppress
from typing import Any

from ansible import constants

from . import sudo
from .request import KEEP, KEPT, NotDone, Request

ID_SIZE = 16
_MODE_SIZE = 3
# How a ZIP archive starts in base64. That is the part of a module's payload that is the same for every task.
_ARCHIVE = b"UEsDB"
_MAX_ARCHIVE = (1 << 20) - 32


def run_directory() -> str:
    return os.path.join(constants.DEFAULT_LOCAL_TMP, "ensure")


def digest(*values: object) -> str:
    return hashlib.sha256(ascii(values).encode()).hexdigest()[:12]


class Session:
    def __init__(self, host: str, options: object, start: Callable[[Session], None] | None) -> None:
        """start makes the socket listen. Without it, only a running session is used."""
        self.directory = os.path.join(run_directory(), digest(host), digest(options))
        self.socket = os.path.join(self.directory, "socket")
        self._start = start

    def recall(self, name: str) -> str | None:
        try:
            with open(os.path.join(self.directory, name), encoding="utf-8") as file:
                return file.read()
        except FileNotFoundError:
            return None

    def remember(self, name: str, text: str = "") -> None:
        path = os.path.join(self.directory, name)
        with suppress(FileNotFoundError):  # another fork has reset the connection
            with open(f"{path}.{os.getpid()}", "w", encoding="utf-8") as file:
                file.write(text)
            os.replace(file.name, path)

    def forget(self, name: str) -> None:
        with suppress(FileNotFoundError):
            os.unlink(os.path.join(self.directory, name))

    def connect(self) -> Request | None:
        """Returns None, with nothing sent, unless a relay answers for a link that is alive."""
        link = socket.socket(socket.AF_UNIX)
        with suppress(OSError):
            directory = os.open(self.directory, os.O_RDONLY)
            try:  # the path of a socket may only be about 100 bytes long
                link.connect(
                    self.socket if len(os.fsencode(self.socket)) < 100 else f"/proc/self/fd/{directory}/socket"
                )
            finally:
                os.close(directory)
            if session_id := link.recv(ID_SIZE, socket.MSG_WAITALL):
                return Request(link, session_id.decode())
        link.close()
        return None

    def open(self) -> Request:
        request = self.connect()
        if request is None and self._start:
            self._start(self)
            request = self.connect()
        if request is None:
            raise NotDone("there is no session")
        return request

    def run(
        self, request: Request, command: str, data: bytes, become: Any, timeout: int, **fields: object
    ) -> tuple[int, bytes, bytes]:
        """become is the plugin that wrapped the command, if one did."""
        request.begin(action="run", command=command, **fields)
        if become and not sudo.never_prompts(command, become):
            sudo.await_start(request, become, timeout + 2)
        code = self._send_last(request, data)["code"]
        if become:
            sudo.remove_start_line(request, become)
        return code, bytes(request.stdout), bytes(request.stderr)

    def put(self, source: str, destination: str, *, keep_mode: bool) -> None:
        with closing(self.open()) as request, open(source, "rb", buffering=0) as file:
            request.begin(action="put", path=destination, mode=os.stat(source).st_mode & 0o777 if keep_mode else 0o666)
            if os.path.basename(destination).startswith("AnsiballZ_"):
                self._send_last(request, file.readall())
                return
            request.send_file(file)
            request.finish()

    def fetch(self, source: str, destination: str, *, keep_mode: bool) -> None:
        with closing(self.open()) as request:
            request.begin(action="fetch", path=source)
            while len(request.stdout) < _MODE_SIZE:
                if request.result:
                    raise NotDone(request.result["error"])
                request.receive()
            mode = int(request.stdout[:_MODE_SIZE], 8) | stat.S_IWUSR if keep_mode else 0o666
            with open(destination, "wb", opener=lambda path, flags: os.open(path, flags, mode)) as file:
                file.write(request.stdout[_MODE_SIZE:])
                request.on_output = file.write
                request.finish()

    def switch(self, user: str) -> None:
        """Tells a running session whose task the stock plugin is about to run."""
        if request := self.connect():
            with closing(request):
                request.begin(action="switch", user=user)
                request.finish()

    def _send_last(self, request: Request, data: bytes) -> dict[str, Any]:
        """Ends the input, and returns the result. A module's archive crosses the link only once."""
        start = data.find(_ARCHIVE)
        end = min((found for quote in b"'\"" if (found := data.find(quote, start)) > 0), default=0)
        if start < 0 or not 16 << 10 < end - start < _MAX_ARCHIVE:
            request.send_data(data)
            return request.finish()
        key = hashlib.sha256(data[start:end]).digest()
        name = f"{request.session_id}-{key.hex()}"
        request.send_data(data[:start])
        if self.recall(name) is None:
            request.send(KEEP, key + data[start:end])
        else:
            request.send(KEPT, key)
        request.send_data(data[end:])
        result = request.finish()
        if result["kept"]:
            self.remember(name)
        return result
