"""Keeps programs on the target, and starts them. docs/guides/ansible.md gives the layout and the checks."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Iterable
from shlex import join, quote

from ansible.errors import AnsibleActionFail

from .programs import UNAMES, Build, Program
from .shell import Reply, Shell


def _one_line(script: str) -> str:
    """Some login shells cannot pass on an argument of several lines."""
    return " ".join(script.split())


# Every variable in these scripts has braces. `sudo -i` hands the script to a login shell with all
# but "$" escaped, and that shell would expand a bare $name itself.
# Every path through them reads stdin to its end, or Ansible would call the host unreachable.

# `own_dir` goes into a directory of this user's. From then on every path is relative, so that
# renaming a parent cannot swap what was checked for something else.
# `own_program` accepts this user's own regular file, if it can run.
# `checksum` prefers cksum, which is several times as fast, but some builds of BusyBox lack it.
_OWNED = _one_line("""
own_dir() { [ ! -h "${1}" ] && cd "${1}" 2>/dev/null && [ -O . ]; };
own_program() { [ -f "${1}" ] && [ ! -h "${1}" ] && [ -O "${1}" ] && [ -x "${1}" ]; };
checksum() { cksum <"${1}" 2>/dev/null || sha256sum <"${1}"; };
private() { case ${1} in *drwx--[-S]---*) ;; *) false;; esac; };
either() { case ${1} in *"${2}"*|*"${3}"*) ;; *) false;; esac; };
""")

# `enter` also wants the directory closed to others, and `sound` one of the given checksums.
_CHECKS = _OWNED + _one_line("""
enter() { own_dir "${1}" && private "$(ls -ldn .)"; };
sound() { own_program "${1}" && either "$(checksum "${1}")" "${2}" "${3}"; };
""")

# `ready` makes all those checks, and that of the platform. Every task pays for its three programs,
# so they run side by side.
_READY = _one_line("""
ready() {
    own_program "${1}" && facts=$(uname -sm & ls -ldn . & checksum "${1}"; wait) &&
    private "${facts}" && either "${facts}" "${2}" "${3}" && either "${facts}" "${4}" "${5}";
};
""")

# `sweep` removes what killed uploads left.
_SWEEP = 'sweep() { find . -type f -name "part.*" -mmin +1440 -exec rm -f {} + 2>/dev/null; };'

# `put` writes what `unpack` makes of stdin to the file `name` in a directory, unless programs cannot run from there.
# The rename is atomic, so any number of forks may do this at once.
_PUT = _one_line("""
umask 077;
put() {
    mkdir -p "${1}" 2>/dev/null;
    enter "${1}" && part=$(mktemp part.XXXXXXXX 2>/dev/null) || return;
    chmod 700 "${part}" && [ -x "${part}" ] || { rm -f "${part}"; return 1; };
    if [ -d "${name}" ]; then rm -rf "${name}"; fi;
    if unpack >"${part}" && sound "${part}" "${cksum}" "${sha256}" && mv -f "${part}" "${name}"; then
        find . -type f -name "${stem}*" -mmin +10 -exec rm -f {} + 2>/dev/null;
        sweep;
        printf "\\nensure-${2} %s\\n" "${PWD}"; exit 0;
    fi;
    cat >/dev/null; rm -f "${part}"; echo "${PWD}/${name} could not be written whole" >&2; exit 1;
};
put_once() {
    dir=$(mktemp -d "${1}/ensure-once.XXXXXXXX" 2>/dev/null) && { put "${dir}" once; cd /; rmdir "${dir}"; };
};
""")

# A second install is needed only if another version's install has just cleared ours.
_ATTEMPTS = 3


class Cache:
    """The target's cache for one task."""

    def __init__(self, shell: Shell, parent: str | None, *, keep: bool) -> None:
        """parent holds the cache, and None picks a default. Without keep, nothing outlives the task."""
        self._shell = shell
        self._parent = parent
        self._keep = keep
        self._dir: str | None = None
        self.scratch: list[str] = []
        """The paths on the target that `clean` removes."""
        self.warnings: list[str] = []
        self.is_on_controller = shell.is_on_controller

    def run(self, programs: list[Program], request: Callable[[], bytes]) -> Reply:
        """Runs the first program, once all are in the cache. request may depend on `scratch`."""
        # The echo ends any line that a login script has begun.
        return self._launch(programs, 'echo && exec "${program}"', request)

    def store(self, programs: list[Program], chunks: Iterable[bytes]) -> str:
        """Writes a private scratch file beside the programs, one command a chunk, and returns its path."""
        directory = self._dir or self._locate(programs)
        name = f"part.{secrets.token_hex(8)}"
        path = f"{directory}/{name}"
        self.scratch.append(path)
        append = f"umask 077; enter {quote(directory)} && {{ sweep; cat >>{name}; }}"
        script = f"{_CHECKS} {_SWEEP} {append} || {{ cat >/dev/null; exit 1; }}"
        for chunk in chunks:
            reply = self._shell.run(script, chunk)
            if reply.code != 0:
                raise reply.failure(f"uploading the source to {directory}")
        return path

    def clean(self) -> None:
        if self.scratch:
            self._shell.run(f"rm -rf {' '.join(map(quote, self.scratch))}")
            self.scratch = []

    def _locate(self, programs: list[Program]) -> str:
        reply = self._launch(programs, 'printf "\\nensure-kept %s\\n" "${PWD}" && exit', lambda: b"\n")
        if directory := reply.after("ensure-kept "):
            return directory
        raise reply.failure("finding the cache")

    def _launch(self, programs: list[Program], command: str, request: Callable[[], bytes]) -> Reply:
        for _ in range(_ATTEMPTS):
            reply = self._shell.run(self._launcher(programs, command), request())
            uname = reply.after("ensure-miss ")
            if uname is None:
                return reply
            for build in [program.build_for(uname) for program in programs]:
                self._install(build, has_gzip=reply.after("ensure-gzip") is not None)
        raise AnsibleActionFail(f"{programs[0].name} was put in {self._dir}, but did not stay there unchanged")

    def _launcher(self, programs: list[Program], command: str) -> str:
        """Returns a script that runs command in the cache, or reports a miss and what the target is and has."""
        tries = []
        for platform, unames in UNAMES.items():
            if all(platform in program.builds for program in programs):
                builds = [program.builds[platform] for program in programs]
                checks = " && ".join(
                    f"ready {join((build.name, build.cksum, build.sha256, unames[0], unames[-1]))}" for build in builds
                )
                tries.append(f"{{ {checks} && program={quote('./' + builds[0].name)}; }}")
        steps = (
            _OWNED,
            _READY,
            'export ENSURE_WORK_DIR="${PWD}";',
            f'start() {{ own_dir "${{1}}" && {{ {" || ".join(tries) or "false"}; }} && {command}; }};',
            self._each_directory("start {}"),
            'cat >/dev/null; printf "\\nensure-miss %s\\n" "$(uname -sm)";',
            "if command -v gzip >/dev/null; then echo ensure-gzip; fi",
        )
        return " ".join(steps)

    def _install(self, build: Build, *, has_gzip: bool) -> None:
        gzipped = build.read_gzipped() if has_gzip else None
        fallback = "".join(f"put_once {parent};" for parent in ('"${TMPDIR:-/var/tmp}"', "/tmp", '"${HOME}"'))
        steps = (
            _CHECKS,
            _SWEEP,
            _PUT,
            "unpack() { gzip -dc; };" if gzipped else "unpack() { cat; };",
            f"name={quote(build.name)} stem={quote(build.stem)} cksum={quote(build.cksum)} sha256={build.sha256};",
            self._each_directory("put {} kept"),
            "" if self._parent or self._dir else fallback,
            "cat >/dev/null; echo; echo ensure-nowhere",
        )
        reply = self._shell.run(" ".join(steps), gzipped or build.read())
        if once := reply.after("ensure-once "):
            self.scratch.append(once)
            if self._keep:
                self.warnings.append("no directory can hold the cache, so each task uploads it; set ensure_cache")
        self._dir = once or reply.after("ensure-kept ")
        if reply.after("ensure-nowhere") is not None:
            where = f"{self._parent}/ensure-modules-UID" if self._parent else "the home and temporary directories"
            raise AnsibleActionFail(
                f"{build.program} cannot be kept in {where}: it needs a directory that the task's user owns and can "
                "write, with mode 0700, on a file system that allows execution; set ensure_cache to another parent"
            )
        if self._dir is None:
            raise reply.failure(f"uploading {build.program}")

    def _each_directory(self, command: str) -> str:
        """Repeats a command for each place where the cache may be, best first."""
        if self._dir:
            return command.format(quote(self._dir)) + ";"
        if not self._keep:
            return ""
        if self._parent:
            return command.format(f"{_expand_home(self._parent)}/ensure-modules-$(id -u)") + ";"
        home = command.format('"${HOME}/.cache/ensure-modules"')
        shared = command.format('"${parent}/ensure-modules-$(id -u)"')
        return f'[ -O "${{HOME}}" ] && {home}; for parent in "${{TMPDIR:-/var/tmp}}" /tmp; do {shared}; done;'


def _expand_home(path: str) -> str:
    return '"${HOME}"' + quote(path[1:]) if path.startswith("~") else quote(path)
