"""Keys of stored replies. They follow from the fields, so that no field can be forgotten."""

from dataclasses import fields
from typing import Any


def parts_of(value: Any) -> list[Any]:
    """A dataclass's fields in order, each as its own ``key`` if it has one.

    Recordings hold these keys. A new field changes them, and so needs a migration.
    """
    own = (getattr(value, each.name) for each in fields(value))
    return [getattr(each, "key", each) for each in own]
