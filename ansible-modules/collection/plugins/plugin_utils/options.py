"""The options that ensure.core.ssh has beyond those of Ansible's ssh. They are data, which no task has to parse."""

from __future__ import annotations

from typing import Any


def _option(name: str, description: str, *, from_environment: bool = True, **more: object) -> dict[str, Any]:
    environment = {"env": [{"name": name.upper()}]} if from_environment else {}
    return {name: {"description": description, "vars": [{"name": name}], **environment, **more}}


OPTIONS = {
    **_option(
        "ensure_engine",
        "Whether the engine serves the common modules. Without it, nothing is recorded.",
        type="bool",
        default=True,
    ),
    **_option(
        "ensure_warm_python",
        "Whether modules are forked from a Python that has already started.",
        type="bool",
        default=True,
    ),
    **_option(
        "ensure_record", "Whether what a play writes is recorded, for C(ensure drift).", type="bool", default=True
    ),
    **_option("ensure_record_exclude", "Glob patterns of paths that are not recorded.", type="list"),
    **_option(
        "ensure_on_conflict",
        "What a task does when it would break another manager's claim.",
        choices=["warn", "fail"],
        default="warn",
    ),
    **_option(
        "ensure_history",
        "Whose text the target's history keeps. V(public) is for files that anyone may read.",
        choices=["public", "all", "off"],
        default="public",
    ),
    **_option("ensure_state_file", "The state file on the target.", from_environment=False),
    **_option("ensure_lock_file", "The apply lock on the target.", from_environment=False),
    **_option("ensure_cache", "The directory that holds the cache on the target, or V(false).", type="raw"),
}
