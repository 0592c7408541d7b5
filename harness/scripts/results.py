"""The values of a run under their names: which are results, and which were left out."""

import re
from collections import Counter
from collections.abc import Iterator

from harness import limits
from harness.scripts.flow import Flow, Sighting
from harness.scripts.trace import Origin, Trace
from harness.values.forms import Array, Entries, Opaque, Value, children, text_of
from harness.values.listing import Listing
from harness.values.workspace import Fate, Named, Variable, Workspace

_NOT_HELD = Opaque("a value that was not held", is_value=False)
_HEADING = re.compile(r"""\s*(?:cat|print|message)\((["'])([^"']*)\1\)\s*(?:;|$)""")
_LONGEST_NAME = 70
_ASIDES = {
    "plot": "A plot is not compared.",
    "message": "A package's messages are not compared.",
    "installation": "It installs a package, and was not run.",
    "other language": "It is in another language, and was not run.",
    "allowed error": "It failed, as the notebook allows.",
}


def aside(kind: str, line: int, listing: Listing) -> Named:
    return Named(f"{kind} at {listing.place(line)}", _ASIDES[kind], line)


def workspace_of(trace: Trace, label: str, source: str, listing: Listing) -> Workspace:
    flow = Flow(trace)
    names = _names(flow, listing)
    # Beside data or a main(), a file's name or a seed that is written out shows nothing.
    does_more = any(each.origin is Origin.MERELY_READ for each in flow.sightings) or any(
        trace.site(region).opens is not None for region in flow.passes
    )
    text = "\n".join(listing.lines).casefold()
    variables = {}
    for sighting, name in names.items():
        is_result = _is_result(sighting, text)
        variables[name] = _variable(sighting, name, names, flow, listing, is_result, does_more)
    return Workspace(
        label,
        source,
        variables,
        listing=listing,
        is_followed=True,
        asides=[aside("plot", each.line, listing) for each in flow.plots],
        unseen=list({k.name: k for k in _left_out(flow, names, variables, listing)}.values()),
        unsaid=list(_unsaid(flow)),
    )


def _variable(
    sighting: Sighting,
    name: str,
    names: dict[Sighting, str],
    flow: Flow,
    listing: Listing,
    is_result: bool,
    does_more: bool,
) -> Variable:
    site = sighting.site
    shower = sighting.shower
    value = sighting.event.value
    is_plain = sighting.origin is Origin.WRITTEN_OUT and not does_more
    return Variable(
        _NOT_HELD if value is None else value,
        site.line,
        site.code,
        is_evidence=sighting.origin is Origin.COMPUTED or is_plain,
        drew=sighting.event.drew,
        fate=_fate(sighting),
        is_result=is_result and value is not None,
        holder=sighting.holder,
        function=_function(sighting.scope, flow),
        is_final=name == sighting.holder,
        goes_on=sighting.goes_on,
        column=site.column,
        turn=sighting.turn,
        shown_line=shower.line if shower else None,
        statement=shower.statement if shower else "",
        inputs=[names[each] for each in sighting.inputs],
        words=sighting.words,
        caption=sighting.caption or (_heading(shower.line, listing) if shower else ""),
        roundings=[(way, int(count)) for way, count in map(str.split, site.roundings)],
        view=site.view,
        variants=sighting.variants,
    )


def _heading(line: int, listing: Listing) -> str:
    """A fixed text that is printed on the line before, or at the start of this one."""
    for text in reversed(listing.lines[max(line - 2, 0) : line]):
        if found := _HEADING.match(text):
            return found[2]
    return ""


def _fate(sighting: Sighting) -> Fate:
    if sighting.is_counter and (sighting.is_used or sighting.goes_on or not sighting.site.is_step):
        return Fate.COUNTER
    if sighting.shower and sighting.shower.role != "drop":
        return Fate.WRITTEN if sighting.shower.role == "write" else Fate.SHOWN
    if sighting.site.role == "take":
        return Fate.COUNTER
    return Fate.USED if sighting.is_used or sighting.goes_on else Fate.KEPT


def _is_result(sighting: Sighting, text: str) -> bool:
    value = sighting.event.value
    fate = _fate(sighting)
    if fate in (Fate.USED, Fate.COUNTER) or sighting.origin is Origin.CHORE:
        return False
    if isinstance(value, Opaque) and not value.is_value:
        return False
    if sighting.shower is None:
        if value is not None and not sighting.event.is_final and _is_empty(value):
            return False
        is_slight = sighting.scope and sighting.site.view == "part"
        return sighting.event.is_final or (sighting.origin is Origin.COMPUTED and not is_slight)
    if value is not None and _is_empty(value):
        return False
    if (said := text_of(value)) is not None:
        if not re.search(r"\w", said) or (sighting.is_handed_in and said.casefold() in text):
            return False
        if sighting.is_chosen and not sighting.inputs:
            return not sighting.site.has_company  # Beside a number, it is that one's caption.
    is_of_counters = all(each.origin <= Origin.WRITTEN_OUT for each in sighting.inputs)
    if is_of_counters and any(_fate(each) is Fate.COUNTER for each in sighting.inputs):
        return sighting.origin is Origin.COMPUTED and not text_of(value)
    return sighting.origin >= Origin.MERELY_READ


