"""Runs ensure.core.line."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "line"
