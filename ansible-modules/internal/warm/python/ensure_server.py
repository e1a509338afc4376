"""A Python that forks for each task, and runs Ansible's payload unchanged in the fork.

It holds imports and compiled code. No module runs in it, and no task's arguments enter it, so there is nothing for one
task to leave for the next.
"""

from __future__ import annotations

import array
import base64
import contextlib
import fcntl
import gc
import json
import os
import select
import signal
import socket
import struct
import sys
import termios

from ensure_imports import PRELOADED, Common, Lessons, files_in_use, preload, versions
from ensure_script import run

# warm_linux.go starts Python with these files open.
LISTENER, LIFELINE = 3, 4
IDLE_SECONDS = 300


def serve(common: Common, lessons: Lessons) -> socket.socket:
    """Returns only in a fork, with the connection of one task."""
    paths = files_in_use()
    loaded = versions(paths)
    listener = socket.socket(fileno=LISTENER)
    listener.setblocking(True)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    while select.select([LISTENER, LIFELINE], [], [], IDLE_SECONDS)[0] == [LISTENER]:
        task = listener.accept()[0]
        _, uid, _ = struct.unpack("iII", task.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
        if uid != os.geteuid():
            task.close()
            continue
        if versions(paths) != loaded:
            break
        if names := lessons.learn():
            preload(names)
            paths = files_in_use()
            loaded = versions(paths)
        if len(os.listdir("/proc/self/task")) > 1:
            break
        gc.freeze()  # or each fork's collector would copy every page
        if os.fork() == 0:
            listener.close()
            os.close(LIFELINE)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            return task
        task.close()
    listener.close()  # before the task, whose next step is to take its name
    os._exit(0)


def supervise(task: socket.socket, common: Common) -> tuple[bytes, str, bool]:
    """Returns only in a second fork, which has the task's files. The first tells the task how that ended."""
    files = array.array("i")
    files.frombytes(task.recvmsg(1, socket.CMSG_LEN(3 * files.itemsize))[1][0][2])
    with task.makefile("rb") as requests:
        request = json.loads(requests.readline())
        script = requests.read(request["size"])
        if not common.is_in(base64.b64decode(script[slice(*request["archive"])])):
            os._exit(0)
        task.sendall(b"\n")
        if not requests.read(1):
            os._exit(0)
    if child := os.fork():
        for file in files:
            os.close(file)
        with contextlib.suppress(OSError):
            task.sendall(b"%d\n" % os.waitpid(child, 0)[1])
        os._exit(0)

    task.close()
    os.setsid()
    for number, file in enumerate(files):
        os.dup2(file, number)
        os.close(file)
    if request["terminal"]:
        fcntl.ioctl(0, termios.TIOCSCTTY, 0)
    for name, value in request["environment"].items():
        os.environb[name.encode()] = base64.b64decode(value)
    return script, os.fsdecode(base64.b64decode(request["path"])), request["builtin"]


def main() -> None:
    preload(PRELOADED)
    common, lessons = Common(), Lessons()
    sys.meta_path.insert(0, common)
    script, path, is_builtin = supervise(serve(common, lessons), common)
    run(script, path, lessons.note_imports if is_builtin else lambda _: None)


main()
