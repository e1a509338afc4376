"""The run that a fork belongs to, and its place there."""

from __future__ import annotations

import os

from ansible import constants

forks = 0
"""How many forks the main process had made with this one, or 0 if they are not counted."""


def count_fork() -> None:
    global forks
    forks += 1


def run_id() -> str:
    """Makes a host's history take all the tasks for one run. Every fork shares Ansible's randomly named folder."""
    return os.environ.get("ENSURE_RUN_ID") or os.path.basename(constants.DEFAULT_LOCAL_TMP)
