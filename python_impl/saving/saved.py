"""How a public object is pickled: under its public name, as plain data with a format number."""

from typing import Any, Self

from python_impl.saving.parts import as_plain, from_plain, is_public
from python_impl.saving.upgrades import FORMAT, upgrade

_FORMAT_KEY = "__format__"


class Saved:
    """The first base of each public class."""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if cls.__module__.startswith("python_impl.") and is_public(cls.__name__):
            cls.__module__ = "python_impl"  # pickle writes this as the class's address.

    def __getstate__(self) -> dict[str, Any]:
        return {_FORMAT_KEY: FORMAT, **as_plain(vars(self))}

    def __setstate__(self, state: dict[str, Any]) -> None:
        attributes = dict(state)
        written_in = attributes.pop(_FORMAT_KEY, 1)  # Format 1 had no number.
        if written_in > FORMAT:
            raise ValueError(
                f"This {type(self).__name__} was saved in format {written_in}, and this release "
                f"reads formats up to {FORMAT}. Upgrade r-parity."
            )
        vars(self).update(from_plain(attributes))
        upgrade(self, written_in)

    def __copy__(self) -> Self:
        """Without the round trip, since `Train` copies a model for each prediction."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin
