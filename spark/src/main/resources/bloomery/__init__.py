"""Bloomery's filters for PySpark.

The bundle is both the library and this module::

    spark-submit --jars BUNDLE.jar --py-files BUNDLE.jar job.py

    fresh = bloomery.unseen(events, "s3a://lake/seen", "2026-03-01", "event_id")

A key is one column or several. The path of a lookup is a file, a folder or a glob.
"""

from __future__ import annotations

import datetime
import os
from dataclasses import dataclass
from typing import Any, Mapping, Sequence, Union

from py4j.java_gateway import JavaPackage
from pyspark import SparkContext
from pyspark.sql import Column, DataFrame, functions

__all__ = [
    "Stats",
    "add",
    "anti_join",
    "build",
    "contains",
    "look_up_by_segment",
    "merge",
    "rate",
    "semi_join",
    "unseen",
]

Path = Union[str, "os.PathLike[str]"]

_DEFAULT_RATE = 0.01


@dataclass(frozen=True)
class Stats:
    """How full a filter is. `rate` is its promise up to `capacity` keys."""

    capacity: int
    rate: float
    bits: int
    estimated_keys: int
    current_rate: float


def unseen(
    frame: DataFrame,
    folder: Path,
    run: str | int | datetime.date,
    *columns: str,
    rate: float | None = None,
    keys: str | None = None,
    skip_invalid: bool = False,
    allow_empty: bool = False,
) -> DataFrame:
    """Records a run, and returns one row for each key that no earlier run has seen.

    Rows with a null key are all kept. Running an id again gives the same rows.
    In `foreachBatch`, pass the batch id as `run`. `rate` is how often an unseen
    row may be dropped, 1e-9 unless given.
    """
    if not isinstance(run, (str, int, datetime.date)):
        raise TypeError(f"run must be a string, a date or a batch id, got {run!r}")
    job = _job(frame, columns, keys, None, skipInvalid=skip_invalid, allowEmpty=allow_empty)
    total = _filters().UNSEEN_RATE if rate is None else float(rate)
    name = run.isoformat() if isinstance(run, datetime.date) else run
    return DataFrame(job.unseen(total, os.fspath(folder), name), frame.sparkSession)


def build(
    frame: DataFrame,
    path: Path,
    *columns: str,
    rate: float = _DEFAULT_RATE,
    capacity: int | None = None,
    kind: str = "bloom",
    keys: str | None = None,
    metadata: Mapping[str, str] | None = None,
    skip_invalid: bool = False,
    overfill: bool = False,
    allow_empty: bool = False,
) -> Stats:
    """Builds a filter at a path or a Redis URL.

    It is sized to its keys, unless `capacity` leaves room for more. `kind` is
    bloom, classic or ribbon. `keys` names a type for each column, such as
    "domain" or "long,url".
    """
    job = _job(
        frame,
        columns,
        keys,
        metadata,
        skipInvalid=skip_invalid,
        overfill=overfill,
        allowEmpty=allow_empty,
    )
    if capacity is None:
        return _stats(job.build(_variant(kind), float(rate), os.fspath(path)))
    return _stats(job.build(_plan(kind, capacity, rate), os.fspath(path)))


def add(
    frame: DataFrame,
    path: Path,
    *columns: str,
    capacity: int | None = None,
    rate: float | None = None,
    keys: str | None = None,
    metadata: Mapping[str, str] | None = None,
    skip_invalid: bool = False,
    overfill: bool = False,
) -> Stats:
    """Adds keys to a Bloom filter in one step, unless they take it past its rate.

    If there is no filter yet, `capacity` and `rate` plan one.
    """
    if capacity is None and rate is not None:
        raise ValueError("rate plans a new filter, so it needs a capacity too")
    job = _job(frame, columns, keys, metadata, skipInvalid=skip_invalid, overfill=overfill)
    if capacity is None:
        return _stats(job.add(os.fspath(path)))
    plan = _plan("bloom", capacity, _DEFAULT_RATE if rate is None else rate)
    return _stats(job.add(plan, os.fspath(path)))


