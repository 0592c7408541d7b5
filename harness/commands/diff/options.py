"""The options of ``diff``."""

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

from harness import parsing
from harness.commands.options import CommandOptions, argument, option


@dataclass(frozen=True)
class DiffOptions(CommandOptions):
    command = "diff"

    r: Any = argument("R_SIDE", "An R script or notebook, a saved file, or a file from --record.")
    python: Any = argument("PYTHON_SIDE", "A Python script or notebook, or a saved file.")
    _: KW_ONLY
    pair: Mapping[str, str] | parsing.Names = option(
        (),
        list[str],
        "R_NAME=PYTHON_NAME",
        "Compare these two, also inside objects: 'fit$results=table'. May be repeated.",
        repeated=True,
    )
    only: parsing.Names = option(
        (), list[str], "NAMES", "Compare only these of R's values, or parts.", repeated=True
    )
    ignore: parsing.Names = option(
        (), list[str], "NAMES", "Leave out these values, parts or printed results.", repeated=True
    )
    results: parsing.Names = option(
        (),
        list[str],
        "NAMES",
        "The values that must pair, or all. Default: what R prints, writes or leaves unused.",
        repeated=True,
    )
    key: parsing.Names = option(
        (), list[str], "COLUMNS", "Pair rows by these columns. Default: by position.", repeated=True
    )
    indices: parsing.Names = option(
        (), list[str], "NAMES", "The values that Python counts from 0, and R from 1.", repeated=True
    )
    tolerance: float | None = option(
        None, float, "X", "Largest relative difference of an element. Default: 1.5e-8."
    )
    rule: Mapping[str, str] | parsing.Names = option(
        (),
        list[str],
        "NAME=RULE",
        "One value's rule: relative:X, absolute:X or log:X. May be repeated.",
        repeated=True,
    )
    decimal: str | None = option(
        None, str, "MARK", "point or comma: the decimal mark, where 1,250 reads both ways."
    )
    shared: str | Path | Iterable[str | Path] = option(
        (),
        list[str],
        "FILES",
        "Files that R writes and Python is meant to read, such as a split.",
        repeated=True,
    )
    rscript: str | Path | None = option(
        None, Path, "PATH", "The Rscript that runs R's side. Default: R_HOME's, or the PATH's."
    )
    timeout: float = option(600, float, "SECONDS", "Time limit of each script.")
    record: str | Path | None = option(
        None,
        Path,
        "FILE.zip",
        "Store the R script's values. That file is an R side that needs no R.",
        incidental=True,
    )
