"""Runs a script in a fork as a new Python would run it, from start to end."""

from __future__ import annotations

import atexit
import builtins
import contextlib
import gc
import io
import os
import sys
import threading
import types
from collections.abc import Callable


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


def run(script: bytes, path: str, imported: Callable[[list[str]], None]) -> None:
    """Does what `python PATH` does, or `python` with the script on standard input, and tells what it imported."""
    reopen("stdin", 0, "rb")
    reopen("stdout", 1, "wb")
    reopen("stderr", 2, "wb")
    sys.argv = [path]
    sys.path.insert(0, path and os.path.dirname(os.path.realpath(path)))
    main = types.ModuleType("__main__")
    vars(main).update(__file__=path or "<stdin>", __cached__=None, __builtins__=builtins)
    sys.modules["__main__"] = main
    inherited = set(sys.modules) - {"__main__"}
    code: object = 0
    try:
        exec(compile(script, path or "<stdin>", "exec", dont_inherit=True), vars(main))
    except SystemExit as end:
        code = end.code or 0
    except Exception as error:
        without_ours = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(without_ours), without_ours)
        code = 1
    del main
    imported([name for name in list(sys.modules) if name not in inherited])
    if isinstance(code, int):
        leave_quickly(code, inherited)
    sys.exit(code)  # type: ignore[arg-type]


def leave_quickly(code: int, inherited: set[str]) -> None:
    """Ends as Python would, but frees only the task's own objects: the inherited ones cost more than most modules.

    It returns, with nothing done, if the task has threads or has loaded compiled code, which may need the full ending.
    """
    own = [module for name, module in list(sys.modules.items()) if name not in inherited and module is not None]
    spaces = [module.__dict__ for module in own if type(module) is types.ModuleType]
    if threading.active_count() > 1 or any(str(space.get("__file__")).endswith(".so") for space in spaces):
        return
    atexit._run_exitfuncs()
    for found in gc.get_objects():  # all that the server made is frozen, and so not among them
        if issubclass(type(found), (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)):
            with contextlib.suppress(OSError, ValueError):
                found.flush()
    del own, spaces, found
    for name in set(sys.modules) - inherited:
        del sys.modules[name]
    gc.collect()
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(AttributeError, OSError, ValueError):
            stream.flush()
    os._exit(code & 0xFF)
