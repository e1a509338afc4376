"""Answers each line of JSON with what Python's own parsers and writers make of it."""

import configparser
import json
import sys
from typing import Any

import tomllib
import yaml


def read(name: str, text: str) -> object:
    if name == "json":
        return json.loads(text.strip() or "{}")
    if name == "toml":
        return tomllib.loads(text)
    if name == "yaml":
        return yaml.safe_load(text) or {}
    parser = configparser.RawConfigParser()
    parser.read_string(text)
    return {section: dict(parser[section]) for section in parser.sections()}


def answer(request: dict[str, Any]) -> object:
    if "text" in request:
        return read(request["format"], request["text"].removeprefix("\ufeff"))
    if request["format"] == "json":
        return json.dumps(request["value"], **request["style"])
    return yaml.safe_dump(request["value"], **request["style"])


for line in sys.stdin:
    try:
        print(json.dumps({"value": answer(json.loads(line))}), flush=True)
    except (ValueError, TypeError, yaml.YAMLError, configparser.Error) as error:
        print(json.dumps({"error": str(error)}), flush=True)
