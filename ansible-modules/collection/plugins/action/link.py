"""Runs ensure.core.link."""

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "link"
