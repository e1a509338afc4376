"""Writes each task's outcome as a line of JSON, with the SSH commands that it took."""

import json
import os
from pathlib import Path

from ansible.plugins.callback import CallbackBase


def commands():
    log = os.environ.get("RECORD_SSHD_LOG")
    return Path(log).read_text().count("Starting session: ") if log else 0


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "aggregate"
    CALLBACK_NAME = "record"

    def v2_playbook_on_task_start(self, task, is_conditional):
        self.name, self.before = task.get_name(), commands()

    def record(self, status, outcome):
        result = dict(outcome.result if hasattr(outcome, "result") else outcome._result)
        status = status or ("changed" if result.get("changed") else "ok")
        line = {"name": self.name, "status": status, "commands": commands() - self.before, "result": result}
        with open(os.environ["RECORD_FILE"], "a") as file:
            print(json.dumps(line, default=str), file=file)

    def v2_runner_on_ok(self, result):
        self.record(None, result)

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self.record("failed", result)

    def v2_runner_on_skipped(self, result):
        self.record("skipped", result)

    def v2_runner_on_unreachable(self, result):
        self.record("unreachable", result)
