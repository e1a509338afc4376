"""Runs ensure.core.block."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "block"
