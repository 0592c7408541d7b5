"""Levels that look like two spellings of one."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from harness.tables.files.sheet import plain

_SIGNS = "+-±"
_MINUS = re.compile(r"[\N{MINUS SIGN}\N{EN DASH}]")
_PLUS_AT_AN_END = re.compile(r"^\(?\+|(?<![\d+])\++\)?$")  # but not the band 65+
_STEM = re.compile(r"(.*[^\W_])?(.*)")
# Spaces, a hyphen between letters, and what is left of quoting or emphasis.
_LAYOUT = re.compile(r"""\s|(?<=[^\W\d])[-_](?=[^\W\d])|^[*_"']+(?=\w)|</?[a-z]+>""")


def look_alikes(levels: Iterable[str]) -> list[list[str]]:
    """The groups of levels that differ only in letter case, spacing or a trailing mark."""
    parts = {level: _stem_and_signs(level) for level in levels}
    bare = {stem for stem, signs in parts.values() if not signs}
    groups: dict[tuple[str, str], list[str]] = {}
    for level, (stem, signs) in parts.items():
        # A sign makes another level in ER+ and ER-, in A and A+, and in 1 and 1+.
        is_slip = len(stem) > 2 and stem in bare
        groups.setdefault((stem, "" if is_slip else signs), []).append(level)
    return [group for group in groups.values() if len(group) > 1 and not _are_genotypes(group)]


def plus_level(levels: list[str]) -> str | None:
    """Of two levels such as + and -, ER+ and ER-, or N+ and N0, the one with the plus."""
    first, second = (_MINUS.sub("-", "".join(level.split())).casefold() for level in levels)
    for level, own, other in ((levels[0], first, second), (levels[1], second, first)):
        if "+" in own and re.sub(r"\++", "-", own) == other:
            return level
        if _PLUS_AT_AN_END.search(own) and "+" not in other:
            return level
    return None


def _stem_and_signs(level: str) -> tuple[str, str]:
    text = _MINUS.sub("-", plain(normalize("NFKC", level))).casefold()
    match = _STEM.fullmatch(_LAYOUT.sub("", text) or text)
    assert match is not None
    if not match[1]:  # It is all marks, as a dipstick's - and ++ are.
        return match[2], ""
    return match[1], "".join(each for each in match[2] if each in _SIGNS)


def _are_genotypes(group: list[str]) -> bool:
    """AA, Aa and aa."""
    letter = group[0][:1]
    big = letter.upper()
    small = letter.lower()
    return big + small in group and set(group) <= {big + big, big + small, small + small}
