"""Runs ensure.core.dir."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "dir"