def merge(sources: Path | Sequence[Path], target: Path) -> Stats:
    """Stores the union of some Bloom filters of one plan."""
    return _stats(_filters().merge(_paths(sources), os.fspath(target)))


def contains(path: Path | Sequence[Path], *columns: str | Column) -> Column:
    """Returns whether any of the filters may hold each row's key, or null for a null key."""
    key = [(functions.col(one) if isinstance(one, str) else one)._jc for one in columns]
    return Column(_filters().contains(_paths(path), _array("org.apache.spark.sql.Column", key)))


def rate(path: Path | Sequence[Path]) -> float:
    """Returns the false-positive rate of a lookup in all of the filters."""
    return float(_filters().rate(_strings(_paths(path))))


def semi_join(rows: DataFrame, listed: DataFrame, path: Path, *columns: str) -> DataFrame:
    """Returns exactly the rows whose key is in `listed`, of which `path` is a filter."""
    joined = _filters().semiJoin(rows._jdf, listed._jdf, os.fspath(path), _strings(columns))
    return DataFrame(joined, rows.sparkSession)


def anti_join(rows: DataFrame, listed: DataFrame, path: Path, *columns: str) -> DataFrame:
    """Returns exactly the rows that `semi_join` leaves out."""
    joined = _filters().antiJoin(rows._jdf, listed._jdf, os.fspath(path), _strings(columns))
    return DataFrame(joined, rows.sparkSession)


def look_up_by_segment(frame: DataFrame, path: Path, answer: str, *columns: str) -> DataFrame:
    """Adds what `contains` would give as `answer`, for a filter too large for an executor."""
    answered = _filters().lookUpBySegment(frame._jdf, os.fspath(path), answer, _strings(columns))
    return DataFrame(answered, frame.sparkSession)


def _job(
    frame: DataFrame,
    columns: Sequence[str],
    keys: str | None,
    metadata: Mapping[str, str] | None,
    **allowed: bool,
) -> Any:
    job = getattr(_filters(), "from")(frame._jdf, _strings(columns))
    if keys is not None:
        key_type = _java("dev.bloomery.screening.internal.KeyType")
        types = [key_type.named(name) for name in keys.split(",")]
        job = job.keys(_java("dev.bloomery.screening.internal.KeySchema").of(types, False).keys())
    if metadata is not None:
        job = job.metadata(_java("dev.bloomery.Metadata").of(dict(metadata)))
    for option, wanted in allowed.items():
        job = getattr(job, option)() if wanted else job
    return job


def _variant(kind: str) -> Any:
    return _java("dev.bloomery.filters.FilterVariant").named(kind)


def _plan(kind: str, capacity: int, rate: float) -> Any:
    return _java("dev.bloomery.filters.FilterPlan").of(_variant(kind), int(capacity), float(rate))


def _stats(stats: Any) -> Stats:
    return Stats(
        stats.capacity(), stats.rate(), stats.bits(), stats.estimatedKeys(), stats.currentRate()
    )


def _paths(paths: Path | Sequence[Path]) -> list[str]:
    several = [paths] if isinstance(paths, (str, os.PathLike)) else paths
    return [os.fspath(path) for path in several]


def _strings(values: Sequence[str]) -> Any:
    for value in values:
        if not isinstance(value, str):
            raise TypeError(f"expected a column's name as each argument, got {value!r}")
    return _array("java.lang.String", values)


def _array(element: str, values: Sequence[Any]) -> Any:
    array = _gateway().new_array(_java(element), len(values))
    for index, value in enumerate(values):
        array[index] = value
    return array


def _filters() -> Any:
    return _java("dev.bloomery.spark.SparkFilters")


def _java(name: str) -> Any:
    found = getattr(_gateway().jvm, name)
    if isinstance(found, JavaPackage):
        raise RuntimeError("Spark's JVM lacks Bloomery; give the bundle to --jars or spark.jars")
    return found


def _gateway() -> Any:
    if SparkContext._gateway is None:
        raise RuntimeError("start a SparkSession first, and a classic one, not Spark Connect")
    return SparkContext._gateway
