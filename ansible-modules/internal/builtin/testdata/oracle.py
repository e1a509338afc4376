"""Runs Ansible's own modules for the tests. It reads one JSON request a line, and prints the module's answer.

Each runs in a fork of this process, as starting Python anew would take ten times as long.
"""

import importlib
import json
import os
import sys
import tempfile

from ansible.module_utils import basic
from ansible.release import __version__

answers = os.fdopen(os.dup(1), "w")
print(json.dumps(__version__), file=answers, flush=True)
for line in sys.stdin:
    request = json.loads(line)
    module = importlib.import_module("ansible.modules." + request["module"])
    with tempfile.TemporaryFile() as output:
        if os.fork() == 0:
            os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
            os.dup2(output.fileno(), 1)
            os.chdir(request["dir"])
            os.umask(request["umask"])
            basic._ANSIBLE_ARGS = json.dumps({"ANSIBLE_MODULE_ARGS": request["args"]}).encode()
            basic._ANSIBLE_PROFILE = "legacy"
            basic.AnsibleModule.log = lambda *_, **__: None  # keeps the tests out of the machine's syslog
            try:
                module.main()
            except SystemExit:
                pass
            except Exception as error:
                print(json.dumps({"failed": True, "crashed": repr(error)}))
            sys.stdout.flush()
            os._exit(0)
        os.wait()
        output.seek(0)
        print(output.read().decode().strip().replace("\n", " "), file=answers, flush=True)
