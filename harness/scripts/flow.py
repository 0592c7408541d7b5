"""What each value of a run was made of, and whether anything was made of it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from harness.scripts.trace import Event, Origin, Site, Trace
from harness.values.forms import text_of
from harness.values.workspace import Variant

_CLOCKS = {"Sys.time", "proc.time", "system.time", "time", "perf_counter", "now", "monotonic"}


@dataclass(eq=False)
class Sighting:
    """One value. `site` made it, and `shower` showed it."""

    event: Event
    site: Site
    inputs: list["Sighting"]
    origin: Origin
    made: int
    turn: int
    words: frozenset[str]
    holder: str = ""
    scope: int = 0
    shower: Site | None = None
    caption: str = ""
    is_used: bool = False
    goes_on: bool = False
    is_clock: bool = False
    variants: Sequence[Variant] = ()
    is_handed_in: bool = False  # It is a function's argument.
    is_chosen: bool = False  # The data decided that its site ran.

    @property
    def is_counter(self) -> bool:
        is_stepped = self.site.is_step and self.site.region and self.origin <= Origin.WRITTEN_OUT
        return self.site.role == "count" or bool(is_stepped)


@dataclass
class _Begun:
    """A site that has read its variables."""

    site: Site
    inputs: list[Sighting] = field(default_factory=list)
    origin: Origin = Origin.WRITTEN_OUT
    words: frozenset[str] = frozenset()
    start: int = 0  # among all that has been read or made
    is_handed_in: bool = False


class Flow:
    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.sightings: list[Sighting] = []
        self.passes: Counter[int] = Counter()  # by region
        self.dark: set[int] = set()
        self.begun: dict[int, _Begun] = {}
        self.plots: list[Site] = []
        self._bindings: dict[int, dict[str, Sighting]] = defaultdict(dict)  # by scope
        self._callers: dict[int, _Begun] = {}  # by scope
        self._steps: dict[int, Site] = {}  # the statement that is running, by scope
        self._heading = ""  # those of the statement before, if it showed nothing else
        self._is_all_text = True
        self._first_shown: dict[str, Site] = {}  # by statement
        self._said = ""  # the texts that the running statement has shown so far
        self._touched: list[Sighting] = []
        self._always_read: set[str] = set()  # by functions whose calls are no longer seen
        self._last = self._top = _Begun(Site("step", 0))
        for clock, event in enumerate(trace.events):
            self._take(event, trace.site(event.site), clock)

    def is_chosen_by_data(self, site: Site) -> bool:
        choice = self.begun.get(site.choice)
        if choice is None:
            return False
        return any(each.origin >= Origin.MERELY_READ for each in choice.inputs)

    def is_in_the_dark(self, site: Site) -> bool:
        region = site.region
        while region and region not in self.dark:
            region = self.trace.site(region).region
        return bool(region)

    def _take(self, event: Event, site: Site, clock: int) -> None:
        match event.kind:
            case "begin":
                self._begin(event.site, site)
            case "resume":
                self.begun[event.site] = self._top
            case "enter":
                self._enter(event.site, site)
            case "dark":
                self.dark.add(event.site)
                self._always_read.update(site.reads if site.opens is not None else ())
            case "plot":
                self.plots.append(site)
            case _ if event.name:
                self._assign(event, site, clock)
            case _ if site.role == "step":  # It is about to be unpacked.
                self._keep(self._made(event, site, clock))
                self.sightings[-1].is_used = True
            case _:
                self._show(event, site, clock)

    def _begin(self, number: int, site: Site) -> None:
        begun = _Begun(site, [], Origin(site.origin), frozenset(site.words), len(self._touched))
        for name in site.reads:
            scope = self._scope_of(name, site.scope)
            if found := self._bindings[scope].get(name):
                found.is_used = True
                begun.inputs.append(found)
            elif scope and (caller := self._callers.get(scope)):
                begun.inputs += caller.inputs
                begun.origin = max(begun.origin, caller.origin) if site.origin else begun.origin
                begun.words |= caller.words
                begun.is_handed_in = True
        self._touched += begun.inputs
        self.begun[number] = self._last = begun
        if site.role == "step":
            self._heading = self._said if self._is_all_text else ""
            self._said, self._is_all_text = "", True
            self._steps[site.scope] = site
        if site.scope == 0 and site.role == "step":
            self._top = begun

    def _scope_of(self, name: str, scope: int) -> int:
        while scope and name not in self._bindings[scope]:
            body = self.trace.site(scope)
            if name in body.parameters:
                break
            scope = body.scope
        return scope

    def _enter(self, number: int, site: Site) -> None:
        self.passes[number] += 1
        if site.opens is not None:
            self._bindings[number] = {}
            if self._last.site.scope != number:
                self._callers[number] = self._last

    def _made(self, event: Event, site: Site, clock: int) -> Sighting:
        begun = self.begun[event.site]
        inputs = list(dict.fromkeys([*begun.inputs, *self._touched[begun.start :]]))
        inputs = [each for each in inputs if each.made < clock and each.site is not site] + [
            each for each in begun.inputs if each.site is site
        ]
        others = [each.origin for each in inputs if not each.is_clock]
        has_data = max(others, default=0) >= Origin.MERELY_READ
        has_clock = len(others) < len(inputs) and not any("read" in k for k in site.words)
        is_chore = not has_data and (begun.origin is Origin.CHORE or has_clock)
        origin = max(begun.origin or Origin.COMPUTED, *others, Origin.WRITTEN_OUT)
        is_chosen = self.is_chosen_by_data(site)
        if site.role == "count" or (site.is_step and not has_data):
            origin = Origin.WRITTEN_OUT
        if is_chosen and site.role == "step":  # as in `if (p < 0.05) hits <- hits + 1`
            origin = Origin.COMPUTED
        found = Sighting(
            event, site, inputs, Origin.CHORE if is_chore else origin, clock, clock, begun.words
        )
        found.is_clock = is_chore and (has_clock or bool(_CLOCKS.intersection(site.words)))
        statement = self._steps.get(site.scope, site) if site.role != "step" else site
        found.variants = statement.variants
        found.is_handed_in = begun.is_handed_in
        found.is_chosen = is_chosen
        return found

    def _assign(self, event: Event, site: Site, clock: int) -> None:
        scope = 0 if event.is_global else site.scope
        if site.is_outer and scope:
            scope = self._scope_of(event.name, self.trace.site(scope).scope)
        new = self._made(event, site, clock)
        old = self._bindings[scope].get(event.name)
        if old and site.role == "region":  # It has its last value from the same statement.
            new.site, new.origin, new.words = old.site, old.origin, old.words
            new.is_used = old.is_used
            old.goes_on = event.name in old.site.reads
        elif old:
            is_again = old.site is site and old.inputs == new.inputs and not event.drew
            is_again &= site.role == "step" and not new.is_handed_in
            old.goes_on = old in self.begun[event.site].inputs or is_again
        new.is_used |= event.name in self._always_read
        new.holder, new.scope = event.name, scope
        self._bindings[scope][event.name] = new
        self._keep(new)

    def _show(self, event: Event, site: Site, clock: int) -> None:
        """A variable that is shown for the first time is one value, and not two."""
        if site is self._first_shown.setdefault(site.statement, site) and self.is_in_the_dark(site):
            self._said = ""
        caption = f"{self._said} {site.caption}".strip()
        if (text := text_of(event.value)) is not None:
            self._said = f"{caption} {text}"[-200:]
        else:
            self._is_all_text = False
            caption = caption or self._heading
        scope = self._scope_of(site.variable, site.scope)
        held = self._bindings[scope].get(site.variable) if site.role == "show" else None
        if held and held.is_counter:
            is_after_its_loop = site.region < held.site.region + (held.site.role == "count")
            if is_after_its_loop:  # It tells where the loop has stopped.
                new = self._made(event, site, clock)
                new.shower, new.origin, new.inputs = site, Origin.COMPUTED, []
                self._keep(new)
            return
        if held and not held.shower and event.value is not None:
            is_final = held.event.is_final and not self.is_in_the_dark(held.site)
            if is_final or not held.event.is_final:
                held.event = held.event._replace(
                    value=held.event.value if is_final else event.value
                )
                held.shower, held.turn, held.caption = site, clock, caption
                return
        new = self._made(event, site, clock)
        new.shower, new.caption = site, caption
        if held:
            new.origin, new.words = held.origin, held.words
        self._keep(new)

    def _keep(self, sighting: Sighting) -> None:
        self.sightings.append(sighting)
        self._touched.append(sighting)
