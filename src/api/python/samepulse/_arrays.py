"""Checks of the arrays that users give."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._calls import InputError
from ._types import Floats

# The columns of each channel beside the pulse, in the core's order.
OTHER_COLUMNS = {
    "motion": ("acc_x [g]", "acc_y [g]", "acc_z [g]"),
    "conductance": ("eda [uS]",),
    "temperature": ("skin_temp [C]",),
    "on_skin": ("on_skin",),
}


def as_array(given: Any, what: str) -> NDArray[Any]:
    """Missing and masked numbers become NaN, and dates are in UTC."""
    kind = getattr(getattr(given, "dtype", None), "kind", "O")
    if hasattr(given, "iloc") or hasattr(given, "nlevels"):
        if kind in "fiub":
            return np.asarray(given.to_numpy(np.float64, na_value=np.nan))
        if kind == "M":
            return np.asarray(given.to_numpy("datetime64[ns]"))
    if isinstance(given, np.ma.MaskedArray) and kind in "fiub":
        return np.where(given.mask, np.nan, given.data)
    try:
        return np.asarray(given)
    except ValueError:
        raise InputError(f"{what} has rows of different lengths") from None


def numbers(given: ArrayLike, what: str) -> Floats:
    """Contiguous doubles, with at least one dimension."""
    array = np.atleast_1d(as_array(given, what))
    if array.dtype.kind == "O" and not any(isinstance(item, str | bytes) for item in array.flat):
        try:
            array = array.astype(np.float64)
        except (TypeError, ValueError):
            pass
    if array.dtype.kind not in "fiub":
        kind = "text" if array.dtype.kind in "US" else array.dtype
        raise InputError(f"{what} holds {kind}, and real numbers are needed")
    doubles: Floats = np.require(array, np.float64, ["C", "A"])
    return doubles


def rows_of(given: ArrayLike, what: str, count: int, width: int) -> Floats:
    """A row of `width` values for each of `count` samples."""
    array = numbers(given, what)
    if array.shape not in [(count, width)] + [(count * width,)] * (1 in (count, width)):
        wanted = (count, width) if width > 1 else (count,)
        raise InputError(f"{what} has the shape {array.shape}, and {wanted} is needed")
    return array.reshape(count, width)


def check_times(times_s: Floats, what: str, advice: str = "") -> None:
    """They must be a series of numbers that rise strictly."""
    if times_s.ndim != 1:
        raise InputError(f"{what} has the shape {times_s.shape}, and one dimension is needed")
    if not (known := np.isfinite(times_s)).all():
        row = int(known.argmin())
        raise InputError(f"{what}[{row}] is {times_s[row]}, which is not a time{advice}")
    if not (rises := times_s[1:] > times_s[:-1]).all():
        row = int(rises.argmin()) + 1
        raise InputError(
            f"{what}[{row}] is {times_s[row]}, which is no later than {times_s[row - 1]}{advice}"
        )


def other_rows(others: Mapping[str, ArrayLike | None], name: str, count: int) -> dict[str, Floats]:
    """Those of motion and contact that were given, checked, in the core's order."""
    return {
        role: rows_of(given, f"{name}: {role}", count, len(columns))
        for role, columns in OTHER_COLUMNS.items()
        if (given := others.get(role)) is not None
    }
