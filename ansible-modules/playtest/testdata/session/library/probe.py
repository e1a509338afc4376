#!/usr/bin/python
"""Reports what a module finds around it, and then spoils all that it can for the next one."""

import atexit
import json
import locale
import os
import platform
import resource
import signal
import sys
import tempfile
import time

from ansible.module_utils.basic import AnsibleModule

# These name the connection or the command, and differ between any two runs.
PARTICULAR = ("SSH_CLIENT", "SSH_CONNECTION", "SSH_TTY", "SUDO_COMMAND", "SUDO_TTY")


def has_terminal():
    try:
        os.close(os.open("/dev/tty", os.O_RDWR))
    except OSError:
        return False
    return True


def surroundings():
    with open("/proc/self/status") as status:
        signals = [line for line in status if line.startswith(("SigIgn", "SigBlk"))]
    return {
        "environment": {name: name in PARTICULAR or value for name, value in os.environ.items()},
        "directory": os.readlink("/proc/self/cwd"),
        "umask": os.umask(0o777),
        "ids": [os.getuid(), os.getgid(), os.getgroups()],
        "open_files": resource.getrlimit(resource.RLIMIT_NOFILE),
        "locale": locale.setlocale(locale.LC_ALL),
        "host": platform.node(),
        "zone": time.tzname,
        "terminal": [os.isatty(0), has_terminal()],
        "encodings": [sys.stdout.encoding, sys.stdout.errors, sys.stderr.errors, sys.getfilesystemencoding()],
        "search_path": [entry for entry in sys.path if "ansible" not in os.path.basename(entry)],
        "signals": signals,
        "spoiled": [hasattr(json, "spoiled"), hasattr(AnsibleModule, "spoiled")],
        "library": getattr(sys.modules.get("library"), "VERSION", None),
    }


def litter(folder):
    """Leaves work for the end of the interpreter."""
    global temporary
    # Python frees what sys holds in order. Whether it flushes a file in a module's globals is left to its collector.
    sys.unflushed = open(os.path.join(folder, "unflushed"), "w")  # noqa: SIM115
    sys.unflushed.write("text")
    temporary = tempfile.NamedTemporaryFile(dir=folder)  # noqa: SIM115
    atexit.register(os.mkdir, os.path.join(folder, "at exit"))


def main():
    module = AnsibleModule({"end": {}, "report": {}, "litter": {}}, supports_check_mode=True)
    if module.params["report"]:
        with open(f"/proc/{os.getppid()}/stat") as supervisor, open(module.params["report"], "w") as report:
            report.write(supervisor.read().rpartition(")")[2].split()[1])
    if module.params["end"] == "exit":
        print("not JSON")
        sys.exit(3)
    if module.params["end"] == "signal":
        os.kill(os.getpid(), signal.SIGKILL)
    if module.params["litter"]:
        litter(module.params["litter"])
    found = surroundings()
    json.spoiled = AnsibleModule.spoiled = True
    os.environ["SPOILED"] = "yes"
    os.chdir("/")
    locale.setlocale(locale.LC_ALL, "C")
    resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))
    module.exit_json(**found)


main()
