"""Runs ensure.core.mode."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "mode"
