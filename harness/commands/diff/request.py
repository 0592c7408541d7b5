"""The options of ``diff``, checked before anything runs."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from harness import parsing
from harness.commands.diff.options import DiffOptions
from harness.errors import HarnessError, unknown
from harness.values.equality.rules import WAYS, Rule, Source
from harness.values.request import Request
from python_impl.settings import Range

_MARKS = {"point": ".", "comma": ","}


def request_of(options: DiffOptions) -> Request:
    if options.decimal is not None and options.decimal not in _MARKS:
        raise unknown("--decimal", str(options.decimal), _MARKS)
    tolerance = options.tolerance
    if tolerance is not None:
        tolerance = float(parsing.value(tolerance, "--tolerance", Range(0, 1, below_high=True)))
    return Request(
        _assignments(options.pair, "--pair", "R_NAME=PYTHON_NAME"),
        _items(options.only, "--only"),
        _items(options.ignore, "--ignore"),
        _items(options.results, "--results"),
        _items(options.key, "--key"),
        _items(options.indices, "--indices"),
        tolerance,
        {k: _rule(k, v) for k, v in _assignments(options.rule, "--rule", "NAME=RULE").items()},
        _MARKS.get(options.decimal or ""),
        [Path(each).expanduser() for each in _items(options.shared, "--shared")],
        None if options.rscript is None else Path(options.rscript).expanduser(),
        parsing.seconds(options.timeout),
    )


def _rule(name: str, text: str) -> Rule:
    way, _, amount = (part.strip() for part in text.partition(":"))
    if way.lower() not in WAYS or not amount:
        raise HarnessError(f"--rule {name} takes relative:X, absolute:X or log:X; got {text!r}.")
    allowed = Range(0, 1, below_high=True) if way.lower() == "relative" else Range(0, 1e300)
    number = float(parsing.value(amount, f"The X of --rule {name}={way}:X", allowed))
    return Rule(way.lower(), number, Source.RULE)


def _assignments(
    given: Mapping[str, str] | parsing.Names | None, option: str, form: str
) -> dict[str, str]:
    if isinstance(given, Mapping):
        return {str(name): str(other) for name, other in given.items()}
    pairs: dict[str, str] = {}
    for text in _items(given, option):
        name, *rest = (part.strip() for part in _split(text, "="))
        other = "=".join(rest)
        if not (name and other):
            raise HarnessError(f"{option} takes {form}; got {text!r}.")
        if pairs.setdefault(name, other) != other:
            raise HarnessError(f"{option} gives {name} twice: {pairs[name]} and {other}.")
    return pairs


def _items(given: str | Path | Iterable[str | Path] | None, option: str) -> list[str]:
    if given is None:
        return []
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    texts = list(map(str, given if isinstance(given, Iterable) and not is_one else [given]))
    items = [item.strip() for text in texts for item in _split(text) if item.strip()]
    if texts and not items:
        raise HarnessError(f"{option} needs at least one name.")
    return list(dict.fromkeys(items))


def _split(text: str, mark: str = ",") -> Iterator[str]:
    """At the marks that are outside of brackets and quotation marks, as in ``x,table(a, b)``."""
    depth = 0
    start = 0
    for found in re.finditer(
        r"""`[^`]*`|"(?:\\.|[^"])*"|'[^']*'|[(\[{]|[)\]}]|,|(?<![=!<>])=(?!=)""", text
    ):
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if found[0] == mark and depth == 0:
            yield text[start : found.start()]
            start = found.end()
    yield text[start:]
