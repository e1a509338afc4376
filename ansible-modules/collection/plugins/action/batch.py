"""Runs ensure.core.batch."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "batch"
