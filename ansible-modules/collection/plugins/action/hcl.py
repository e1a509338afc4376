"""Runs ensure.core.hcl."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "hcl"
    program = "ensure-module-full"
