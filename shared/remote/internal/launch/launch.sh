# Keeps programs in the target's cache, and starts them. The provider, the command line and the Ansible
# collection all send this script. docs/guides/ansible.md gives the layout and the checks.
#
# It first prints `ensure-platform PLATFORM UNAME`, and then obeys lines on standard input:
#
#   cache WHERE    default, off, a parent that starts with / or ~, or = and the directory itself
#   need BUILD...  the programs, each as NAME:CRC:SIZE; those of other platforms are passed over
#   run [ARG...]   starts the first of them on the rest of the input, or prints `ensure-miss UNPACKER`
#   find           prints `ensure-kept DIR`, or `ensure-miss UNPACKER`
#   put HOW BUILD  prints `ensure-send`, receives a program, and prints `ensure-kept DIR` or `ensure-once DIR`.
#                  HOW is `head` if its size is sent, or `cat` or `gzip` if it takes the rest of the input.
#   once           says that the directory given by `cache` is temporary, for `run` to remove
#   append NAME    adds the rest of the input to a private file in the cache
#
# Any other line ends it, as does printing `ensure-nowhere` or `ensure-failed`. It always reads its input to
# the end, or Ansible would call the host unreachable.
#
# Comment lines are dropped and the rest is joined into one line in single quotes, which any login shell
# must pass on. So end every command with a semicolon, and use no single quote and no backslash. Give every
# variable braces, as `sudo -i` lets its own shell expand a bare one.
#
# A warm start runs three programs, each as a simple command, which takes one fork, and with no locale to load.

say() { echo; echo "${*}"; };

give_up() { say "${1}"; cat >/dev/null; exit 1; };

# `enter` goes into a directory that only this user can open. From then on every path is relative, so
# that renaming a parent cannot swap what was checked for something else.
enter() {
    [ ! -h "${1}" ] && cd "${1}" 2>/dev/null && [ -O . ] &&
    case $(LC_ALL=C ls -ldn .) in drwx--[-S]---*) ;; *) false;; esac;
};

# `sound FILE BUILD` accepts a regular file of this user, if it can run and has the checksum of the build.
# cksum is several times as fast as sha256sum, but some builds of BusyBox lack it.
sound() {
    name=${2%%:*} sum=${2#*:};
    [ -f "${1}" ] && [ ! -h "${1}" ] && [ -O "${1}" ] && [ -x "${1}" ] &&
    case $(LC_ALL=C cksum 2>/dev/null <"${1}") in
    "${sum%:*} ${sum#*:}") ;;
    "") case $(sha256sum <"${1}") in "${name##*-} "*) ;; *) false;; esac;;
    *) false;;
    esac;
};

# `each` runs a function on each place where the cache may be, best first, until it succeeds.
each() {
    case ${cache} in
    off) false;;
    default)
        { [ -O "${HOME}" ] && "${1}" "${HOME}/.cache/ensure-modules"; } ||
        "${1}" "${TMPDIR:-/var/tmp}/ensure-modules-$(id -u)" ||
        "${1}" "/tmp/ensure-modules-$(id -u)";;
    =*) "${1}" "${cache#?}";;
    /*) "${1}" "${cache}/ensure-modules-$(id -u)";;
    *) "${1}" "${HOME}${cache#?}/ensure-modules-$(id -u)";;
    esac;
};

# `complete_in` enters a directory that has all the needed programs, and sets `program` to the first.
complete_in() {
    enter "${1}" || return;
    program=;
    for build in ${builds}; do
        case ${build} in
        *_"${platform}"-*) sound "${build%%:*}" "${build}" || return; program=${program:-./${name}};;
        esac;
    done;
    [ -n "${program}" ];
};

found() {
    each complete_in && return;
    if command -v gzip >/dev/null; then say ensure-miss gzip; else say ensure-miss cat; fi;
    false;
};

discard() { cd /; rm -rf "${once}"; once=; };

# A temporary directory that this shell knows of lasts only as long as the program that it starts there.
start() {
    echo;
    [ -n "${once}" ] || exec "${program}" "${@}";
    trap discard EXIT;
    "${program}" "${@}";
    exit;
};

# `prepare` makes the empty file `part` in a directory, unless programs cannot run from there.
prepare() {
    (umask 077; mkdir -p "${1}" 2>/dev/null);
    enter "${1}" && part=$(mktemp part.XXXXXXXX 2>/dev/null) || return;
    chmod 700 "${part}" && [ -x "${part}" ] || { rm -f "${part}"; false; };
};

prepare_once() {
    case ${cache} in off | default) ;; *) return 1;; esac;
    once=$(mktemp -d "${1}/ensure-once.XXXXXXXX" 2>/dev/null) && { prepare "${once}" || { discard; false; }; };
};

# The client sends nothing after a program until it is answered, so `head` cannot read too far. `cat` gathers
# its small writes: the page cache keeps a file in the pieces that it was written in, and every start reads them all.
receive() { case ${1} in head) head -c "${2##*:}" | cat;; gzip) gzip -dc;; *) cat;; esac; };

# `sweep` removes what killed uploads left.
sweep() { find . -type f -name "part.*" -mmin +1440 -exec rm -f {} + 2>/dev/null; };

# The rename is atomic, so any number of clients may do this at once.
put() {
    each prepare || prepare_once "${TMPDIR:-/var/tmp}" || prepare_once /tmp || prepare_once "${HOME}" ||
        give_up ensure-nowhere;
    name=${2%%:*};
    if [ -d "${name}" ]; then rm -rf "${name}"; fi;
    say ensure-send;
    receive "${@}" >"${part}" && sound "${part}" "${2}" && mv -f "${part}" "${name}" || {
        echo "${PWD}/${name} could not be written whole" >&2;
        rm -f "${part}";
        [ -z "${once}" ] || discard;
        give_up ensure-failed;
    };
    find . -type f -name "${name%-*}-*" -mmin +10 -exec rm -f {} + 2>/dev/null;
    sweep;
    cache==${PWD};
    if [ -n "${once}" ]; then say ensure-once "${PWD}"; else say ensure-kept "${PWD}"; fi;
};

append() { each enter && { sweep; (umask 077; cat >>"${1}"); } || give_up ensure-failed; };

export ENSURE_WORK_DIR="${PWD}";
cache=default builds= once= uname=$(LC_ALL=C uname -sm);
case ${uname} in
"Linux x86_64") platform=linux_amd64;;
"Linux aarch64" | "Linux arm64") platform=linux_arm64;;
"Darwin x86_64") platform=darwin_amd64;;
"Darwin arm64") platform=darwin_arm64;;
*) platform=unknown;;
esac;
say ensure-platform "${platform}" "${uname}";

while IFS= read -r line; do
    case ${line} in
    "cache "*) cache=${line#* };;
    "need "*) builds=${line#* };;
    run*) found && start ${line#run};;
    find) found && say ensure-kept "${PWD}";;
    "put "*) put ${line#* };;
    once) once=${cache#=};;
    "append "*) append "${line#* }";;
    *) cat >/dev/null;;
    esac;
done;
