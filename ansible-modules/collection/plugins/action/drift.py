"""Runs ensure.core.drift."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleActionFail

from ..plugin_utils.kinds import KindsAction


class ActionModule(KindsAction):
    """Only the target knows which plugins its claims need, so it is asked again with those that it lacked."""

    kind = "drift"
    _lacked: frozenset[str] = frozenset()

    def kinds(self, args: dict[str, Any], task_vars: dict[str, Any]) -> frozenset[str]:
        if self._task.async_val:  # a job cannot be asked again
            return frozenset(self.folders(task_vars).kinds)
        return self._lacked

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        self._lacked = frozenset()
        result = super().run(tmp, task_vars)
        unchecked = frozenset(str(e["kind"]) for e in result.get("entries", []) if e["status"] == "unchecked")
        try:
            self._lacked = unchecked and unchecked & self.folders(task_vars or {}).kinds
            return super().run(tmp, task_vars) if self._lacked else result
        except (AnsibleActionFail, OSError) as error:
            return {**result, "warnings": [*result.get("warnings", []), f"the plugins were not delivered: {error}"]}
