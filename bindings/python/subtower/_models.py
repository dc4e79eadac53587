"""A model's parameters, and its log likelihood as a function of them."""
import ctypes
import itertools
import os
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy
import pandas
from numpy.typing import ArrayLike, NDArray

from subtower._library import LikelihoodOptions, call, library, strings, texts

COLUMNS = ["name", "type", "value", "minimum", "maximum", "free", "choices", "description"]


def describe(parameter_at: Callable[[Any, int], Any], handle: Any) -> pandas.DataFrame:
    found = itertools.takewhile(bool, (parameter_at(handle, i) for i in itertools.count()))
    rows = [(p.name.decode(), p.type.decode(), p.value, p.minimum, p.maximum, p.free,
             ",".join(choice.decode() for choice in p.choices[:p.choice_count]),
             (p.description or b"").decode()) for p in (pointer.contents for pointer in found)]
    return pandas.DataFrame(rows, columns=COLUMNS)


def parameters(model: str | os.PathLike[str]) -> pandas.DataFrame:
    """A row for each parameter. A boolean's value is 0 or 1, and a choice's an index from 0."""
    handle = call("model_open", os.fsencode(model), None, 0)
    try:
        return describe(library().subtower_model_parameter, handle)
    finally:
        library().subtower_model_free(handle)


class Likelihood:
    """The log likelihood that `estimate` maximises, as a function of the values of `names`.

    It is -inf outside `bounds`. If times count, log-time-sd is an argument unless it is set.
    """

    def __init__(self, db: str | os.PathLike[str], model: str | os.PathLike[str],
                 free: str | Sequence[str] | None = None, *, of: str | None = None,
                 set: Mapping[str, Any] | None = None, subject: str | Sequence[str] = (),
                 seed: int = 1989, jobs: int = 0) -> None:
        options = LikelihoodOptions(
            os.fsencode(db), os.fsencode(model), None if free is None else strings(texts(free)),
            strings(texts({} if set is None else set)), strings(texts(subject)),
            of.encode() if of else None, seed, jobs)
        self._handle = call("likelihood_new", options)
        self._lock = threading.Lock()
        weakref.finalize(self, library().subtower_likelihood_free, self._handle)
        table = describe(library().subtower_likelihood_parameter, self._handle)
        self.names: list[str] = list(table["name"])
        self.start: NDArray[numpy.float64] = table["value"].to_numpy(dtype=float)
        self.bounds: list[tuple[float, float]] = list(zip(table["minimum"], table["maximum"]))

    def __call__(self, values: ArrayLike, replay: bool = False) -> float:
        """With `replay`, the recorded formulas are first checked against real replays here."""
        return self._evaluate(values, replay, None)

    def gradient(self, values: ArrayLike) -> NDArray[numpy.float64]:
        """nan for a parameter that has no derivative."""
        slopes = numpy.empty(len(self.names))
        self._evaluate(values, False, slopes.ctypes.data)
        return slopes

    def _evaluate(self, values: ArrayLike, replay: bool, slopes: int | None) -> float:
        point = numpy.ascontiguousarray(values, dtype=float)
        height = ctypes.c_double()
        with self._lock:
            call("likelihood_evaluate", self._handle, point.ctypes.data, point.size, replay,
                 height, slopes)
        return height.value
