"""Runs ensure.core.template."""

from __future__ import annotations

import base64
from pathlib import Path
from typing import Any

from ansible.errors import AnsibleActionFail

from ..plugin_utils.kinds import KindsAction

_RENDERING = (
    "block_start_string",
    "block_end_string",
    "variable_start_string",
    "variable_end_string",
    "comment_start_string",
    "comment_end_string",
    "trim_blocks",
    "lstrip_blocks",
    "newline_sequence",
    "output_encoding",
)


class _Rendered:
    """Stands in for the plugin loader and for `copy`, to which the builtin hands what it has rendered."""

    def __init__(self) -> None:
        self.action_loader = self
        self._args: dict[str, Any] = {}
        self.options: dict[str, Any] = {}

    def get(self, _name: str, task: Any, **_: Any) -> _Rendered:
        self._args = task.args
        return self

    def run(self, **_: Any) -> dict[str, Any]:
        self.options = {"content_base64": base64.b64encode(Path(self._args["src"]).read_bytes()).decode()}
        if "mode" in self._args:
            self.options["mode"] = self._args["mode"]
        return {}


class ActionModule(KindsAction):
    """A file whose content ansible.builtin.template renders, so that the search path and variables are its own."""

    kind = "file"
    _task_vars: dict[str, Any]

    def run(self, tmp: None = None, task_vars: dict[str, Any] | None = None) -> dict[str, Any]:
        self._task_vars = task_vars or {}
        return super().run(tmp, task_vars)

    def options(self) -> dict[str, Any]:
        args = {name: value for name, value in super().options().items() if value is not None}
        for name in ("content", "content_base64", "remote_src"):
            if name in args:
                raise AnsibleActionFail(f'option "{name}": is unknown to ensure.core.template; use ensure.core.file')
        rendering = {name: args.pop(name) for name in _RENDERING if name in args}
        sources = [args.pop(name) for name in ("source", "src") if name in args]
        path = args.get("path", args.get("dest"))
        if path is None or args.get("state", "present") != "present":
            return args
        if len(sources) != 1:
            raise AnsibleActionFail('option "source": is required once: the template, on the controller')
        if args.get("mode") == "preserve":
            rendering["mode"] = "preserve"
        return {**args, **self._render({**rendering, "src": sources[0], "dest": path})}

    def _render(self, args: dict[str, Any]) -> dict[str, Any]:
        task, rendered = self._task.copy(), _Rendered()
        task.args, task.async_val = args, 0
        builtin = self._shared_loader_obj.action_loader.get(
            "ansible.builtin.template",
            task=task,
            connection=self._connection,
            play_context=self._play_context,
            loader=self._loader,
            templar=self._templar,
            shared_loader_obj=self._shared_loader_obj,
        )
        builtin._shared_loader_obj = rendered
        result = builtin.run(task_vars=self._task_vars)
        if not rendered.options:
            raise AnsibleActionFail(result.get("msg", "this ansible-core renders templates in an unknown way"))
        return rendered.options
