"""Names the run, so that each host's history takes all of its tasks for one."""

from __future__ import annotations

import os

from ansible import constants


def run_id() -> str:
    """Ansible's scratch folder has a random name, and all the forks of one command share it."""
    return os.environ.get("ENSURE_RUN_ID") or os.path.basename(constants.DEFAULT_LOCAL_TMP)
