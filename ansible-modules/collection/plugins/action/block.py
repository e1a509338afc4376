"""Runs ensure.core.block."""

from ..plugin_utils.kinds import KindsAction


class ActionModule(KindsAction):
    kind = "block"
