"""The program's commands, with data frames in and out."""
import contextlib
import io
import os
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pandas

from subtower._library import Error, Note, call, library, strings, texts

Place = str | os.PathLike[str]
Models = Place | Sequence[Place]
Tables = dict[str, pandas.DataFrame]

POLL_MS = 50
# Subject 007 and the state 123 are not numbers, and a subject may be called NA.
TEXT_COLUMNS = ["subject", "start", "goal", "state", "disk", "predicted", "observed", "condition"]


def read(csv: Place | io.BytesIO) -> pandas.DataFrame:
    return pandas.read_csv(csv, dtype=dict.fromkeys(TEXT_COLUMNS, str), keep_default_na=False,
                           na_values=[""], float_precision="round_trip", low_memory=False)


def flags(options: dict[str, Any]) -> Iterator[str]:
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is True:
            yield flag
        elif value is not None and value is not False:
            yield from (f"{flag}={text}" for text in texts(value))


def run(command: str, operands: list[str], options: dict[str, Any]) -> tuple[bytes, Tables]:
    """The job has its own thread, so Ctrl-C is noticed between waits, and freeing stops it."""
    job = call("job_new", strings([command, *flags(options), "--", *operands]))
    try:
        while not (ended := library().subtower_job_wait(job, POLL_MS)):
            pass
        result = ended.contents
        messages = result.messages.decode(errors="replace").strip()
        if result.status != 0:
            raise Error(messages)
        if messages:
            warnings.warn(messages, Note, stacklevel=3)
        return result.output, {table.name.decode(): read(io.BytesIO(table.csv))
                               for table in result.tables[:result.table_count]}
    finally:
        library().subtower_job_free(job)


@contextlib.contextmanager
def as_files(data: pandas.DataFrame | Models | None) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as folder:
        if isinstance(data, pandas.DataFrame):
            path = os.path.join(folder, "frame.csv")
            data.to_csv(path, index=any(data.index.names))
            yield [path]
        else:
            yield [] if data is None else texts(data)


def import_protocols(data: pandas.DataFrame | Models, db: Place, **options: Any) -> str:
    """Stores a data frame, or files and folders, and returns the summary of what was read."""
    source = {"source": "a data frame"} if isinstance(data, pandas.DataFrame) else {}
    with as_files(data) as files:
        return run("import", files, {"db": db, **source, **options})[0].decode()


def protocols(db: Place, **options: Any) -> pandas.DataFrame:
    """The stored protocols, a row for each move."""
    return read(io.BytesIO(run("export", [], {"db": db, **options})[0]))


def fit(db: Place, model: Models, **options: Any) -> Tables:
    """Replays and scores. The tables include models, subjects, subjects_trials and moves."""
    with tempfile.TemporaryDirectory() as folder:
        asked = {"db": db, "model": model, "json": True, "moves": Path(folder, "moves.csv")}
        asked |= options
        return run("fit", [], asked)[1] | {"moves": read(str(asked["moves"]))}


def estimate(db: Place, model: Models, **options: Any) -> Tables:
    """Estimates parameters. The tables include models, parameters and subjects_parameters."""
    return run("estimate", [], {"db": db, "model": model, "json": True, **options})[1]


def simulate(model: Place, **options: Any) -> pandas.DataFrame:
    """Simulated protocols; with db, of the stored subjects' problems."""
    return read(io.BytesIO(run("simulate", texts(model), {**options, "out": "-"})[0]))


def fit_curves(data: pandas.DataFrame | Place | None = None, **options: Any) -> Tables:
    """Fits learning curves to the columns x and y of the data, or to db. See the table fits."""
    with as_files(data) as files:
        return run("curve", files, {"json": True, **options})[1]


def report(db: Place, out: Place, **options: Any) -> Tables:
    """Writes the report in the folder `out`, and returns its tables."""
    run("report", [], {"db": db, "out": out, **options})
    return {path.stem: read(path) for path in sorted(Path(out, "tables").glob("*.csv"))}
