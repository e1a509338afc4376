"""Runs ensure.core.tree."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "tree"
