"""The executables that can be put on a target."""

from __future__ import annotations

import functools
import gzip
import hashlib
import lzma
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ansible.errors import AnsibleActionFail

BINARIES = Path(__file__).parents[2] / "binaries"

PLATFORMS = ("linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64")


@dataclass(frozen=True)
class Build:
    """A program for one platform."""

    program: str
    platform: str
    path: Path
    sha256: str
    cksum: str

    @classmethod
    def of(cls, program: str, platform: str, path: Path) -> Build:
        """Describes any executable on the controller."""
        data = path.read_bytes()
        return cls(program, platform, path, hashlib.sha256(data).hexdigest(), cksum(data))

    @property
    def name(self) -> str:
        """Its name in the cache."""
        return f"{self.program}_{self.platform}-{self.sha256}"

    @property
    def word(self) -> str:
        """Describes it to the launcher."""
        return f"{self.name}:{self.cksum.replace(' ', ':')}"

    def read(self) -> bytes:
        # A release keeps its binaries as xz, to fit Galaxy.
        if packed := self._packed(".xz"):
            return self._verified(packed, lzma.decompress)
        if packed := self._packed(".gz"):
            return self._verified(packed, gzip.decompress)
        return self._verified(self.path.read_bytes(), bytes)

    def read_gzipped(self) -> bytes:
        """Returns it compressed. That is several times as fast as leaving it to `ssh -C`.

        One that is stored so is not unpacked to be verified. The launcher checks what it receives.
        """
        return self._packed(".gz") or gzip.compress(self.read(), compresslevel=1)

    def _packed(self, suffix: str) -> bytes | None:
        path = self.path.with_name(self.path.name + suffix)
        return path.read_bytes() if path.exists() else None

    def _verified(self, stored: bytes, unpack: Callable[[bytes], bytes]) -> bytes:
        with suppress(OSError, EOFError, zlib.error, lzma.LZMAError):
            data = unpack(stored)
            if hashlib.sha256(data).hexdigest() == self.sha256:
                return data
        raise AnsibleActionFail(f"{self.path} does not have its recorded SHA-256; install it again")


@dataclass(frozen=True)
class Program:
    """An executable, with its builds by platform."""

    name: str
    builds: dict[str, Build]

    @classmethod
    @functools.cache
    def bundled(cls, name: str) -> Program:
        """Finds one of the collection's own binaries."""
        try:
            index = (BINARIES / "index").read_text()
        except FileNotFoundError:
            raise AnsibleActionFail(
                f"{BINARIES} is missing; install ensure.core from a release or with `make install`"
            ) from None
        builds = {}
        for line in index.splitlines():
            file, sha256, crc, size = line.split()
            program, _, platform = file.partition("_")
            if program == name:
                builds[platform] = Build(name, platform, BINARIES / file, sha256, f"{crc} {size}")
        return cls(name, builds)

    def build_for(self, target: str) -> Build:
        """target is the launcher's description: a platform, and what `uname -sm` prints."""
        platform, _, uname = target.partition(" ")
        if platform not in PLATFORMS:
            raise AnsibleActionFail(f"the target is {uname}; ensure runs on Linux and macOS, on amd64 and arm64")
        if platform not in self.builds:
            raise AnsibleActionFail(
                f"there is no {self.name} for {platform}, only for {', '.join(self.builds) or 'no platform'}; "
                "install a build that has it (make takes PLATFORMS and FULL_PLATFORMS)"
            )
        return self.builds[platform]


def cksum(data: bytes) -> str:
    """Returns what POSIX cksum prints: zlib's CRC with every bit mirrored, and the size."""
    mirror = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
    size = len(data).to_bytes(8, "little").rstrip(b"\0")
    crc = zlib.crc32((data + size).translate(mirror), 0xFFFFFFFF)
    return f"{int.from_bytes(crc.to_bytes(4, 'little').translate(mirror), 'big')} {len(data)}"
