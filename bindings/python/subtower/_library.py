"""Finds libsubtower, and declares what is used of subtower/subtower.h."""
import ctypes
import functools
import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from ctypes import POINTER, c_bool, c_char_p, c_double, c_int, c_size_t, c_uint64, c_void_p
from pathlib import Path
from typing import Any

NAME = "libsubtower.0.dylib" if sys.platform == "darwin" else "libsubtower.so.0"


class Error(RuntimeError):
    """Subtower refused the input or the call."""


class Note(UserWarning):
    """Something was assumed or left out."""


class Failure(ctypes.Structure):
    _fields_ = [("message", ctypes.c_char * 2048)]


class Parameter(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("description", c_char_p), ("type", c_char_p),
                ("value", c_double), ("minimum", c_double), ("maximum", c_double),
                ("choices", POINTER(c_char_p)), ("choice_count", c_int), ("free", c_bool)]


class LikelihoodOptions(ctypes.Structure):
    _fields_ = [("database", c_char_p), ("model", c_char_p), ("free", POINTER(c_char_p)),
                ("settings", POINTER(c_char_p)), ("subjects", POINTER(c_char_p)),
                ("of", c_char_p), ("seed", c_uint64), ("threads", c_int)]


class Table(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("csv", c_char_p)]


class JobResult(ctypes.Structure):
    _fields_ = [("status", c_int), ("output", c_char_p), ("messages", c_char_p),
                ("tables", POINTER(Table)), ("table_count", c_size_t)]


FUNCTIONS: dict[str, tuple[Any, ...]] = {
    "model_open": (c_void_p, c_char_p, c_void_p, c_size_t, POINTER(Failure)),
    "model_parameter": (POINTER(Parameter), c_void_p, c_size_t),
    "model_free": (None, c_void_p),
    "likelihood_new": (c_void_p, POINTER(LikelihoodOptions), POINTER(Failure)),
    "likelihood_parameter": (POINTER(Parameter), c_void_p, c_size_t),
    "likelihood_evaluate": (c_bool, c_void_p, c_void_p, c_size_t, c_bool, POINTER(c_double),
                            c_void_p, POINTER(Failure)),
    "likelihood_free": (None, c_void_p),
    "job_new": (c_void_p, POINTER(c_char_p), POINTER(Failure)),
    "job_wait": (POINTER(JobResult), c_void_p, c_int),
    "job_free": (None, c_void_p),
}


def candidates() -> Iterator[str]:
    """The user's choice; or the library of the program on the PATH, installed or as built."""
    if "SUBTOWER_LIBRARY" in os.environ:
        yield os.environ["SUBTOWER_LIBRARY"]
        return
    if program := shutil.which("subtower"):
        folder = Path(program).resolve().parent
        for place in ("library", "../lib*", "../lib/*"):
            yield from map(str, folder.glob(f"{place}/{NAME}"))
    yield NAME


@functools.cache
def library() -> ctypes.CDLL:
    causes = []
    for path in candidates():
        try:
            loaded = ctypes.CDLL(path)
            for name, (result, *arguments) in FUNCTIONS.items():
                function = getattr(loaded, f"subtower_{name}")
                function.restype, function.argtypes = result, arguments
            return loaded
        except (OSError, AttributeError) as cause:
            causes.append(str(cause))
    raise Error("Install Subtower, or name its library in SUBTOWER_LIBRARY: " + "; ".join(causes))


def call(name: str, *arguments: Any) -> Any:
    """Calls a function that can fail."""
    failure = Failure()
    result = getattr(library(), f"subtower_{name}")(*arguments, failure)
    if not result:
        raise Error(failure.message.decode(errors="replace"))
    return result


def strings(items: Iterable[str]) -> Any:
    """A list that ends with null."""
    encoded = [os.fsencode(item) for item in items]
    return (c_char_p * (len(encoded) + 1))(*encoded)


def texts(value: Any) -> list[str]:
    """An option's values as the program takes them: a mapping gives NAME=VALUE."""
    if hasattr(value, "items"):
        return [f"{name}={texts(inner)[0]}" for name, inner in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [text for item in value for text in texts(item)]
    return [str(value).lower() if isinstance(value, bool) else str(value)]
