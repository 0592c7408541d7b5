"""Which name in Python stands for which name in R.

A spelling gives the same text for two names that are one name in the two languages. No spelling
drops a sign: ER+ is not ER-, and <5 is not >5.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from harness.values.terms import interval_as_in_r, term


@dataclass(frozen=True)
class Spelling:
    of_r: Callable[[str], str]
    of_python: Callable[[str], str]
    numbers_repeats: bool = False  # as R does to the names that come out alike


def _both(spelt: Callable[[str], str]) -> Spelling:
    return Spelling(spelt, spelt)


def alike(name: str) -> str:
    """The same for names that differ in letter case, or in having . for _."""
    return name.casefold().replace(".", "_")


def _printed(label: str) -> str:
    """pandas writes True, 2.0 and (0.0, 5.0] for R's TRUE, 2 and (0,5]."""
    plain = re.sub(r"^(-?\d+)\.0$", r"\1", interval_as_in_r(label))
    return {"True": "TRUE", "False": "FALSE"}.get(plain, plain)


def _joined(name: str) -> str:
    """Words that a point, a space or an underscore joins. A decimal point joins none."""
    return re.sub(r"(?<=[^\W_])(?:[_ ]|(?<!\d)\.|\.(?!\d))(?=[^\W_])", "_", name)


def _dummy(name: str, joint: str) -> str:
    """``get_dummies`` makes race_2 where ``model.matrix`` makes race2."""
    return re.sub(joint, "", _joined(term(name)))


def _syntactic(name: str) -> str:
    """``read.csv`` makes X2nd.dose of "2nd dose", and X of a heading that is empty."""
    name = "" if name == "Unnamed: 0" else name
    start = "" if re.match(r"[^\W\d_]|\.(?!\d)", name) else "X"
    return start + re.sub(r"[^\w.]", ".", name)


_EXACT = _both(str)
_AS_READ = Spelling(str, _syntactic, numbers_repeats=True)
OF_VALUES = (_EXACT, _both(lambda name: name.replace(".", "_")), _both(alike))
OF_LABELS = (
    _EXACT,
    _both(_printed),
    _AS_READ,
    _both(lambda name: _joined(term(name))),
    Spelling(lambda name: _dummy(name, r"(?<!\d)_|_(?!\d)"), lambda name: _dummy(name, "_")),
)
OF_COLUMNS = (
    *OF_LABELS,
    Spelling(_syntactic, str),
    _both(lambda name: _joined(term(name)).casefold()),
    _both(alike),
    Spelling(str.casefold, lambda name: _syntactic(name).casefold()),
)


def paired_names(
    r_names: Iterable[str], python_names: Iterable[str], spellings: Sequence[Spelling] = OF_VALUES
) -> dict[str, str]:
    """The closest spellings pair first. One that makes two names of a side one pairs neither."""
    r_names = list(dict.fromkeys(r_names))
    python_names = list(dict.fromkeys(python_names))
    pairs: dict[str, str] = {}
    for spelling in spellings:
        if len(pairs) == min(len(r_names), len(python_names)):
            break
        taken = set(pairs.values())
        theirs = _grouped(python_names, spelling.of_python)
        for key, group in _grouped(r_names, spelling.of_r).items():
            others = theirs.get(key, [])
            if spelling.numbers_repeats:
                repeats = [f"{key}.{number}" for number in range(1, len(others))]
                group = group + [name for name in repeats if name in r_names]
            if len(group) == len(others) and (len(group) == 1 or spelling.numbers_repeats):
                # R leaves the plain name to the one that had it.
                both = zip(group, sorted(others, key=key.__ne__), strict=True)
                pairs |= {k: other for k, other in both if k not in pairs and other not in taken}
    return {name: pairs[name] for name in r_names if name in pairs}


def found_among(
    name: str, names: Iterable[str], spellings: Sequence[Spelling] = OF_VALUES
) -> str | None:
    return paired_names([name], names, spellings).get(name)


def _grouped(names: Iterable[str], spelt: Callable[[str], str]) -> dict[str, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[spelt(name)].append(name)
    return groups
