"""Runs ansible-inventory once for each JSON request on stdin, paying for its start-up only once.

Each run is a forked child, so that none sees what another loaded.
"""

import gc
import importlib
import json
import os
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any


def warm_up() -> Any:
    """Load the plugins that every run needs, and return the command's entry point."""
    command = importlib.import_module("ansible.cli.inventory")
    importlib.import_module("ansible.plugins.loader").init_plugin_loader()
    loader = importlib.import_module("ansible.parsing.dataloader").DataLoader()
    with tempfile.TemporaryDirectory() as scratch:
        source = Path(scratch, "hosts")
        source.write_text("[g]\nh v=1\n")
        Path(scratch, "group_vars").mkdir()
        Path(scratch, "group_vars", "g.yml").write_text("w: 1\n")
        inventory = importlib.import_module("ansible.inventory.manager").InventoryManager(loader, [str(source)])
        variables = importlib.import_module("ansible.vars.manager").VariableManager(loader, inventory)
        for host in inventory.get_hosts():
            variables.get_vars(host=host, stage="all")
    gc.disable()
    warnings.filterwarnings("ignore", "AnsibleCollectionFinder")
    return command.main


def run(entry: Any, request: dict[str, Any]) -> dict[str, Any]:
    """Run one command line in its directory, and return what it printed."""
    with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
        pid = os.fork()
        if pid == 0:
            code = 0
            try:
                os.chdir(request["dir"])
                os.dup2(out.fileno(), 1)
                os.dup2(err.fileno(), 2)
                entry(["ansible-inventory", *request["args"]])
            except SystemExit as stop:
                code = stop.code if isinstance(stop.code, int) else 0
            finally:
                sys.stdout.flush()
                sys.stderr.flush()
                os._exit(code)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        out.seek(0)
        err.seek(0)
        return {"code": status, "stdout": out.read().decode(), "stderr": err.read().decode(errors="replace")}


if __name__ == "__main__":
    requests = json.load(sys.stdin)
    main = warm_up()
    json.dump([run(main, request) for request in requests], sys.stdout)
