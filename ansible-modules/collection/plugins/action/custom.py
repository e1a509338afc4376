"""Runs ensure.core.custom."""

from __future__ import annotations

from typing import Any

from ansible.errors import AnsibleActionFail

from ..plugin_utils.kinds import KindsAction
from ..plugin_utils.registry import BUILT_IN


class ActionModule(KindsAction):
    kind = "custom"

    def options(self) -> dict[str, Any]:
        args = super().options()
        name = args.pop("kind", None)
        if not name or not isinstance(name, str):
            raise AnsibleActionFail('option "kind": is required: the name of a plugin, such as ini')
        if name in BUILT_IN:
            raise AnsibleActionFail(f'option "kind": "{name}" is built in; use ensure.core.{name}')
        return {**args, "custom_kind": name}

    def kinds(self, args: dict[str, Any], task_vars: dict[str, Any]) -> list[str]:
        return [str(args["custom_kind"])]
