"""What a recording in format 1 cannot know.

It does not tell which values were overwritten, which files were written or which functions were
called, and it may hold a restored workspace. Where the script is at hand and plain, its text does.
"""

import re
from collections.abc import Iterator

from harness.scripts.recording import ScriptLog

_TOKEN = re.compile(r""""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*|\n|.""")
_CHORE = re.compile(r"(suppress\w+\()*(library|require|set\.seed|options)\(")
_ASSIGNMENT = re.compile(r"([\w.]+)(\$[\w.]+|\[[^=]*\])?(?:<-|=(?!=))(.*)")
_PLAIN_PRINT = re.compile(r'(print|cat|message)\([\w.$,"]*\)|[\w.$]+')
_UNPLAIN = re.compile(r"\{|<-|->|\b(function|local|print|cat|assign|load|system2?)\(|write|save")


def blind_spot(log: ScriptLog, code: str | None) -> str | None:
    """Why it cannot stand for all of the script's results, if it cannot."""
    where = "and the script is not at hand" if code is None else _first_doubt(log, code)
    if where is None:
        return None
    return (
        "An earlier release made this recording. It cannot tell whether R overwrote, printed or "
        f"wrote a result, {where}. Record it again with --record."
    )


def unused_names(log: ScriptLog, code: str | None) -> list[str]:
    """No value is computed from these, so one that is a function may never have been called."""
    assignments = filter(None, (_ASSIGNMENT.fullmatch(text) for _, text in _statements(code or "")))
    used = {name for each in assignments for name in _names(each[3])}
    return [each["name"] for each in log["variables"] if each["name"] not in used]


def _first_doubt(log: ScriptLog, code: str) -> str | None:
    named = {each["line"] for each in log["printed"] if not each["is_kept"]}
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
    strangers = [each["name"] for each in log["variables"] if each["name"] not in assigned]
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
