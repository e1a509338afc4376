"""Takes a command through sudo, up to the line that Ansible has it print before it starts."""

from __future__ import annotations

import re
import time
from typing import Any

from ansible.errors import AnsibleConnectionFailure, AnsibleError

from .request import NotDone, Request


def await_start(request: Request, become: Any, seconds: float) -> None:
    """Answers the password prompt, once. Until the command has started, sudo would take any input for a password."""
    deadline = time.monotonic() + seconds
    prompt = become.prompt.encode() if become.expect_prompt() else None
    answered = False
    while request.result is None:
        if not request.receive(max(deadline - time.monotonic(), 0)):
            raise AnsibleConnectionFailure(f"sudo neither started the command nor refused it within {seconds}s")
        if _start_line(request, become):
            return
        for output in (request.stdout, request.stderr):
            asked = prompt is not None and prompt in output
            if answered and (asked or become.check_incorrect_password(bytes(output))):
                # A second try by the stock plugin would count towards locking the account.
                raise AnsibleError(f"Incorrect {become.name} password")
            if prompt and asked:
                output[:] = output.replace(prompt, b"")
                request.send_data(str(become.get_option("become_pass")).encode(errors="surrogateescape") + b"\n")
                answered = True


def never_prompts(command: str, become: Any) -> bool:
    """Whether the input can follow the command at once, which saves a round trip."""
    return not become.expect_prompt() and " -n " in command.partition(become.success)[0]


def remove_start_line(request: Request, become: Any) -> None:
    found = _start_line(request, become)
    if not found:
        raise NotDone("sudo did not start the command")
    del request.stdout[found.start() : found.end()]


def _start_line(request: Request, become: Any) -> re.Match[bytes] | None:
    start = request.stdout.find(become.success.encode())
    return None if start < 0 else re.compile(rb".*\n").match(request.stdout, start)
