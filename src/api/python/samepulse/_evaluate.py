"""Error rates on a data set."""

from __future__ import annotations

import csv
import io
import json
import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Union

from . import _native, _plots
from ._calls import InputError, encoded, flags, optional, refusals
from ._recording import Recording, Source, input_of
from ._types import CameraMethod, Method, Path, Polarity, Security, TimeUnit

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas

Job = Literal["guard", "match", "camera"]
Data = Union[
    Path, Iterable[Path], Iterable[Mapping[str, Any]], Mapping[Any, Source], "pandas.DataFrame"
]
_LABELS = ("person", "session", "device", "condition")


@dataclass(frozen=True)
class Figure:
    """One figure of an evaluation. A share is from 0 to 1."""

    #: None when there were no trials, and infinite for "never".
    value: float | None
    #: 95%, by resampling people.
    interval: tuple[float, float] | None
    unit: Literal["count", "share", "seconds", "number"]
    #: The heading and the row of the command's table.
    group: str
    label: str
    #: It is a part of the figure before it, such as one cause of locks.
    is_part: bool


@dataclass(frozen=True, repr=False)
class Evaluation:
    """What `evaluate` measured. Printed, it is the command's table."""

    job: Job
    people: int
    recordings: int
    hours: float
    #: For each method, its figures by the keys of the command's `--json`.
    methods: dict[str, dict[str, Figure]]
    #: What a reader must know to judge the figures.
    notes: tuple[str, ...]
    _charts: tuple[dict[str, Any], ...]
    _trials: str
    _json: str
    _text: str
    _html: str

    def __repr__(self) -> str:
        return self._text

    @property
    def trials(self) -> list[dict[str, str | float | None]]:
        """Each of the guard's, with the columns of `--list`."""
        return [
            {key: _trial_cell(key, cell) for key, cell in row.items()}
            for row in csv.DictReader(io.StringIO(self._trials))
        ]

    def to_dict(self) -> dict[str, Any]:
        """The object of `--json`."""
        return dict(json.loads(self._json))

    def to_html(self) -> str:
        """The self-contained page of `--report`."""
        return self._html

    def to_frame(self, table: str = "figures") -> pandas.DataFrame:
        """A row for each of the "figures", "trials", "people", "devices" or "conditions"."""
        tables: dict[str, list[dict[str, Any]]] = {"figures": [], "trials": self.trials}
        for method, figures in self.methods.items():
            for key, figure in figures.items():
                low, high = figure.interval or (None, None)
                tables["figures"].append(
                    {"method": method, "key": key, "value": figure.value, "low": low, "high": high}
                    | {"unit": figure.unit, "group": figure.group, "label": figure.label}
                )
            for key, rows in (self.to_dict()["methods"][method] or {}).items():
                if isinstance(rows, list) and rows and isinstance(rows[0], dict):
                    tables.setdefault(key, []).extend({"method": method} | row for row in rows)
        if table not in tables:
            raise InputError(f"table: {table} not in {{{','.join(tables)}}}")
        return optional("pandas").DataFrame(tables[table])

    def plot(self) -> matplotlib.figure.Figure:
        """Each share with its interval, and the curves of the report."""
        return _plots.evaluation(self)


def _trial_cell(key: str, cell: str) -> str | float | None:
    if not cell:
        return None
    return float(cell) if key.endswith("_s") else cell


def _is_path(given: object) -> bool:
    return isinstance(given, str | bytes | os.PathLike)


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def _row(given: object, place: str, in_pairs: bool) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise InputError(f"{place}: a dict of a manifest's columns is needed, not {given!r:.60}")
    row = {key: cell for key, cell in given.items() if not _is_blank(cell)}
    recordings = ["token", "wearable"] if in_pairs else ["file" if "file" in row else "recording"]
    columns = [*_LABELS, *recordings] + ["offset"] * in_pairs
    if unknown := [key for key in row if key not in columns]:
        raise InputError(f"{place}: its '{unknown[0]}' is none of {', '.join(columns)}")
    if missing := [key for key in ("person", *recordings) if key not in row]:
        raise InputError(f"{place}: has no '{missing[0]}'")
    offset_s = row.get("offset", 0)
    if isinstance(offset_s, str) or not abs(offset_s) <= 1e11:
        raise InputError(f"{place}: its 'offset', {offset_s!r}, is not a number of seconds")
    labels = {label: str(row.get(label, "")) for label in _LABELS}
    return labels | {"offset": offset_s, "recordings": [input_of(row[key]) for key in recordings]}


