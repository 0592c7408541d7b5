"""The names of a model's terms, which R and statsmodels each spell their own way."""

import re

INTERCEPT = "(Intercept)"
_NUMBER = r"\s*([-+]?(?:[\d.]+(?:e[-+]?\d+)?|[iI]nf))\s*"
_INTERVAL = re.compile(rf"([(\[]){_NUMBER},{_NUMBER}([)\]])$")
_PANDAS_INTERVAL = re.compile(rf"Interval\({_NUMBER},{_NUMBER}, closed='(left|right)'\)")
_ARGUMENTS = r"(?:[^()]|\((?:[^()]|\([^()]*\))*\))*"
# A call that only says how a column is coded, with the column as its first argument.
_CODING = re.compile(
    rf"\b(?:as\.factor|factor|relevel|C|Q|I)\(((?:[^(),]|\({_ARGUMENTS}\))*)(?:,{_ARGUMENTS})?\)"
)
_LEVEL = re.compile(r"(.+?)\[(?:T\.)?(.+)\]")
_COLON = re.compile(r":(?![^(\[]*[)\]])|(?<=[)\]]):")
_LAYOUT = re.compile(r"""\b(np|numpy)\.|[`'"]|(?<=\W) | (?=\W)""")
_SIGNS = re.compile(r"[-+<>=\N{LESS-THAN OR EQUAL TO}\N{GREATER-THAN OR EQUAL TO}]")


def term(name: str) -> str:
    """The same for factor(race)2 and C(race)[T.2]; and for I(x^2) and I(x ** 2)."""
    if name in ("const", "Intercept", "intercept", INTERCEPT):
        return INTERCEPT
    return ":".join(sorted(map(_factor_of_term, _COLON.split(name))))


def _factor_of_term(name: str) -> str:
    column, level = _column_and_level(name)
    text = interval_as_in_r(column + level).replace("**", "^")
    text = re.sub(r"(?<![\d.])(\d+)\.0$", r"\1", text)
    text = re.sub(r"(True|False)$", lambda found: found[0].upper(), text)
    return _LAYOUT.sub("", text) or name


def _column_and_level(name: str) -> tuple[str, str]:
    """The level is empty unless it stands in brackets, as statsmodels puts it."""
    found = None if _INTERVAL.search(name) else _LEVEL.fullmatch(name)
    column, level = found.groups() if found else (name, "")
    if interval := _PANDAS_INTERVAL.fullmatch(level):
        low, high, closed = interval.groups()
        level = f"[{low},{high})" if closed == "left" else f"({low},{high}]"
    while _CODING.search(column):
        column = _CODING.sub(r"\1", column)
    return column, level


def interval_as_in_r(label: str) -> str:
    def spelt(found: re.Match[str]) -> str:
        try:
            low, high = (f"{float(found[k]):.15g}".replace("inf", "Inf") for k in (2, 3))
        except ValueError:
            return found[0]
        return f"{found[1]}{low},{high}{found[4]}"

    return _INTERVAL.sub(spelt, label)


def are_other_levels(r: str, python: str) -> bool:
    """Of two terms that do not pair: whether they name two levels, rather than one in two ways."""
    if "[T." in python and ":" not in python:
        return term(r).startswith(term(_column_and_level(python)[0]))
    ours, theirs = (term(each).replace("_", "") for each in (r, python))
    has_signs = _SIGNS.search(ours) and _SIGNS.search(theirs)
    return bool(has_signs) and _SIGNS.sub("", ours) == _SIGNS.sub("", theirs)