def _is_empty(value: Value) -> bool:
    if isinstance(value, Array):
        return value.is_null
    if isinstance(value, Opaque):
        return not value.is_value
    return isinstance(value, Entries) and all(map(_is_empty, children(value).values()))


def _function(scope: int, flow: Flow) -> str:
    """Empty for a function that only holds the script, as main() does."""
    if not scope:
        return ""
    body = flow.trace.site(scope)
    is_main = body.opens == "main" or (bool(body.opens) and not body.parameters)
    return "" if is_main and flow.passes[scope] == 1 else body.opens or "a function"


def _names(flow: Flow, listing: Listing) -> dict[Sighting, str]:
    """A variable's last value has its name. Any other has its place too, and its pass."""
    last: dict[str, Sighting] = {}
    for each in flow.sightings:
        is_top = not _function(each.scope, flow) and (each.scope or each.event.is_final)
        if (
            each.holder
            and is_top
            and not (each.holder in last and last[each.holder].event.is_final)
        ):
            last[each.holder] = each
    stems = {each: each.holder or _shortened(each.site.code) for each in flow.sightings}
    uses = Counter(stems.values())
    at_line = Counter((stem, each.site.line) for each, stem in stems.items())
    passes: Counter[tuple[str, int]] = Counter()
    names = {}
    for each, stem in stems.items():
        key = (stem, each.site.line)
        passes[key] += 1
        if last.get(stem) is each or (uses[stem] == 1 and not each.holder):
            names[each] = stem
        else:
            again = f", pass {passes[key]}" if at_line[key] > 1 else ""
            names[each] = f"{stem} ({listing.place(each.site.line)}{again})"
    return names


def _shortened(code: str) -> str:
    """With its brackets closed, so that it can stand in a list of names."""
    if len(code) <= _LONGEST_NAME:
        return code
    closers = []
    end = 0
    for token in re.finditer(r"""`[^`]*`|"(?:\\.|[^"])*"|'(?:\\.|[^'])*'|.""", code):
        if token.end() > _LONGEST_NAME - 10:
            break
        end = token.end()
        if token[0] in ("(", "[", "{"):
            closers.append(")]}"["([{".index(token[0])])
        elif token[0] in (")", "]", "}") and closers:
            closers.pop()
    return f"{code[:end]}...{''.join(reversed(closers))}"


def _left_out(
    flow: Flow, names: dict[Sighting, str], variables: dict[str, Variable], listing: Listing
) -> Iterator[Named]:
    most = limits.WATCHED
    for sighting in names:
        site = sighting.site
        place = listing.place(site.line)
        if not _is_result(sighting, ""):
            continue
        if sighting.event.value is None and sighting.shower:
            why = (
                f"What R shows at {place} was left out in part. The limits are {most['shown']:,} "
                f"values from one place, {most['values']:,} in all, and "
                f"{limits.MOST['elements of a value']:,} elements."
            )
        elif sighting.event.value is None:
            why = (
                f"R replaces this value of {place} unused, and it was left out. The limits are "
                f"{most['large']:,} elements for such a value, and {most['values']:,} values."
            )
        elif not (sighting.shower or variables[names[sighting]].is_final) and (
            flow.is_in_the_dark(site)
        ):
            why = (
                f"R replaces this value of {place} unused in each pass. Those after the first "
                f"{most['passes']} were left out. Give each a place in a vector or a list."
            )
        else:
            continue
        yield Named(f"{_shortened(site.code)} (further values)", why, site.line, sighting.holder)


def _unsaid(flow: Flow) -> Iterator[Named]:
    """The texts among which the data chose, and that were never shown."""
    said = {text_of(each.event.value) for each in flow.sightings}
    for number, site in enumerate(flow.trace.sites, 1):
        begun = flow.begun.get(number)
        has_data = begun and any(each.origin >= Origin.MERELY_READ for each in begun.inputs)
        if has_data or flow.is_chosen_by_data(site):
            for text in site.texts:
                if text not in said and re.search(r"\w", text):
                    yield Named(text, site.statement, site.line)
