"""The conversation with the module binary: a request, and the source bytes that it turns out to need."""

from __future__ import annotations

import base64
import datetime
import itertools
import json
from collections.abc import Mapping, Set
from typing import Any

from .cache import Cache
from .programs import Program
from .sources import CHUNK, Sources

_MISSING = "_ensure_missing"
# From this size, a transfer of its own takes fewer commands than pieces do.
_LARGE = 4 * CHUNK


class Exchange:
    """One task's calls of the first of programs. The others are its helpers."""

    def __init__(self, cache: Cache, programs: list[Program], sources: Sources) -> None:
        self._cache = cache
        self._programs = programs
        self._sources = sources
        self._transferred: dict[str, str] = {}

    def run(self, args: dict[str, Any], delivery: dict[str, Any]) -> dict[str, Any]:
        """Sends the small sources; then also what the module asks for; and if that was not enough, all."""
        sent = self._sources.small()
        result = self._call(args, delivery, sent)
        changed = result["changed"]
        if _MISSING in result:
            result = self._call(args, delivery, sent + result[_MISSING])
            changed |= result["changed"]
        if _MISSING in result:
            result = self._call(args, delivery, list(self._sources.sizes))
        return {**result, "changed": changed or result["changed"]}

    def start(self, args: dict[str, Any], delivery: dict[str, Any], job: dict[str, Any]) -> dict[str, Any]:
        """Starts an async job. It cannot ask for more later, so it gets every source, and cleans up itself."""
        delivery = {**delivery, "job": {**job, "scratch": self._cache.scratch}}
        result = self._call(args, delivery, list(self._sources.sizes))
        if result.get("started"):
            self._cache.scratch.clear()
        return result

    def _call(self, args: dict[str, Any], delivery: dict[str, Any], digests: list[str]) -> dict[str, Any]:
        if self._sources.used and self._cache.is_on_controller and "job" not in delivery:
            delivery = {**delivery, "upload": {"listings": self._sources.listings, "paths": self._sources.paths}}
        elif self._sources.used:
            if "job" not in delivery:  # a job cleans up only in the cache
                self._transfer_large(digests)
            delivery = {**delivery, "upload": self._upload(digests)}
        reply = self._cache.run(
            self._programs, lambda: json.dumps({**args, "_ensure": delivery}, default=_plain).encode()
        )
        try:
            result: dict[str, Any] = json.loads("{" + (reply.after("{") or ""))
        except ValueError:
            result = {}
        if "changed" not in result:
            raise reply.failure(self._programs[0].name)
        return result

    def _transfer_large(self, digests: list[str]) -> None:
        for digest in digests:
            if self._sources.sizes[digest] >= _LARGE and digest not in self._transferred:
                path = self._cache.transfer(self._sources.paths[digest])
                if path is None:
                    return
                self._transferred[digest] = path

    def _upload(self, digests: list[str]) -> dict[str, Any]:
        digests = [digest for digest in digests if digest not in self._transferred]
        sizes = [self._sources.sizes[digest] for digest in digests]
        offsets = dict(zip(digests, itertools.accumulate(sizes, initial=0), strict=False))
        upload = {"listings": self._sources.listings, "offsets": offsets, "paths": self._transferred}
        chunks = self._sources.chunks(digests)
        if sum(sizes) <= CHUNK // 2:
            return {**upload, "pack": base64.b64encode(b"".join(chunks)).decode()}
        return {**upload, "pack_file": self._cache.store(self._programs, chunks)}


def _plain(value: object) -> object:
    """Gives JSON what YAML and Ansible add to it: dates, bytes, sets and vaulted strings."""
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="surrogateescape")
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, (Set, range)):
        return list(value)
    return str(value)
