"""What the warm Python keeps loaded, and how it knows that a new Python would load the same."""

from __future__ import annotations

import _imp
import contextlib
import fcntl
import functools
import hashlib
import importlib
import io
import marshal
import os
import site
import struct
import sys
import types
import zipfile
import zipimport
from typing import IO

# warm_linux.go starts Python with these files open.
LESSONS, ARCHIVE = 5, 6
MAX_LESSONS = 48 << 20

# What most modules import. Whatever one of them reads from the host on import must be part of `versions`.
PRELOADED = """
    __future__ argparse ast atexit bz2 codecs collections.abc configparser copy ctypes ctypes.util dataclasses datetime
    decimal difflib email.utils encodings.idna enum errno filecmp fnmatch functools getpass glob grp gzip http.client
    http.cookiejar importlib.abc importlib.util inspect itertools locale logging lzma math mimetypes netrc pathlib
    pickle pkgutil platform pwd random re runpy selectors shlex shutil ssl stat string subprocess syslog tempfile
    textwrap threading time traceback typing urllib.parse urllib.request uuid warnings zipfile zlib
""".split()  # noqa: SIM905

# Packages that are slow to import, safe in a fork, and need no farewell. They are loaded once a task has used them.
ON_DEMAND = ("cryptography", "_cffi_backend", "psutil", "yaml", "email", "encodings", "hmac", "mmap", "resource")

# What libraries read once for a process.
SYSTEM_FILES = """
    /etc/localtime /etc/nsswitch.conf /etc/ld.so.cache /etc/ld.so.preload /usr/lib/locale /usr/lib/locale/locale-archive
    /etc/ssl/openssl.cnf /etc/pki/tls/openssl.cnf /etc/crypto-policies/config /etc/selinux/config /etc/os-release
""".split()  # noqa: SIM905


def preload(names: list[str]) -> None:
    for name in names:
        with contextlib.suppress(Exception):  # the task that needs it will meet the same error
            importlib.import_module(name)
    sys.stdout.flush()  # or a fork would print what an import did


class Lessons:
    """What forks append to a file for later ones: the code that they compile, and the packages that they import."""

    IMPORTS = bytes(32)  # in place of the digest of a source

    def __init__(self) -> None:
        self._compile = zipimport._compile_source  # type: ignore[attr-defined]
        zipimport._compile_source = self.compile  # type: ignore[attr-defined]
        self._code: dict[bytes, bytes] = {}
        self._read = 0
        self._file = os.fstat(LESSONS)
        fcntl.fcntl(LESSONS, fcntl.F_SETFL, os.O_APPEND)
        os.set_inheritable(LESSONS, False)

    def compile(self, path: str, source: bytes, *more: object) -> types.CodeType:
        digest = hashlib.sha256(source).digest()
        code: types.CodeType
        if digest in self._code:
            code = marshal.loads(self._code[digest])
            _imp._fix_co_filename(code, path)  # type: ignore[attr-defined]
            return code
        code = self._compile(path, source, *more)
        self._code[digest] = data = marshal.dumps(code)
        self._append(digest, data)
        return code

    def note_imports(self, names: list[str]) -> None:
        if wanted := [name for name in names if name.partition(".")[0] in ON_DEMAND]:
            self._append(self.IMPORTS, " ".join(wanted).encode())

    def learn(self) -> list[str]:
        """Takes in what has been appended, and returns the modules to load."""
        names = []
        while len(header := os.pread(LESSONS, 36, self._read)) == 36:
            digest, size = struct.unpack("32sI", header)
            data = os.pread(LESSONS, size, self._read + 36)
            if len(data) < size:
                break
            if digest == self.IMPORTS:
                names += data.decode().split()
            else:
                self._code[digest] = data
            self._read += 36 + size
        return names

    def _append(self, digest: bytes, data: bytes) -> None:
        with contextlib.suppress(OSError):
            file = os.fstat(LESSONS)  # a module may have closed it, and opened another
            if os.path.samestat(file, self._file) and file.st_size < MAX_LESSONS:
                os.write(LESSONS, struct.pack("32sI", digest, len(data)) + data)


class Common:
    """The part of Ansible that every payload holds and imports first, loaded from the first task's archive."""

    ROOT = f"/proc/self/fd/{ARCHIVE}"

    def __init__(self) -> None:
        sys.path.insert(0, self.ROOT)
        importlib.import_module("ansible.module_utils.basic")
        preload([f"ansible.module_utils._internal._json._profiles._module_legacy_{way}" for way in ("c2m", "m2c")])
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
            module.__loader__ = spec.loader = loader(folder)  # type: ignore[assignment]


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
