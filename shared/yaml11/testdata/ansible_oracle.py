"""Load each YAML text of the JSON list on stdin as Ansible loads a vars file.

Prints a JSON list that has, for each text, "error", or the Python type of its
entry "k" followed by the whole value as JSON.
"""

import datetime
import json
import sys
from typing import Any

from ansible.parsing.dataloader import DataLoader

KINDS: list[tuple[type | tuple[type, ...], str]] = [
    (bool, "bool"),
    (int, "int"),
    (float, "float"),
    (datetime.date, "timestamp"),
    ((str, bytes), "string"),
    ((list, set), "sequence"),
    (dict, "mapping"),
]


def name(key: Any) -> Any:
    return json.dumps(key) if isinstance(key, float) else plain(key)


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {name(key): plain(item) for key, item in value.items()}
    if isinstance(value, (list, tuple, set)):
        return [plain(item) for item in value]
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode()
    return value


def describe(loader: Any, text: str) -> str:
    try:
        value = loader.load(text)
    except Exception:  # any failure stops a playbook
        return "error"
    entry = value.get("k") if isinstance(value, dict) else None
    kind = next((kind for types, kind in KINDS if isinstance(entry, types)), "null")
    try:
        dumped = json.dumps(plain(value), separators=(",", ":"), ensure_ascii=False, allow_nan=False)
    except ValueError:
        dumped = "non-finite"
    return f"{kind} {dumped}"


def main() -> None:
    loader = DataLoader()
    json.dump([describe(loader, text) for text in json.load(sys.stdin)], sys.stdout)


if __name__ == "__main__":
    main()
