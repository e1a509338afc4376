"""Runs ensure.core.line."""

from ..plugin_utils.kinds import KindsAction


class ActionModule(KindsAction):
    kind = "line"
