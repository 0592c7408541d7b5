"""All the values of one side."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from harness.values.forms import Opaque, Value

# The names under which these are reported, and ignored.
CALL_OF_R = "R in Python"
OLD_RECORDING = "old recording"


@dataclass(frozen=True)
class Variable:
    value: Value
    line: int | None = None  # of its last assignment
    code: str = ""  # of that statement
    is_evidence: bool = True  # A table that the script merely read is none.
    drew: bool = False  # R drew random numbers in that statement.


@dataclass(frozen=True)
class Printed:
    """Something that R printed or wrote to a file."""

    code: str
    line: int
    is_kept: bool  # It only shows variables, which keep their values to the end.
    shows: Sequence[str]  # those variables, or parts of them
    is_write: bool = False
    files: Sequence[str] = ()  # that the statement wrote, by their names in `Written`


@dataclass(frozen=True)
class Lost:
    """Something that R computed, and of which nothing was kept."""

    variable: str  # that held it; empty for work inside a function
    code: str
    line: int


@dataclass(frozen=True)
class Written:
    """The files that R's script wrote or changed."""

    names: Mapping[str, str] = field(default_factory=dict)  # by each real path that one may have
    period: tuple[int, int] = (1, 0)  # in which R ran, in nanoseconds; empty for a recording


@dataclass(frozen=True)
class Shown:
    """A variable of Python's in something that is printed or written."""

    name: str
    is_plain: bool  # It is shown itself, and not something that was computed from it.
    key: str | int | None = None  # of its one part that is shown


@dataclass(frozen=True)
class Output:
    """A call in Python's script that prints or writes."""

    code: str
    line: int  # 0 where the text does not show it
    is_write: bool
    shows: frozenset[Shown]


@dataclass(frozen=True)
class Workspace:
    label: str
    source: str  # script, recording, file or values
    variables: Mapping[str, Variable]  # For an R script, in the order of their last assignments.
    is_nameless: bool = False  # Its one value is a whole file, and has that file's name.
    printed: Sequence[Printed] = ()
    reached: Mapping[str, Value] = field(default_factory=dict)  # inside Python's own objects
    versions: Mapping[str, str] = field(default_factory=dict)
    # Of R's script:
    lost: Sequence[Lost] = ()
    uncalled: Sequence[str] = ()  # its functions
    written: Written = Written()
    blind_spot: str | None = None  # what an old recording cannot know
    # Of Python's side:
    definitions: Sequence[str] = ()  # all its names, but those of modules
    outputs: Sequence[Output] = ()
    borrowed: Sequence[str] = ()  # the real paths of the files that R wrote and it read
    has_started_r: bool = False

    @property
    def further_names(self) -> list[str]:
        """What else than a variable may be reported of R's script, and so be ignored."""
        codes = [each.code for each in self.printed] + [each.code for each in self.lost]
        return [*codes, CALL_OF_R, OLD_RECORDING]

    @property
    def value_names(self) -> list[str]:
        """Those of its variables that are no function, formula or plot."""
        values = {name: each.value for name, each in self.variables.items()}
        return [k for k, each in values.items() if not isinstance(each, Opaque) or each.is_value]

    @classmethod
    def of_file(cls, label: str, values: Mapping[str, Value], is_nameless: bool) -> "Workspace":
        return cls(label, "file", {k: Variable(v) for k, v in values.items()}, is_nameless)
