"""One request to a session. ansible-modules/internal/session/frame.go gives the format."""

from __future__ import annotations

import io
import json
import select
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ansible.errors import AnsibleConnectionFailure

BLOCK = 256 << 10
DATA, KEEP, KEPT, END = b"D", b"K", b"k", b"E"
_ANSWERED = b"\nensure-answered\n"  # see ansible-modules/internal/early
_HEADER = struct.Struct(">cI")


class NotDone(Exception):
    """The session cannot carry a request out, and has run no command. The stock plugin is to take it."""


class Request:
    """Reads while it writes, so that neither side waits for the other. Closing it cancels it."""

    def __init__(self, link: socket.socket, session_id: str) -> None:
        self.session_id = session_id
        self.stdout, self.stderr = bytearray(), bytearray()
        self.on_output: Callable[[bytearray], object] = self.stdout.extend
        self.result: dict[str, Any] | None = None
        self.ends_at_answer = False
        """Is for a command in which only ensure-module answers. Its exit is then not waited for."""
        self._link = link
        self._unsent, self._received = bytearray(), bytearray()
        self._poll = select.poll()
        link.setblocking(False)

    def close(self) -> None:
        self._link.close()

    def begin(self, **fields: object) -> None:
        self.send(b"R", json.dumps(fields).encode())

    def send(self, kind: bytes, body: bytes = b"") -> None:
        """Small frames wait for the next `receive`, so that a whole request can cross the link in one packet."""
        self._unsent += _HEADER.pack(kind, len(body))
        self._unsent += body
        if len(self._unsent) >= BLOCK:
            self._flush()

    def _flush(self) -> None:
        unsent, self._unsent = memoryview(self._unsent), bytearray()
        while unsent and self.result is None:
            try:
                unsent = unsent[self._link.send(unsent) :]
            except BlockingIOError:
                self.receive(or_writable=True)
            except ConnectionError:  # what is left to read says why
                return

    def send_data(self, data: bytes) -> None:
        for start in range(0, len(data), BLOCK):
            self.send(DATA, data[start : start + BLOCK])

    def send_file(self, file: io.RawIOBase) -> None:
        """Spares a large file two copies of each block. It is for a request with no output to read meanwhile."""
        self._flush()
        frame = memoryview(bytearray(_HEADER.size + BLOCK))
        self._link.setblocking(True)
        with suppress(ConnectionError):  # what is left to read says why
            while size := file.readinto(frame[_HEADER.size :]):
                _HEADER.pack_into(frame, 0, DATA, size)
                self._link.sendall(frame[: _HEADER.size + size])
        self._link.setblocking(False)

    def finish(self) -> dict[str, Any]:
        self.send(END)
        while self.result is None:
            searched = max(len(self.stdout) - len(_ANSWERED), 0)
            self.receive()
            if self.ends_at_answer and (end := self.stdout.find(_ANSWERED, searched)) >= 0:
                del self.stdout[end + 1 :]
                return {"code": 0, "kept": False}
        if self.result["error"]:
            raise NotDone(self.result["error"])
        return self.result

    def receive(self, timeout: float | None = None, *, or_writable: bool = False) -> bool:
        """Sends what waits, and takes in what has arrived. Returns False if nothing happened in time."""
        self._flush()
        if self.result is not None:  # it came while there was still input to send, and only the link's end follows
            return True
        self._poll.register(self._link, select.POLLIN | (select.POLLOUT if or_writable else 0))
        if not self._poll.poll(None if timeout is None else timeout * 1000):
            return False
        try:
            data = self._link.recv(BLOCK)
        except BlockingIOError:
            return True
        except ConnectionError:
            data = b""
        if not data:
            raise AnsibleConnectionFailure(
                "The SSH session ended during a request, which may or may not have been carried out."
            )
        self._received += data
        self._take_frames()
        return True

    def _take_frames(self) -> None:
        while len(self._received) >= _HEADER.size:
            kind, size = _HEADER.unpack_from(self._received)
            end = _HEADER.size + size
            if len(self._received) < end:
                return
            body = self._received[_HEADER.size : end]
            del self._received[:end]
            if kind == b"1":
                self.on_output(body)
            elif kind == b"2":
                self.stderr += body
            else:
                self.result = json.loads(body)
