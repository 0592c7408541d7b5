"""A recording in format 1, which holds only the variables' last values.

It does not tell which values were overwritten, which files were written or which functions were
called, and it may hold a restored workspace. Where the script is at hand and plain, its text does.
"""

import re
from collections.abc import Iterator, Mapping

from harness.scripts.r.recording import ScriptLog
from harness.values.forms import Fitted, Value
from harness.values.listing import Listing
from harness.values.workspace import OLD_RECORDING, Named, Variable, Workspace

_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*|\n|.""")
_CHORE = re.compile(r"(suppress\w+\()*(library|require|set\.seed|options)\(")
_ASSIGNMENT = re.compile(r"([\w.]+)(\$[\w.]+|\[[^=]*\])?(?:<-|=(?!=))(.*)")
_PLAIN_PRINT = re.compile(r'(print|cat|message)\([\w.$,"]*\)|[\w.$]+')
_UNPLAIN = re.compile(r"\{|<-|->|\b(function|local|print|cat|assign|load|system2?)\(|write|save")


def old_workspace(log: ScriptLog, values: Mapping[str, Value], code: str | None) -> Workspace:
    variables: dict[str, Variable] = {}
    for row, value in zip(log["run"]["variables"], values.values(), strict=True):
        variables[row["name"]] = Variable(
            value,
            row["line"],
            row["code"],
            row["is_evidence"],
            row["drew"],
            inputs=[each for each in _names(row["code"]) if each in variables],
            words=frozenset(re.findall(r"[\w.]+", row["code"])),
        )
    return Workspace(
        log["script"],
        "recording",
        variables,
        versions=log["versions"],
        listing=Listing(code.split("\n") if code else ()),
        unseen=[*_only_printed(log, variables), *_blind_spot(log, code)],
        uncalled=_unused_names(log, code),
    )


def _only_printed(log: ScriptLog, variables: Mapping[str, Variable]) -> Iterator[Named]:
    for row in log["run"]["printed"]:
        if not row["is_kept"] or any(_is_further_field(k, variables) for k in row["shows"]):
            why = f"R prints or writes this at line {row['line']}. Record it again to compare it."
            yield Named(row["code"], why, row["line"])


def _is_further_field(shown: str, variables: Mapping[str, Variable]) -> bool:
    """Not every field of a fitted model is among the parts that are compared."""
    root, *steps = re.findall(r"[\w.]+", shown) or [""]
    value = variables[root].value if root in variables else None
    return isinstance(value, Fitted) and bool(steps) and steps[0] not in value.parts


def _blind_spot(log: ScriptLog, code: str | None) -> Iterator[Named]:
    """Why it cannot stand for all of the script's results, if it cannot."""
    where = "and the script is not at hand" if code is None else _first_doubt(log, code)
    if where is not None:
        yield Named(
            OLD_RECORDING,
            "An earlier release made this recording. It cannot tell whether R overwrote, printed "
            f"or wrote a result, {where}. Record it again with --record.",
        )


def _unused_names(log: ScriptLog, code: str | None) -> list[str]:
    """No value is computed from these, so one that is a function may never have been called."""
    assignments = filter(None, (_ASSIGNMENT.fullmatch(text) for _, text in _statements(code or "")))
    used = {name for each in assignments for name in _names(each[3])}
    return [each["name"] for each in log["run"]["variables"] if each["name"] not in used]


def _first_doubt(log: ScriptLog, code: str) -> str | None:
    named = {each["line"] for each in log["run"]["printed"] if not each["is_kept"]}
    assigned = set()
    unused: dict[str, int] = {}
    shown: dict[str, int] = {}
    for line, text in _statements(code):
        found = _ASSIGNMENT.fullmatch(text)
        if found and not _UNPLAIN.search(found[3]):
            name = found[1]
            for read in _names(text if found[2] else found[3]):
                unused.pop(read, None)
            if earlier := unused.get(name) or shown.get(name):
                return f"as it may have at line {earlier}"
            unused[name] = line
            assigned.add(name)
        elif _PLAIN_PRINT.fullmatch(text):
            shown |= dict.fromkeys(_names(text), line)
        elif not _CHORE.match(text) and (line not in named or _UNPLAIN.search(text, 1)):
            return f"as it may have at line {line}"
    strangers = [each["name"] for each in log["run"]["variables"] if each["name"] not in assigned]
    return f"or where {strangers[0]} came from" if strangers else None


def _names(text: str) -> list[str]:
    return re.findall(r"(?<![\w.$])[\w.]+(?![\w.]|=[^=])", text)


def _statements(code: str) -> Iterator[tuple[int, str]]:
    """The top-level ones with their lines: without comments and spaces, and with texts emptied."""
    line = first = 1
    depth = 0
    text = ""
    for token in _TOKEN.findall(code + "\n"):
        depth += (token in "([{") - (token in ")]}")
        if token in "\n;" and depth == 0 and not text.endswith(tuple("+-*/%>|&~=,")):
            if text:
                yield first, text
            text = ""
        elif not token.isspace() and token[0] != "#":
            first = first if text else line
            text += '""' if token[0] in "\"'" else token
        line += token.count("\n")
