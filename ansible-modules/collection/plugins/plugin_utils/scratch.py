"""Recognises the commands with which Ansible makes, opens and removes a task's temporary directory.

They are most of the commands of a `copy`, and the session does their work without starting a process. One is taken
only if the shell plugin, asked for that very work, gives the same text.
"""

from __future__ import annotations

import os
import string
from contextlib import suppress
from typing import Any

PAUSE = " && sleep 0'"
"""Ansible ends a quoted command so, for output that ssh might lose."""
_PLAIN = frozenset(string.ascii_letters + string.digits + "_./-")


def recognise(command: str, shell: Any) -> tuple[dict[str, object], bytes] | None:
    """Returns the request that stands for a command, and what the command would print."""
    words = command.split(" ")
    paths = [word for word in words if word.startswith("/") and "/ansible-tmp-" in word and _PLAIN.issuperset(word)]
    script = command.partition(" -c '")[2].removesuffix(PAUSE)
    if not paths:
        return None
    parent, name = os.path.split(paths[0])
    with suppress(AttributeError, TypeError):
        if script == shell.remove(paths[0], recurse=True):
            return {"action": "remove", "paths": paths}, b""
        for symbols, mode in (("u+x", 0o100), ("u+rwx", 0o700)):
            if script == shell.chmod(paths, symbols):
                return {"action": "permit", "paths": paths, "mode": mode}, b""
        if name and script == shell.mkdtemp(basefile=name, system=False, tmpdir=parent):
            return {"action": "make", "paths": paths[:1], "mode": 0o700}, f"{name}={paths[0]}\n".encode()
    return None
