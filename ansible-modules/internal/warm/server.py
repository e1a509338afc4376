"""A Python that forks for each task, and runs Ansible's payload unchanged in the fork.

It holds imports and compiled code. No module runs in it, and no task's arguments enter it, so there is nothing for one
task to leave for the next. It reads no option: warm_linux.go starts it with four files open.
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
import functools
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
import zipfile
import zipimport
from typing import IO

LISTENER, LIFELINE, COMPILED, ARCHIVE = 3, 4, 5, 6
IDLE_SECONDS = 300
MAX_COMPILED = 48 << 20

# What most modules import. Whatever one of them reads from the host on import must be part of `versions`.
PRELOADED = """
    __future__ argparse ast atexit bz2 codecs collections.abc configparser copy ctypes ctypes.util dataclasses datetime
    decimal difflib email.utils encodings.idna enum errno filecmp fnmatch functools getpass glob grp gzip http.client
    http.cookiejar importlib.abc importlib.util inspect itertools locale logging lzma math mimetypes netrc pathlib
    pickle pkgutil platform pwd random re runpy selectors shlex shutil ssl stat string subprocess syslog tempfile
    textwrap threading time traceback typing urllib.parse urllib.request uuid warnings zipfile zlib
""".split()  # noqa: SIM905

# What libraries read once for a process.
SYSTEM_FILES = """
    /etc/localtime /etc/nsswitch.conf /etc/ld.so.cache /etc/ld.so.preload /usr/lib/locale /usr/lib/locale/locale-archive
    /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf /etc/crypto-policies/config /etc/selinux/config /etc/os-release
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


class Common:
    """The part of Ansible that every payload holds and imports first, loaded from the first task's archive."""

    ROOT = f"/proc/self/fd/{ARCHIVE}"

    def __init__(self) -> None:
        sys.path.insert(0, self.ROOT)
        importlib.import_module("ansible.module_utils.basic")
        sys.path.remove(self.ROOT)
        files = ((module, str(getattr(module, "__file__", ""))) for module in list(sys.modules.values()))
        self._names = {module: file[len(self.ROOT) + 1 :] for module, file in files if file.startswith(self.ROOT)}
        with open(ARCHIVE, "rb") as archive:
            self._contents = self._contents_in(archive)
        for path in [path for path in sys.path_importer_cache if path.startswith(self.ROOT)]:
            del sys.path_importer_cache[path]

    def _contents_in(self, archive: IO[bytes]) -> list[object]:
        members = {member.filename: (member.CRC, member.file_size) for member in zipfile.ZipFile(archive).infolist()}
        return [members.get(name) for name in self._names.values()]

    def is_in(self, archive: bytes) -> bool:
        return self._contents_in(io.BytesIO(archive)) == self._contents

    def find_spec(self, wanted: str, *_: object) -> None:
        """Finds nothing. Once the payload has unpacked its own archive, it makes the modules seem to be from there."""
        if not wanted.startswith("ansible") or not self._names:
            return
        root = sys.path[0]
        names, self._names = self._names, {}
        loader = functools.lru_cache(None)(zipimport.zipimporter)
        for module, name in names.items():
            spec, file = module.__spec__, os.path.join(root, name)
            assert spec
            folder = os.path.dirname(file)
            if name.endswith("__init__.py"):
                module.__path__[:] = [path.replace(self.ROOT, root) for path in module.__path__]
                folder = os.path.dirname(folder)
            module.__file__ = spec.origin = file
            module.__loader__ = spec.loader = loader(folder)


def files_in_use() -> set[str]:
    """Returns every path whose change could make a new Python differ from this one."""
    folders = {*sys.path, site.getusersitepackages(), *site.getsitepackages()}
    paths = {sys.executable, os.path.join(sys.prefix, "pyvenv.cfg"), *SYSTEM_FILES, *folders}
    for folder in filter(os.path.isdir, folders):
        with contextlib.suppress(OSError):
            paths.update(entry.path for entry in os.scandir(folder) if entry.name.endswith(".pth"))
    files = (str(getattr(module, "__file__", "")) for module in list(sys.modules.values()))
    paths.update(file for file in files if file.startswith("/") and not file.startswith(Common.ROOT))
    with open("/proc/self/maps", errors="surrogateescape") as maps:
        paths.update(line[line.index("/") : -1] for line in maps if " /" in line)
    return paths


def versions(paths: set[str]) -> list[object]:
    found: list[object] = [os.uname()]  # importing uuid makes platform remember the host's name
    for path in paths:
        try:
            info = os.stat(path)
            found.append((info.st_ino, info.st_size, info.st_ctime_ns))
        except OSError:
            found.append(None)
    return found


def serve() -> tuple[socket.socket, Common]:
    """Returns only in a fork, with the connection of one task."""
    for name in PRELOADED:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)
    common, compiled = Common(), Compiled()
    sys.meta_path.insert(0, common)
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
                return task, common
        task.close()
    os._exit(0)


def supervise(task: socket.socket, common: Common) -> tuple[bytes, str]:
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
    main = types.ModuleType("__main__")
    vars(main).update(__file__=path or "<stdin>", __cached__=None, __builtins__=builtins)
    sys.modules["__main__"] = main
    try:
        exec(compile(script, path or "<stdin>", "exec", dont_inherit=True), vars(main))
    except Exception as error:
        without_ours = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(without_ours), without_ours)
        sys.exit(1)


run(*supervise(*serve()))
