# Starts `ensure-module serve` from the cache that the Ansible collection uses, and fills the cache first
# if need be. docs/guides/ansible.md gives the layout and the checks.
#
# Comment lines are dropped and the rest is joined into one line in single quotes, which the login shell
# reads. So end every command with a semicolon, and use no single quote and no backslash.

# `enter` goes into a directory that only this user can open. From then on every path is relative, so
# that renaming a parent cannot swap what was checked for something else.
enter() {
    [ ! -h "$1" ] && cd "$1" 2>/dev/null && [ -O . ] &&
    case $(ls -ldn .) in drwx--[-S]---*) ;; *) false;; esac;
};

# `sound` accepts a regular file of this user, if it can run and has the checksum.
sound() { [ -f "$1" ] && [ ! -h "$1" ] && [ -O "$1" ] && [ -x "$1" ] && [ "$(cksum <"$1")" = "$crc $size" ]; };

say() { echo; echo "$*"; };

start() { enter "$1" && sound "$name" && exec "./$name" serve; };

# `put` receives the program into a directory, unless programs cannot run from there. The client sends
# nothing after the program until the server greets it, so `head` cannot read too far.
put() {
    (umask 077; mkdir -p "$1" 2>/dev/null);
    enter "$1" && part=$(mktemp part.XXXXXXXX 2>/dev/null) || return;
    chmod 700 "$part" && [ -x "$part" ] || { rm -f "$part"; return 1; };
    if [ -d "$name" ]; then rm -rf "$name"; fi;
    say ensure-send;
    head -c "$size" >"$part" && sound "$part" && mv -f "$part" "$name" ||
        { rm -f "$part"; echo "$PWD/$name could not be written whole" >&2; exit 1; };
    find . -type f -name "$stem*" -mmin +10 -exec rm -f {} + 2>/dev/null;
    find . -type f -name "part.*" -mmin +1440 -exec rm -f {} + 2>/dev/null;
    true;
};

keep() { put "$1" && exec "./$name" serve; };

discard() { cd /; rm -rf "$dir"; };

# `once` runs the program from a directory that lasts only as long as it does.
once() {
    dir=$(mktemp -d "$1/ensure-once.XXXXXXXX" 2>/dev/null) || return;
    trap discard EXIT;
    put "$dir" && { "./$name" serve; exit; };
    discard;
};

# `each` runs a function on each place where the cache may be, best first.
each() {
    case $cache in
    off) ;;
    default)
        [ -O "$HOME" ] && "$1" "$HOME/.cache/ensure-modules";
        "$1" "${TMPDIR:-/var/tmp}/ensure-modules-$(id -u)";
        "$1" "/tmp/ensure-modules-$(id -u)";;
    /*) "$1" "$cache/ensure-modules-$(id -u)";;
    *) "$1" "$HOME${cache#?}/ensure-modules-$(id -u)";;
    esac;
};

export ENSURE_WORK_DIR="$PWD";
say "ensure-platform $(uname -sm)";
read -r name stem crc size && IFS= read -r cache || exit 1;
command -v cksum >/dev/null || { echo "cksum is not installed" >&2; exit 1; };
each start;
each keep;
case $cache in off | default) once "${TMPDIR:-/var/tmp}"; once /tmp; once "$HOME";; esac;
say ensure-nowhere;
exit 1;
