"""Scripts and values for the tests of diff."""

import shlex
import textwrap
from pathlib import Path

import harness


def written(name, text, folder=Path()):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
    return path


def recorded(folder, text):
    """An R side that takes no time to use again."""
    recording = folder / "recording.zip"
    harness.diff(written("script.R", text, folder), {}, record=recording)
    return recording


def entry(result, name=None):
    name = name or result.first_difference
    return next(each for each in result.summary["values"] if each["name"] == name)


def cause(result, name=None):
    found = entry(result, name)["difference"]["cause"]
    return found and found["name"]


def pasted(option):
    """The keywords for an option that the output gives."""
    words = shlex.split(option)
    keywords = {}
    for flag, value in zip(words[::2], words[1::2], strict=True):
        keywords.setdefault(flag[2:], []).append(value)
    return keywords
