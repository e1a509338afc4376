"""Usage: skips.py EVENTS

Counts the skipped tests in the output of `go test -json`, and fails on one that CI does not expect.
"""

import json
import os
import sys


def expected_reasons() -> list[str]:
    """Root with the corpus can run every test."""
    reasons = []
    if not os.environ.get("ENSURE_CORPUS"):
        reasons.append("ENSURE_CORPUS")
    if os.geteuid() != 0:
        reasons.append("needs root")
    return reasons


def skipped_tests(path: str) -> dict[str, str]:
    """Returns what each skipped test printed."""
    printed: dict[str, str] = {}
    skipped = {}
    with open(path, encoding="utf-8") as events:
        for event in map(json.loads, events):
            if "Test" not in event:
                continue
            name = f"{event['Package']} {event['Test']}"
            printed[name] = printed.get(name, "") + event.get("Output", "")
            if event["Action"] == "skip":
                skipped[name] = printed[name]
    return skipped


def main() -> int:
    skipped, reasons = skipped_tests(sys.argv[1]), expected_reasons()
    unexpected = {name: output for name, output in skipped.items() if not any(reason in output for reason in reasons)}
    for name, output in unexpected.items():
        print(f"CI must not skip {name}:\n{output}")
    print(f"{len(skipped)} tests were skipped, {len(unexpected)} of them unexpectedly.")
    return 1 if unexpected else 0


if __name__ == "__main__":
    sys.exit(main())
