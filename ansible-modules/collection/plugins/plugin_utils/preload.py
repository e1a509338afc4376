"""Is imported by Ansible's main process, to load once what the fork of every task would load anew."""

from __future__ import annotations

import os
from contextlib import suppress

from ansible.errors import AnsibleError
from ansible.plugins.loader import connection_loader

from . import private
from .cache import launcher
from .programs import Program
from .run import count_fork

connection_loader.get("ensure.core.ssh", class_only=True)
os.register_at_fork(before=count_fork)
private.share_ssh_parser()

with suppress(AnsibleError, OSError):  # the task that needs them will say so
    launcher()
    Program.bundled("ensure-module")

with suppress(ImportError):  # before ansible-core 2.19
    from ansible.module_utils.common.json import Direction, get_module_encoder

    for direction in Direction:
        get_module_encoder("legacy", direction)
