"""Runs ensure.core.drift."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "drift"
