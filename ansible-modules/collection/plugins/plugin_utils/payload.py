"""Puts off building a module's payload, which costs more than the engine's work, until Python turns out to need it.

Ansible is given stand_in.txt to build instead. That is a module of its JSONARGS kind, so Ansible still chooses the
interpreter and encodes the arguments. The engine reads those; whatever else runs it only asks for the real payload.
"""

from __future__ import annotations

import os

from ansible import constants, modules

from .private import Recipe

_STAND_IN = os.path.join(os.path.dirname(__file__), "stand_in.txt")
# A module that is listed here, and that the engine lacks, only costs one more command in each session.
_SERVED = ("file", "copy", "lineinfile", "blockinfile", "replace", "stat", "slurp", "command")
# The settings that make a payload do more than run its module.
_EXTRAS = ("PYTHON_MODULE_RLIMIT_NOFILE", *(f"_ANSIBALLZ_{tool}_CONFIG" for tool in ("COVERAGE", "DEBUGPY", "PYDEVD")))


class StandIn:
    """What is sent in place of one payload."""

    def __init__(self, module: str, recipe: Recipe) -> None:
        self.module = module
        self.built, self.data = recipe.build(_STAND_IN)
        self._recipe = recipe
        self._decline = f"ensure-declined-{os.urandom(8).hex()}"

    def request(self, action: str) -> bytes:
        """Returns what the engine is sent. The command is then the same for every module, and can be started early."""
        fields = f"# ensure-module {self.module}\n# ensure-action {action}\n# ensure-decline {self._decline}\n"
        return self.data + f'{fields}print("\\n{self._decline}")\n'.encode()

    def is_declined(self, stdout: bytes) -> bool:
        """Whether the real payload is asked for. Nothing has then been changed."""
        return self._decline.encode() in stdout.splitlines()

    def real_payload(self) -> bytes:
        return self._recipe.build(self._recipe.path)[1]


def served_module(recipe: Recipe) -> str | None:
    """Returns the name of one of Ansible's own modules, if a stand-in would say all that its payload does."""
    folder, name = os.path.split(recipe.path.removesuffix(".py"))
    if name not in _SERVED or folder != os.path.dirname(modules.__file__):
        return None
    if "syslog.LOG_" in str(recipe.arguments):  # in a JSONARGS module, Ansible puts its own facility there
        return None
    config = constants.config
    extras = [name for name in _EXTRAS if name in config.get_configuration_definitions()]
    return None if any(config.get_config_value(extra, variables=recipe.variables) for extra in extras) else name
