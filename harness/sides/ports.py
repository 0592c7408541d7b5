"""Calling a user's Python code in a worker, and holding it to its contract."""

import inspect
import itertools
import pickle
import reprlib
import sys
import traceback
import types
import uuid
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

import cloudpickle
import numpy as np

from harness.errors import HarnessError, unknown
from harness.execution.worker import time_limit
from harness.learners.declaration import Fitter
from harness.sides.frames import as_frame
from harness.sides.user_files import folder_of
from harness.study.data import FrameColumn
from harness.study.user_code import PythonCode, SourceFile
from python_impl.arrays import Floats, Ints
from python_impl.validation.validate import seeded

FitPredict = Callable[[Any, Any, Any], Floats]

_OUR_FOLDER = str(Path(__file__).parent.parent)
_user_folders: set[Path] = set()
_warned: set[tuple[type, str, int]] = set()


class PortError(HarnessError):
    """A user's Python code failed or broke its contract."""


def port_fitter(
    code: PythonCode,
    timeout: float,
    columns: Sequence[FrameColumn] = (),
    uses: str = "probabilities",
) -> Fitter:
    """A classifier or a function as a fitter. Each call gets copies of the inputs.

    With `columns`, the features are DataFrames. `uses` is the metric's, and says whether scores
    will do in place of probabilities.
    """
    port = _load(code, timeout)
    if inspect.isclass(port):
        port = _guarded(code, timeout, port)
    if hasattr(port, "fit"):
        function = _classifier_function(code, port, uses)
    else:
        function = _taking(code, port, "x_train", "y_train", "x_test", "seed")

    def fitter(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Floats:
        train, test = (_as_given(x, columns) for x in (x_train, x_test))
        value = _guarded(code, timeout, function, train, y_train.copy(), test, seed)
        return _probabilities(code, value, len(x_test), uses)

    return fitter


def _as_given(x: Any, columns: Sequence[FrameColumn]) -> Any:
    # A ported procedure hands on the DataFrames that it got.
    return as_frame(x, columns) if columns and isinstance(x, np.ndarray) else x.copy()


def port_estimate(
    code: PythonCode,
    timeout: float,
    x: Any,
    y: Ints,
    resamples: list[Ints],
    fit_predict: FitPredict,
) -> float:
    """The estimate of a port of the whole procedure."""
    function = _taking(code, _load(code, timeout), "x", "y", "resamples", "fit_predict")
    even = len({len(rows) for rows in resamples}) <= 1
    given = np.array(resamples) if even else [rows.copy() for rows in resamples]
    value = _guarded(code, timeout, function, x.copy(), y.copy(), given, fit_predict)
    return _one_number(code, value)


def reported_figure(code: PythonCode, timeout: float, x: Floats, y: Ints, seed: int) -> float:
    """What a user's function of the whole analysis reports."""
    function = _taking(code, _load(code, timeout), "x", "y", "seed")
    return _one_number(code, _guarded(code, timeout, function, x.copy(), y.copy(), seed))


def _one_number(code: PythonCode, value: Any) -> float:
    if isinstance(value, np.ndarray) and value.ndim == 0:
        value = value.item()
    if not isinstance(value, Real) or isinstance(value, bool):
        raise PortError(
            f"{code.label} must return one number, the estimate; got {reprlib.repr(value)}."
        )
    return float(value) if np.isfinite(float(value)) else np.nan


def _guarded(
    code: PythonCode, timeout: float, function: Callable[..., Any], *arguments: Any
) -> Any:
    try:
        with time_limit(timeout), warnings.catch_warnings():
            warnings.showwarning = _show_once
            return function(*arguments)
    except HarnessError:
        raise
    except BaseException as error:  # sys.exit too: a port's status must not pass for a verdict.
        report = traceback.TracebackException.from_exception(error)
        report.stack[:] = [f for f in report.stack if not f.filename.startswith(_OUR_FOLDER)]
        raise PortError(f"{code.label} failed.\n{''.join(report.format()).rstrip()}") from None


def _show_once(message: Any, category: Any, filename: str, lineno: int, *_: Any, **__: Any) -> None:
    """The same warning from each of a thousand fits would bury the verdict."""
    if (category, filename, lineno) not in _warned:
        _warned.add((category, filename, lineno))
        sys.stderr.write(warnings.formatwarning(message, category, filename, lineno))


@cache
def _load(code: PythonCode, timeout: float) -> Any:
    if code.file is None:
        return _guarded(code, timeout, pickle.loads, code.pickled)
    names = vars(_guarded(code, timeout, _module, code.file))
    if code.name not in names:
        public = [
            name for name, value in names.items() if name[0] != "_" and not inspect.ismodule(value)
        ]
        raise unknown(f"name in {code.file.path.name}", code.name, public)
    return names[code.name]


@cache
def _module(file: SourceFile) -> types.ModuleType:
    """Run the file as a module, under a name that cannot collide with a package's."""
    folder = folder_of(file)
    # A port and a procedure may each have a helper of the same name in its own folder.
    for name, loaded in list(sys.modules.items()):
        home = Path(getattr(loaded, "__file__", None) or "").parent
        if home in _user_folders - {folder} and not name.startswith("_port_"):
            del sys.modules[name]
    _user_folders.add(folder)
    packages = list(
        itertools.takewhile(
            lambda each: (each / "__init__.py").is_file(), [folder, *folder.parents]
        )
    )
    sys.path[:0] = [str(folder), *(str(top.parent) for top in packages[-1:])]
    module = types.ModuleType(f"_port_{uuid.uuid4().hex}")
    module.__package__ = ".".join(each.name for each in reversed(packages))
    module.__file__ = str(folder / file.path.name)
    sys.modules[module.__name__] = module
    cloudpickle.register_pickle_by_value(module)  # for a port that starts workers of its own
    exec(compile(file.text, module.__file__, "exec"), vars(module))
    return module


def _taking(code: PythonCode, function: Any, *parameters: str) -> Callable[..., Any]:
    try:
        inspect.signature(function).bind(*parameters)
    except TypeError:
        also = " or a scikit-learn classifier" if "x_test" in parameters else ""
        raise PortError(
            f"{code.label} must be a function of ({', '.join(parameters)}){also}."
        ) from None
    return function  # type: ignore[no-any-return]


def _classifier_function(code: PythonCode, classifier: Any, uses: str) -> Callable[..., Any]:
    has_probabilities = hasattr(classifier, "predict_proba")
    has_scores = uses != "probabilities" and hasattr(classifier, "decision_function")
    if not ((has_probabilities or has_scores) and hasattr(classifier, "get_params")):
        raise PortError(f"{code.label} must be a scikit-learn classifier that has predict_proba.")

    def fit_predict(x_train: Floats, y_train: Ints, x_test: Floats, seed: int) -> Any:
        model = seeded(classifier, seed, overrule=True)
        model.fit(x_train, y_train)
        if not has_probabilities:
            scores = np.asarray(model.decision_function(x_test), np.float64)
            return scores if uses == "ranks" else (scores > 0) * 1.0
        both = np.asarray(model.predict_proba(x_test))
        if both.shape != (len(x_test), 2):
            raise PortError(
                f"{code.label}: predict_proba must give two columns; got shape {both.shape}."
            )
        return both[:, list(getattr(model, "classes_", [0, 1])).index(1)]

    return fit_predict


def _probabilities(code: PythonCode, value: Any, rows: int, uses: str) -> Floats:
    wanted = f"{code.label} must return {rows} probabilities, one for each row of x_test"
    try:
        array = np.array(value)
    except ValueError:
        array = np.array(None)
    # Classes say all that a metric of classes needs, and counts are scores.
    is_whole = array.dtype.kind in "biu"
    if is_whole and (uses == "classes" or (uses == "ranks" and array.max(initial=0) > 1)):
        array = array.astype(np.float64)
    if array.dtype.kind != "f":
        labels = (
            " These look like class labels: use predict_proba."
            if array.dtype.kind in "biuU"
            else ""
        )
        raise PortError(f"{wanted}; got {reprlib.repr(value)}.{labels}")
    if array.shape != (rows,):
        column = " Return the positive class's column alone." if array.shape == (rows, 2) else ""
        raise PortError(f"{wanted}; got shape {array.shape}.{column}")
    if uses != "ranks" and ((array < 0).any() or (array > 1 + 1e-12).any()):
        raise PortError(
            f"{wanted}; got values from {np.nanmin(array):.4g} to {np.nanmax(array):.4g}."
        )
    return array.astype(np.float64)