def _manifests(data: Any, name: str, in_pairs: bool) -> list[tuple[bytes, list[dict[str, Any]]]]:
    if data is None:
        return []
    if _is_path(data):
        data = [data]
    elif isinstance(data, Recording):
        raise InputError(f"{name}: give several people's, as {{person: recording}}")
    elif hasattr(data, "iloc"):
        data = data.to_dict("records")
    elif isinstance(data, Mapping):
        data = [{"person": person, "recording": recording} for person, recording in data.items()]
    items = list(data)
    if not items:
        raise InputError(f"{name}: lists no recordings")
    if all(map(_is_path, items)):
        return [(encoded(path), []) for path in items]
    rows = [_row(item, f"{name}: row {index}", in_pairs) for index, item in enumerate(items)]
    return [(encoded(f"<{name} in memory>"), rows)]


def evaluate(
    job: Job,
    data: Data | None = None,
    *,
    method: Method | None = None,
    model: Path | None = None,
    security: Security | None = None,
    seed: int | None = None,
    strangers: int | None = None,
    calibrate: Path | None = None,
    threads: int | None = None,
    rate_hz: float | None = None,
    channel: str | int | None = None,
    polarity: Polarity | None = None,
    time_unit: TimeUnit | None = None,
    camera: CameraMethod | None = None,
    trials: str | Iterable[str] | None = None,
    lead_s: float | None = None,
    pulse_only: bool = False,
    second: Data | None = None,
    take_offs: Path | Iterable[Path] = (),
    false_locks_per_hour: float | None = None,
    curves: bool = False,
    every_s: float | None = None,
    guard_model: Path | None = None,
    **paper: float,
) -> Evaluation:
    """Measures error rates, as `samepulse eval JOB` does. Each keyword is one of its flags.

    >>> people = {seed: samepulse.simulate(seed, duration_s=400) for seed in (1, 2, 3)}
    >>> rates = samepulse.evaluate("guard", people, method="default", trials="swap", strangers=2)
    >>> caught = rates.methods["default"]["swaps_caught_180s"]
    >>> caught.interval[0] <= caught.value <= caught.interval[1]
    True
    >>> rates.notes[0]
    'This data is simulated, so these figures say nothing of accuracy on people.'

    Parameters
    ----------
    data
        A manifest's path, or several to pool. Or its rows, as dicts or a data frame, with
        recordings in memory or paths: `person` and `recording` for the guard, and else `person`,
        `token`, `wearable` and perhaps `offset`. They may have `session`, `device` and
        `condition`. For the guard, a dict from people to recordings will do.
    method, model
        By default, both shipped methods are measured.
    calibrate
        Fit the thresholds to this data, and write them to this file, for `model`.
    threads
        At most so many. By default, one for each core.
    rate_hz, channel, polarity, time_unit, camera
        How files are read.
    trials, lead_s, pulse_only, second, take_offs, false_locks_per_hour, **paper
        For the guard. `trials` names kinds, such as ["owner", "swap"], and `second` is data as
        for the match.
    curves
        For the guard: also play the trials for the curves of false locks against swaps caught.
    every_s, guard_model
        For the match.
    """
    if job not in ("guard", "match", "camera"):
        raise InputError(f"job: {job!s:.60} not in {{guard,match,camera}}")
    if data is None and job != "guard":
        raise InputError("give a manifest, or recordings")
    given = flags(
        method=method,
        model=model,
        security=security,
        seed=seed,
        strangers=strangers,
        calibrate=calibrate,
        threads=threads,
        rate_hz=rate_hz,
        channel=channel,
        polarity=polarity,
        time_unit=time_unit,
        camera=camera,
        trials=trials if trials is None or isinstance(trials, str) else ",".join(trials),
        lead_s=lead_s,
        pulse_only=pulse_only or None,
        false_locks_per_hour=false_locks_per_hour,
        every_s=every_s,
        guard_model=guard_model,
        **paper,
    )
    tables = [take_offs] if isinstance(take_offs, str | os.PathLike) else take_offs
    manifests = _manifests(data, "data", job != "guard")
    pairs = _manifests(second, "second", True)
    with refusals():
        said = _native.evaluate(job, manifests, pairs, list(map(encoded, tables)), curves, given)
    methods = {
        name: {figure.pop("key"): Figure(**figure) for figure in figures}
        for name, figures in said["methods"].items()
    }
    sizes = json.loads(said["json"])
    return Evaluation(
        job=job,
        methods=methods,
        notes=said["notes"],
        **{key: sizes[key] for key in ("people", "recordings", "hours")},
        **{f"_{key}": said[key] for key in ("charts", "trials", "json", "text", "html")},
    )
