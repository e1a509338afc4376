"""A Python that forks for each task, and runs Ansible's payload unchanged in the fork.

It holds only the standard library and compiled code. No task's code runs in it, and no task's arguments enter it, so
there is nothing for one task to leave for the next. It reads no option: warm_linux.go starts it with three files open.
"""

from __future__ import annotations

import sys

del sys.path[0]  # the task's directory, whose files must not stand in for the standard library

import _imp
import array
import base64
import builtins
import contextlib
import fcntl
import gc
import hashlib
import importlib
import io
import json
import marshal
import os
import select
import signal
import site
import socket
import struct
import termios
import types
import zipimport

LISTENER, LIFELINE, COMPILED = 3, 4, 5
IDLE_SECONDS = 300
MAX_COMPILED = 48 << 20

# What most modules import. None of these reads the host's settings, or keeps a result, until it is called.
PRELOADED = """
    __future__ argparse ast atexit bz2 codecs collections.abc configparser copy ctypes ctypes.util dataclasses datetime
    decimal difflib email.utils encodings.idna enum errno filecmp fnmatch functools getpass glob grp gzip http.client
    http.cookiejar importlib.abc importlib.util inspect itertools locale logging lzma math mimetypes netrc pathlib
    pickle pkgutil platform pwd random re runpy selectors shlex shutil ssl stat string subprocess syslog tempfile
    textwrap threading time traceback typing urllib.parse urllib.request uuid warnings zipfile zlib
""".split()  # noqa: SIM905

# What the C library reads once for a process.
SYSTEM_FILES = """
    /etc/localtime /etc/nsswitch.conf /etc/ld.so.cache /etc/ld.so.preload /usr/lib/locale /usr/lib/locale/locale-archive
    /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf /etc/crypto-policies/config
""".split()  # noqa: SIM905


class Compiled:
    """The code of the files in payloads, by the digest of their source. Forks append what they compile to a file."""

    def __init__(self) -> None:
        self._compile = zipimport._compile_source  # type: ignore[attr-defined]
        zipimport._compile_source = self.compile  # type: ignore[attr-defined]
        self._code: dict[bytes, bytes] = {}
        self._read = 0
        self._file = os.fstat(COMPILED)
        fcntl.fcntl(COMPILED, fcntl.F_SETFL, os.O_APPEND)
        os.set_inheritable(COMPILED, False)

    def compile(self, path: str, source: bytes, *more: object) -> types.CodeType:
        digest = hashlib.sha256(source).digest()
        code: types.CodeType
        if digest in self._code:
            code = marshal.loads(self._code[digest])
            _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
            return code
        code = self._compile(path, source, *more)
        self._code[digest] = data = marshal.dumps(code)
        with contextlib.suppress(OSError):
            file = os.fstat(COMPILED)  # a module may have closed it, and opened another
            if os.path.samestat(file, self._file) and file.st_size < MAX_COMPILED:
                os.write(COMPILED, struct.pack("32sI", digest, len(data)) + data)
        return code

    def learn(self) -> None:
        while len(header := os.pread(COMPILED, 36, self._read)) == 36:
            digest, size = struct.unpack("32sI", header)
            data = os.pread(COMPILED, size, self._read + 36)
            if len(data) < size:
                return
            self._code[digest] = data
            self._read += 36 + size


def files_in_use() -> set[str]:
    """Returns every path whose change could make a new Python differ from this one."""
    folders = {*sys.path, site.getusersitepackages(), *site.getsitepackages()}
    paths = {sys.executable, os.path.join(sys.prefix, "pyvenv.cfg"), *SYSTEM_FILES, *folders}
    for folder in filter(os.path.isdir, folders):
        with contextlib.suppress(OSError):
            paths.update(entry.path for entry in os.scandir(folder) if entry.name.endswith(".pth"))
    paths.update(getattr(module, "__file__", None) or "" for module in list(sys.modules.values()))
    with open("/proc/self/maps", errors="surrogateescape") as maps:
        paths.update(line[line.index("/") : -1] for line in maps if " /" in line)
    return paths


def versions(paths: set[str]) -> list[object]:
    found: list[object] = []
    for path in paths:
        try:
            info = os.stat(path)
            found.append((info.st_ino, info.st_size, info.st_ctime_ns))
        except OSError:
            found.append(None)
    return found


def serve() -> socket.socket:
    """Returns only in a fork, with the connection of one task."""
    compiled = Compiled()
    for name in PRELOADED:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    if len(os.listdir("/proc/self/task")) > 1:
        os._exit(1)
    paths = files_in_use()
    loaded = versions(paths)
    listener = socket.socket(fileno=LISTENER)
    listener.setblocking(True)
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    while select.select([LISTENER, LIFELINE], [], [], IDLE_SECONDS)[0] == [LISTENER]:
        task = listener.accept()[0]
        _, uid, _ = struct.unpack("iII", task.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
        if uid == os.geteuid():
            if versions(paths) != loaded:
                listener.close()  # before the task, whose next step is to take its name
                break
            compiled.learn()
            gc.freeze()  # or each fork's collector would copy every page
            if os.fork() == 0:
                listener.close()
                os.close(LIFELINE)
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                return task
        task.close()
    os._exit(0)


def supervise(task: socket.socket) -> tuple[bytes, str]:
    """Returns only in a second fork, which has the task's files. The first tells the task how that ended."""
    files = array.array("i")
    files.frombytes(task.recvmsg(1, socket.CMSG_LEN(3 * files.itemsize))[1][0][2])
    with task.makefile("rb") as requests:
        request = json.loads(requests.readline())
        script = requests.read(request["size"])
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
    return script, os.fsdecode(base64.b64decode(request["path"]))


def reopen(name: str, number: int, mode: str) -> None:
    """Makes a standard stream as Python does when it starts, for the file that is there."""
    old = getattr(sys, name)
    unbuffered = old.write_through and mode == "wb"
    file = open(number, mode, 0 if unbuffered else -1, closefd=False)  # noqa: SIM115
    by_line = not unbuffered and (number == 2 or file.isatty())
    stream = io.TextIOWrapper(file, old.encoding, old.errors, "\n", by_line, old.write_through)
    stream.mode = mode[0]  # type: ignore[misc]
    setattr(sys, name, stream)
    setattr(sys, f"__{name}__", stream)


def run(script: bytes, path: str) -> None:
    """Does what `python PATH` does, or `python` with the script on standard input."""
    reopen("stdin", 0, "rb")
    reopen("stdout", 1, "wb")
    reopen("stderr", 2, "wb")
    sys.argv = [path]
    sys.path.insert(0, path and os.path.dirname(os.path.realpath(path)))
    importlib.invalidate_caches()
    main = types.ModuleType("__main__")
    vars(main).update(__file__=path or "<stdin>", __cached__=None, __builtins__=builtins)
    sys.modules["__main__"] = main
    try:
        exec(compile(script, path or "<stdin>", "exec", dont_inherit=True), vars(main))
    except Exception as error:
        without_ours = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(without_ours), without_ours)
        sys.exit(1)


run(*supervise(serve()))
