"""Runs ensure.core.custom."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "custom"
    program = "ensure-module-full"
