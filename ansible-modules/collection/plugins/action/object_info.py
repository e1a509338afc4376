"""Runs ensure.core.object_info."""

from __future__ import annotations

from typing import Any

from ..plugin_utils.action import EnsureAction


class ActionModule(EnsureAction):
    kind = "object_info"
    program = "ensure-module-full"

    def options(self) -> dict[str, Any]:
        """Renames `kind`, since that key tells the binary which module to run."""
        args = super().options()
        args["object_kind"] = args.pop("kind", None)
        return args
