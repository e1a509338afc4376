"""Runs ensure.core.manifest."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "manifest"
    program = "ensure-module-full"
