"""Keeps programs on the target, and starts them, by way of the launcher: shared/remote/internal/launch/launch.sh."""

from __future__ import annotations

import functools
import secrets
from collections.abc import Callable, Iterable
from shlex import join

from ansible.errors import AnsibleActionFail

from .programs import BINARIES, Build, Program
from .shell import Reply, Shell

# A second install is needed only if another version's install has just cleared ours.
_ATTEMPTS = 3


class Cache:
    """The target's cache for one task."""

    def __init__(self, shell: Shell, setting: object) -> None:
        """setting is the value of ensure_cache."""
        self._shell = shell
        self._where = _where(setting)
        self._dir: str | None = None
        self.scratch: list[str] = []
        """The paths on the target that `clean` removes."""
        self.warnings: list[str] = []
        self.is_on_controller = shell.is_on_controller

    def run(self, programs: list[Program], request: Callable[[], bytes], argument: str = "") -> Reply:
        """Runs the first program, once all are in the cache. request may depend on `scratch`."""
        is_plain_task = not argument and [program.name for program in programs] == ["ensure-module"]
        shortcut = self._shell.shortcut if is_plain_task and not self.scratch else ""
        for _ in range(_ATTEMPTS):
            # After a miss, the empty line keeps the launcher from reading the request as an order.
            reply = self._order(f"{_need(programs)}\nrun {argument}", b"\n" + request(), shortcut)
            if not self._install_if_missed(programs, reply):
                return reply
        raise AnsibleActionFail(f"{programs[0].name} was put in {self._dir}, but did not stay there unchanged")

    def store(self, programs: list[Program], chunks: Iterable[bytes]) -> str:
        """Writes a private scratch file beside the programs, one command a chunk, and returns its path."""
        directory = self.locate(programs)
        name = f"part.{secrets.token_hex(8)}"
        path = f"{directory}/{name}"
        self.scratch.append(path)
        for chunk in chunks:
            reply = self._order(f"append {name}", chunk)
            if reply.code != 0:
                raise reply.failure(f"uploading the source to {directory}")
        return path

    def transfer(self, source: str) -> str | None:
        """Sends one large file as `copy` would, if that can be done, and returns its path until `clean`."""
        return self._shell.transfer(source)

    def clean(self) -> None:
        self._shell.clean()
        if self.scratch:
            self._shell.run(join(["rm", "-rf", *self.scratch]))
            self.scratch = []

    def locate(self, programs: list[Program]) -> str:
        """Returns the directory that holds the programs, once all are in it."""
        if self._dir is None:
            reply = self._order(f"{_need(programs)}\nfind", b"")
            self._dir = reply.after("ensure-kept ")
            self._install_if_missed(programs, reply)
            if self._dir is None:
                raise reply.failure("finding the cache")
        return self._dir

    def orders_to_run(self, program: Program, arguments: str) -> str:
        """Returns what makes the launcher start a program, and remove its directory afterwards if that is scratch."""
        directory = self.locate([program])
        once = "once\n" if directory in self.scratch else ""
        return f"cache ={directory}\n{once}{_need([program])}\nrun {arguments}\n"

    def _install_if_missed(self, programs: list[Program], reply: Reply) -> bool:
        unpacker = reply.after("ensure-miss ")
        if unpacker is not None:
            for build in [program.build_for(reply.after("ensure-platform ") or "") for program in programs]:
                self._install(build, has_gzip=unpacker == "gzip")
        return unpacker is not None

    def _install(self, build: Build, *, has_gzip: bool) -> None:
        gzipped = build.read_gzipped() if has_gzip else None
        reply = self._order(f"put {'gzip' if gzipped else 'cat'} {build.word}", gzipped or build.read())
        if reply.after("ensure-nowhere") is not None:
            chosen = self._where not in ("default", "off")
            where = f"{self._where}/ensure-modules-UID" if chosen else "the home and temporary directories"
            raise AnsibleActionFail(
                f"{build.program} cannot be kept in {where}: it needs a directory that the task's user owns and can "
                "write, with mode 0700, on a file system that allows execution; set ensure_cache to another parent"
            )
        once = reply.after("ensure-once ")
        if once:
            self.scratch.append(once)
            if self._where != "off":
                self.warnings.append("no directory can hold the cache, so each task uploads it; set ensure_cache")
        self._dir = once or reply.after("ensure-kept ")
        if self._dir is None:
            build.read()  # which says so if the fault is the controller's
            raise reply.failure(f"uploading {build.program}")

    def _order(self, order: str, data: bytes, shortcut: str = "") -> Reply:
        where = f"={self._dir}" if self._dir else self._where
        return self._shell.run(shortcut + launcher(), f"cache {where}\n{order}\n".encode() + data)


@functools.cache
def launcher() -> str:
    return (BINARIES / "launcher").read_text().strip()


def _need(programs: list[Program]) -> str:
    platforms = [each for each in programs[0].builds if all(each in program.builds for program in programs)]
    return "need " + " ".join(program.builds[platform].word for platform in platforms for program in programs)


def _where(setting: object) -> str:
    if setting is None or setting is True:
        return "default"
    if str(setting).lower() in ("false", "off", "no", "none", "0"):
        return "off"
    if not f"{setting}/".startswith(("/", "~/")) or setting == "" or "\n" in str(setting):
        raise AnsibleActionFail(f"ensure_cache is {setting!r}; expected false, or a path that starts with / or ~/")
    return str(setting)
