"""Turns arrays and data frames into the columns that the core reads as it does a file's."""

import re
import sys
import tempfile
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import OTHER_COLUMNS, as_array, check_times, numbers, other_rows
from ._calls import InputError, flags
from ._types import Floats

# Its name, its numbers, and for dates the Unix time from which those count seconds.
Column = tuple[str, Floats, float | None]
_TIME = "time [s]"
_MOST_CHANNELS = 8


def _is_pandas(given: object, kind: str) -> bool:
    return isinstance(given, getattr(sys.modules.get("pandas"), kind, ()))


def _has_telling_index(given: Any) -> bool:
    return not _is_pandas(given.index, "RangeIndex") or given.index.name is not None


def _name_of_pulse(values: object) -> str:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name else "ppg"


def is_table(given: Any, has_times: bool) -> bool:
    """Whether it has columns with names, or times of its own."""
    if _is_pandas(given, "Series"):
        return _has_telling_index(given) and not has_times
    fields = getattr(getattr(given, "dtype", None), "names", None)
    return _is_pandas(given, "DataFrame") or isinstance(given, Mapping) or fields is not None


def _column(title: str, given: Any, what: str) -> Column:
    array = as_array(given, what)
    if array.ndim != 1:
        raise InputError(f"{what} has the shape {array.shape}, and one dimension is needed")
    second = np.timedelta64(1, "s")
    if array.dtype.kind == "m":
        return _TIME, array / second, None
    if array.dtype.kind == "M" and array.size > 0:
        first = array[np.isnat(array).argmin()]
        return _TIME, (array - first) / second, float((first - np.datetime64(0, "s")) / second)
    return title, numbers(array, what), None


def read_arrays(
    name: str,
    values: Any,
    times_s: ArrayLike | None,
    others: Mapping[str, ArrayLike | None],
    **settings: object,
) -> dict[str, Any]:
    if isinstance(values, str | bytes) or hasattr(values, "__fspath__"):
        raise InputError(f"{values!s}: Recording takes samples: for a file, use read()")
    pulse = numbers(values, f"{name}: values", "F")
    if pulse.ndim > 2 or (pulse.ndim == 2 and not 1 <= pulse.shape[1] <= _MOST_CHANNELS):
        raise InputError(
            f"{name}: values has the shape {pulse.shape}, and needs a row for each sample, with 1 "
            f"to {_MOST_CHANNELS} channels: transpose it, or pick the pulse"
        )
    channels = list(pulse.T) if pulse.ndim == 2 else [pulse]
    columns: list[Column] = []
    for number, channel in enumerate(channels, 1):
        if len(channels) > 1 and len(channel) > 1 and (channel[1:] >= channel[:-1]).all():
            if channel[-1] > channel[0]:
                raise InputError(
                    f"{name}: values[:, {number - 1}] rises as a clock does: give it as times_s"
                )
        title = f"ppg{number}" if len(channels) > 1 else _name_of_pulse(values)
        columns.append((title, np.ascontiguousarray(channel), None))
    if times_s is not None:
        columns.append(_column(_TIME, times_s, f"{name}: times_s"))
        times = columns[-1][1]
        if len(times) != len(pulse):
            raise InputError(f"{name}: has {len(pulse)} samples and {len(times)} times")
        advice = ": to mend it as in a file, give {'time': times_s, 'ppg': values} as the values"
        check_times(times, f"{name}: times_s", advice)
    for role, rows in other_rows(others, name, len(pulse)).items():
        for title, values_of_one in zip(OTHER_COLUMNS[role], rows.T):
            columns.append((title, np.ascontiguousarray(values_of_one), None))
    return _native.read_columns(name, columns, flags(**settings))


def _title(label: object) -> str:
    """A number is no name, and neither is what `read_csv` calls a column that has none."""
    return "" if isinstance(label, int) or re.fullmatch(r"Unnamed: \d+", str(label)) else str(label)


def _label_of_index(level: Any) -> Any:
    """Whole numbers with no name count the samples, or else are a clock too coarse for that."""
    if level.name or level.dtype.kind not in "iu":
        return level.name or ""
    return "ticks" if level.is_monotonic_increasing and not level.is_unique else "sample"


def _index_columns(frame: Any) -> list[tuple[Any, Any]]:
    levels = map(frame.index.get_level_values, range(frame.index.nlevels))
    return [(_label_of_index(level), level) for level in levels if _has_telling_index(frame)]


def _aligned(name: str, columns: Mapping[Any, Any]) -> Any:
    """Series make a frame, so that their index is read."""
    if not any(_is_pandas(c, "Series") and _has_telling_index(c) for c in columns.values()):
        return columns
    try:
        return sys.modules["pandas"].DataFrame(dict(columns))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: its columns don't fit one index: {error}") from None


def _read_as_text(name: str, named: list[tuple[str, Any]], **settings: object) -> dict[str, Any]:
    """For columns of text, which may be dates, flags or labels: the reader of files can tell."""
    pandas = sys.modules["pandas"]
    frame = pandas.DataFrame({place: column.array for place, (_, column) in enumerate(named)})
    titles = [title for title, _ in named]
    # A header that ends in empty cells could be a title, as a spreadsheet pads one.
    if any(titles) and not titles[-1]:
        titles[-1] = f"column {len(titles)}"
    with tempfile.TemporaryFile() as file:
        frame.to_csv(file, index=False, header=any(titles) and titles, na_rep="NaN")
        file.seek(0)
        return _native.read_text(name, file.fileno(), flags(**settings))


def read_table(name: str, table: Any, channel: object, **settings: object) -> dict[str, Any]:
    if _is_pandas(table, "Series"):
        table = table.to_frame(_name_of_pulse(table))
    if isinstance(table, Mapping):
        table = _aligned(name, table)
    is_frame = _is_pandas(table, "DataFrame")
    if isinstance(table, np.ndarray):
        table = {field: table[field] for field in table.dtype.names or ()}
    labelled = list(table.items()) + (_index_columns(table) if is_frame else [])
    labels = [label for label, _ in labelled]
    # `channel` may mean a label that is a number.
    if isinstance(channel, int | np.integer) and channel in labels:
        channel = labels.index(channel) + 1
    named = [(_title(label), column) for label, column in labelled]
    if is_frame and len(table) > 0 and any(c.dtype.kind not in "fiubmM" for _, c in named):
        return _read_as_text(name, named, channel=channel, **settings)
    columns = [_column(title, column, f"{name}: column '{title}'") for title, column in named]
    return _native.read_columns(name, columns, flags(channel=channel, **settings))
