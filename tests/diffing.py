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


def states(result, side="r"):
    """What the report marks at each line of a script, by the line's text. The worst mark counts."""
    own = result.summary[side]
    order = ["equal", "not compared", "different"]
    marks = sorted(own["marks"], key=lambda each: order.index(each["state"]))
    return {own["lines"][each["line"] - 1].strip(): each["state"] for each in marks}


def side_by_side(rows, r_start="", python_start="", wrong=False):
    """Two scripts from rows of R's line, Python's, and a wrong Python's. R's is recorded."""
    recording = Path("recording.zip")
    if not recording.exists():
        recorded(Path(), "\n".join([textwrap.dedent(r_start), *(each[0] for each in rows)]))
    lines = (each[2 if wrong else 1] for each in rows)
    python = written("port.py", "\n".join([textwrap.dedent(python_start), *lines]))
    return harness.diff(recording, python)
