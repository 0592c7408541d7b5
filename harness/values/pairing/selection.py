"""The values and parts that ``--pair``, ``--only``, ``--ignore`` and ``--indices`` name."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from harness.values.forms import Value
from harness.values.pairing.places import Place, not_found, place_of, value_at
from harness.values.paths import Path, changed, counted_from_1, narrowed, without
from harness.values.request import Request
from harness.values.workspace import Workspace


@dataclass(frozen=True)
class Given:
    """A pair that the user gave."""

    name: str
    python_name: str
    r: Place
    python: Place


@dataclass(frozen=True)
class Selection:
    """Each place stands under the text that names it."""

    given: Sequence[Given]
    only: Mapping[str, Place]
    ignored: Mapping[str, Place]
    # The same, in every value that their variables have had:
    all_only: Sequence[Place]
    all_ignored: Sequence[Place]
    indices: Sequence[Place]
    keys: Sequence[str]

    def given_in(self, name: str) -> list[Given]:
        return [each for each in self.given if each.r.root == name]

    def reaches(self, place: Place) -> bool:
        """It lies in a part that --pair names."""
        return any(each.r.path and place.is_within(each.r) for each in self.given)

    def leaves_out(self, name: str) -> bool:
        is_omitted = bool(self.only) and all(each.root != name for each in self.all_only)
        return is_omitted or Place(name) in self.all_ignored

    def selected(self, name: str, value: Value) -> Value:
        """What --only and --ignore leave of R's variable, or of its partner."""
        if only := _below(Place(name), self.all_only):
            value = narrowed(value, only, self.keys)
        return self.without_ignored(Place(name), value)

    def without_ignored(self, place: Place, value: Value) -> Value:
        return without(value, filter(None, _below(place, self.all_ignored)))

    def counted_as_in_r(self, place: Place, value: Value) -> Value:
        """For Python's partner of R's value at this place."""
        for path in _below(place, self.indices):
            value = changed(value, path, counted_from_1) if path else counted_from_1(value)
        return value


def selection_of(request: Request, r: Workspace, python: Workspace) -> Selection:
    given = [_given(name, other, r, python) for name, other in request.pairs.items()]
    further = r.further_names
    texts = [text for text in request.ignore if r.called(text) or text not in further]
    only = {text: place_in_r(text, r, "--only") for text in request.only}
    ignored = {text: _ignored_place(text, r) for text in texts}
    indices = {text: _indexed_place(text, r, given) for text in request.indices}
    all_only, all_ignored, all_indices = (_in_every_value(k, r) for k in (only, ignored, indices))
    return Selection(given, only, ignored, all_only, all_ignored, all_indices, request.keys)


def _in_every_value(places: Mapping[str, Place], r: Workspace) -> list[Place]:
    return [
        Place(name, place.path)
        for text, place in places.items()
        for name in r.called(text) or r.called(place.root)
    ]


def place_in_r(text: str, r: Workspace, option: str) -> Place:
    place = place_of(text, r, "R")
    if place is None or value_at(place, r) is None:
        raise not_found(text, r, "R", option)
    return place


def _given(name: str, python_name: str, r: Workspace, python: Workspace) -> Given:
    place = place_of(python_name, python, "Python")
    if place is None or (python_name not in python.reached and value_at(place, python) is None):
        raise not_found(python_name, python, "Python", "--pair")
    return Given(name, python_name, place_in_r(name, r, "--pair"), place)


def _ignored_place(text: str, r: Workspace) -> Place:
    """It may be a part that only Python has."""
    place = place_of(text, r, "R")
    if place is None and r.is_nameless:
        place = place_of(f"`{next(iter(r.variables))}`$`{text}`", r, "R")
    if place is None:
        raise not_found(text, r, "R", "--ignore")
    return place


def _indexed_place(text: str, r: Workspace, given: list[Given]) -> Place:
    """It may be named as either side names it."""
    for each in given:
        if text == each.python_name and place_of(text, r, "R") is None:
            return each.r
    return place_in_r(text, r, "--indices")


def _below(top: Place, places: Iterable[Place]) -> list[Path]:
    """The ways from `top` to those of the places that are in it."""
    return [each.path[len(top.path) :] for each in places if each.is_within(top)]
