"""Runs ensure.core.batch."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.kinds import KindsAction
from ..plugin_utils.registry import BUILT_IN


class ActionModule(KindsAction):
    kind = "batch"

    def kinds(self, args: dict[str, Any], task_vars: dict[str, Any]) -> list[str]:
        """Leaves a misspelt kind to the binary, which reports it with its place in the list."""
        resources = args.get("resources")
        if not isinstance(resources, list):
            return []
        named = {str(item.get("kind")) for item in resources if isinstance(item, dict)} - set(BUILT_IN)
        return list(named and named & self.folders(task_vars).kinds)
