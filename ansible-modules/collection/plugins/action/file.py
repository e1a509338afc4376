"""Runs ensure.core.file."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "file"
