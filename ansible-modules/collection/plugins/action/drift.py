"""Runs ensure.core.drift."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleActionFail
from ansible.utils.display import Display

from ..plugin_utils.kinds import KindsAction
from ..plugin_utils.registry import BUILT_IN


class ActionModule(KindsAction):
    """Only the target knows which plugins its claims need, so it is asked again with those that it lacked."""

    kind = "drift"
    _lacked: frozenset[str] = frozenset()

    def kinds(self, args: dict[str, Any], task_vars: dict[str, Any]) -> frozenset[str]:
        if self._task.async_val:  # a job cannot be asked again
            return frozenset(self.folders(task_vars).kinds)
        return self._lacked

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        result = self._check(tmp, task_vars)
        # Ansible prints the diff only of a task that has changed something.
        for diff in result.get("diff", []):
            Display().display(str(diff["prepared"]))
        return result

    def _check(self, tmp: None, task_vars: dict[str, Any] | None) -> dict[str, Any]:
        self._lacked = frozenset()
        result = super().run(tmp, task_vars)
        unchecked = {str(entry["kind"]) for entry in result.get("entries", []) if entry["status"] == "unchecked"}
        needed = unchecked - set(BUILT_IN)
        if not needed:
            return result
        try:
            folders = self.folders(task_vars or {})
            warnings = [f"{kind} was not delivered: {folders.why_missing(kind)}" for kind in needed - folders.kinds]
            self._lacked = frozenset(needed & folders.kinds)
            if self._lacked:
                result = super().run(tmp, task_vars)
        except (AnsibleActionFail, OSError) as error:
            warnings = [f"the plugins were not delivered: {error}"]
        return {**result, "warnings": [*result.get("warnings", []), *sorted(warnings)]}
