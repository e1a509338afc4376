"""The connection ensure.core.ssh. plugin_utils/connection.py does the work."""

from __future__ import annotations

from ansible import constants

from ..plugin_utils.connection import ALL_OPTIONS, SessionConnection

DOCUMENTATION = """
name: ssh
short_description: Run unmodified playbooks over one session for each host
description:
  - Takes every option of P(ansible.builtin.ssh#connection), and gives the same results.
  - The engine serves the common modules and records what they write. Other modules get a warm Python.
author: The ensure maintainers
extends_documentation_fragment: [ensure.core.connection]
"""

constants.config.initialize_plugin_configuration_definitions("connection", __name__, ALL_OPTIONS)


class Connection(SessionConnection):
    pass
