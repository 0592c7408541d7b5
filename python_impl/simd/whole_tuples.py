"""Compiled functions hand on our named tuples as one value, which takes far less code to say.

Numba would take a tuple apart at each call, down to its arrays' strides, and then rebuild it.
"""

from typing import Any

from numba import types
from numba.core.datamodel import default_manager, models


class _WholeTuple(models.TupleModel):  # type: ignore[misc]
    def get_argument_type(self) -> Any:
        return self.get_value_type()

    def as_argument(self, builder: Any, value: Any) -> Any:
        return value

    def from_argument(self, builder: Any, value: Any) -> Any:
        return value


def _model(manager: Any, of_type: Any) -> Any:
    is_ours = of_type.instance_class.__module__.startswith("python_impl.")
    return (_WholeTuple if is_ours else models.TupleModel)(manager, of_type)


def pass_tuples_whole() -> None:
    """The tuples of other packages are passed as before, since their cached code counts on it."""
    default_manager.register(types.NamedTuple, _model)
