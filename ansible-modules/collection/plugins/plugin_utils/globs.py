"""A tree's `exclude` patterns. They apply here so that an excluded file is never read or sent."""

from __future__ import annotations

import re
from collections.abc import Callable
from posixpath import normpath

from ansible.errors import AnsibleActionFail

_TOKEN = re.compile(r"\\.|\[[!^]?(?:\\.|[^]\\])+\]|(?:^|(?<=/))\*\*/|/\*\*$|^\*\*$|.", re.DOTALL)
_WILDCARDS = {"**/": "(?:.*/)?", "/**": "(?:/.*)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_INNER_BRACES = re.compile(r"((?:\\.|\[(?:\\.|[^]\\])+\]|[^\\])*?)\{((?:\\.|[^{}\\])*)\}(.*)", re.DOTALL)


def matcher(patterns: list[str]) -> Callable[[str], bool]:
    """Returns a test of a path that is relative to the tree."""
    compiled = [(_compile(normpath(pattern).lstrip("/")), "/" in pattern.removesuffix("/")) for pattern in patterns]

    def excluded(path: str) -> bool:
        name = path.rpartition("/")[2]
        return any(regexp.fullmatch(path if anchored else name) for regexp, anchored in compiled)

    return excluded


def _compile(pattern: str) -> re.Pattern[str]:
    choices = ("".join(map(_translate, _TOKEN.findall(choice))) for choice in _expand(pattern))
    try:
        return re.compile("|".join(choices), re.DOTALL)
    except re.error:
        raise AnsibleActionFail(f'option "exclude": "{pattern}" is not a glob pattern') from None


def _expand(pattern: str) -> list[str]:
    braces = _INNER_BRACES.fullmatch(pattern)
    if not braces:
        return [pattern]
    before, choices, after = braces.groups()
    return [each for choice in re.split(r"(?<!\\),", choices) for each in _expand(before + choice + after)]


def _translate(token: str) -> str:
    if token in _WILDCARDS:
        return _WILDCARDS[token]
    if len(token) > 2:
        negated = token[1] in "!^"
        members = re.findall(r"\\.|.", token[1 + negated : -1], re.DOTALL)
        return f"(?!/)[{'^' * negated}{''.join('-' if m == '-' else re.escape(m[-1]) for m in members)}]"
    return re.escape(token[-1])
