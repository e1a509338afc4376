"""The connection ensure.core.ssh. plugin_utils/connection.py does the work."""

from __future__ import annotations

import importlib
import os
import sys
import types

from ansible import constants
from ansible.module_utils.common.yaml import yaml_load

DOCUMENTATION = """
name: ssh
short_description: Run unmodified playbooks over one session for each host
description:
  - Takes every option of P(ansible.builtin.ssh#connection), and gives the same results.
  - The engine serves the common modules and records what they write. Other modules get a warm Python.
author: The ensure maintainers
options:
  ensure_engine:
    description: Whether the engine serves the common modules. Without it, nothing is recorded.
    type: bool
    default: true
    vars: [name: ensure_engine]
    env: [name: ENSURE_ENGINE]
  ensure_warm_python:
    description: Whether modules are forked from a Python that has already started.
    type: bool
    default: true
    vars: [name: ensure_warm_python]
    env: [name: ENSURE_WARM_PYTHON]
  ensure_record:
    description: Whether what a play writes is recorded, for C(ensure drift).
    type: bool
    default: true
    vars: [name: ensure_record]
    env: [name: ENSURE_RECORD]
  ensure_record_exclude:
    description: Glob patterns of paths that are not recorded.
    type: list
    vars: [name: ensure_record_exclude]
    env: [name: ENSURE_RECORD_EXCLUDE]
  ensure_on_conflict:
    description: What a task does when it would break another manager's claim.
    choices: [warn, fail]
    default: warn
    vars: [name: ensure_on_conflict]
    env: [name: ENSURE_ON_CONFLICT]
  ensure_history:
    description: Whose text the target's history keeps. V(public) is for files that anyone may read.
    choices: [public, all, "off"]
    default: public
    vars: [name: ensure_history]
    env: [name: ENSURE_HISTORY]
  ensure_state_file:
    description: The state file on the target.
    vars: [name: ensure_state_file]
  ensure_lock_file:
    description: The apply lock on the target.
    vars: [name: ensure_lock_file]
  ensure_cache:
    description: The directory that holds the cache on the target, or V(false).
    type: raw
    vars: [name: ensure_cache]
    env: [name: ENSURE_CACHE]
"""


def _load(name: str) -> types.ModuleType:
    """Imports from plugin_utils under a name outside the collection, so that Python keeps the bytecode.

    Ansible loads a connection anew in each task's fork, and compiles a collection's code every time.
    """
    package = sys.modules.setdefault("ensure_core_utils", types.ModuleType("ensure_core_utils"))
    package.__path__ = [os.path.join(os.path.dirname(os.path.dirname(__file__)), "plugin_utils")]
    return importlib.import_module(f"ensure_core_utils.{name}")


_connection = _load("connection")

# The options are those of whichever ansible-core is running, and then ours.
constants.config.initialize_plugin_configuration_definitions(
    "connection", __name__, {**_connection.STOCK_OPTIONS, **yaml_load(DOCUMENTATION)["options"]}
)


class Connection(_connection.SessionConnection):  # type: ignore[name-defined]
    pass
