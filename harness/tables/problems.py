"""All that stops a table, in one message."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

from harness.errors import HarnessError
from harness.tables.files.sheet import Sheet, plain

MOST_SHOWN = 30


@dataclass(frozen=True)
class Problem:
    text: str
    column: int | None = None  # Dropping this column ends it.
    positive: str | None = None  # So does naming this class.


def refusal(problems: Sequence[Problem], sheet: Sheet, features: Sequence[int]) -> HarnessError:
    texts = [problem.text for problem in problems]
    lines = texts
    if len(texts) > 1:
        lines = [f"{len(texts)} things stop this table."]
        lines += [f"- {text}" for text in texts[:MOST_SHOWN]]
    if len(texts) > MOST_SHOWN:
        lines.append(f"- And {len(texts) - MOST_SHOWN} more.")
    columns = {problem.column for problem in problems if problem.column is not None}
    if columns.issuperset(features):  # No feature would be left.
        columns = set()
    words = _drop_options([plain(sheet.names[number]) for number in sorted(columns)])
    for problem in problems:
        if problem.positive is not None:
            words += ["--positive", plain(problem.positive)]
    if words:
        is_enough = all(k.column in columns or k.positive is not None for k in problems)
        lead = "To go on with the file as it is" if is_enough else "Once the rest is mended"
        lines += [f"{lead}, add these options:", f"  {shlex.join(words)}"]
    return HarnessError("\n".join(lines))


def option(flag: str, value: str) -> str:
    """As it is typed in a shell."""
    return shlex.join([flag, plain(value)])


def _drop_options(names: list[str]) -> list[str]:
    names = list(dict.fromkeys(names))
    simple = [name for name in names if "," not in name]
    values = [name for name in names if "," in name]
    if simple:
        values.insert(0, ",".join(simple))
    return [word for value in values for word in ("--drop", value)]
