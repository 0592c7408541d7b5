"""The options of ``diff``, checked before anything runs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from harness import parsing
from harness.commands.diff.options import DiffOptions
from harness.errors import HarnessError, unknown
from python_impl.settings import Range

_MARKS = {"point": ".", "comma": ","}


@dataclass(frozen=True)
class Request:
    pairs: dict[str, str]
    only: list[str]
    ignore: list[str]
    keys: list[str]
    indices: list[str]
    tolerance: float | None
    mark: str | None
    shared: list[Path]
    rscript: Path | None
    timeout: float

    @classmethod
    def of(cls, options: DiffOptions) -> Self:
        if options.decimal is not None and options.decimal not in _MARKS:
            raise unknown("--decimal", str(options.decimal), _MARKS)
        tolerance = options.tolerance
        if tolerance is not None:
            tolerance = float(parsing.value(tolerance, "--tolerance", Range(0, 1, below_high=True)))
        return cls(
            _pairs(options.pair),
            _items(options.only, "--only"),
            _items(options.ignore, "--ignore"),
            _items(options.key, "--key"),
            _items(options.indices, "--indices"),
            tolerance,
            _MARKS.get(options.decimal or ""),
            [Path(each).expanduser() for each in _items(options.shared, "--shared")],
            None if options.rscript is None else Path(options.rscript).expanduser(),
            parsing.seconds(options.timeout),
        )


def _pairs(given: Mapping[str, str] | parsing.Names | None) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {str(name): str(other) for name, other in given.items()}
    pairs: dict[str, str] = {}
    for text in _items(given, "--pair"):
        name, _, other = (part.strip() for part in text.partition("="))
        if not (name and other):
            raise HarnessError(f"--pair takes R_NAME=PYTHON_NAME; got {text!r}.")
        if pairs.setdefault(name, other) != other:
            raise HarnessError(f"--pair gives {name} twice: {pairs[name]} and {other}.")
    return pairs


def _items(given: str | Path | Iterable[str | Path] | None, option: str) -> list[str]:
    if given is None:
        return []
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    texts = [str(given)] if is_one else list(map(str, given))
    items = [item.strip() for text in texts for item in _split(text) if item.strip()]
    if texts and not items:
        raise HarnessError(f"{option} needs at least one name.")
    return list(dict.fromkeys(items))


def _split(text: str) -> Iterator[str]:
    """At the commas that are outside of brackets and quotation marks, as in ``x,table(a, b)``."""
    depth = 0
    start = 0
    for found in re.finditer(r"""`[^`]*`|"(?:\\.|[^"])*"|[(\[{]|[)\]}]|,""", text):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if found[0] == "," and depth == 0:
            yield text[start : found.start()]
            start = found.end()
    yield text[start:]
