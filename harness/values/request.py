"""What a user has asked for: how the values are got, paired and judged."""

from dataclasses import dataclass
from pathlib import Path

from harness.values.equality.rules import Rule


@dataclass(frozen=True)
class Request:
    pairs: dict[str, str]
    only: list[str]
    ignore: list[str]
    results: list[str]  # empty for those that the script itself tells
    keys: list[str]
    indices: list[str]
    tolerance: float | None
    rules: dict[str, Rule]
    mark: str | None
    shared: list[Path]
    rscript: Path | None
    timeout: float

    @property
    def counts_all(self) -> bool:
        """Every variable is a result."""
        return self.results == ["all"]
