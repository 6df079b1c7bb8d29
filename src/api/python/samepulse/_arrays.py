"""Checks of the arrays that users give."""

from collections.abc import Mapping
from typing import Any, Literal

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
    """What is missing or masked becomes NaN or NaT, and dates are in UTC."""
    kind = getattr(getattr(given, "dtype", None), "kind", "O")
    if hasattr(given, "iloc") or hasattr(given, "nlevels"):
        # Only pandas' own types of number have a missing value that isn't NaN.
        if kind in "fiub" and not isinstance(given.dtype, np.dtype):
            return np.asarray(given.to_numpy(np.float64, na_value=np.nan))
        if kind == "M":
            return np.asarray(given.to_numpy("datetime64[ns]"))
    if isinstance(given, list | tuple) and given and isinstance(given[0], np.ma.MaskedArray):
        given = [as_array(row, what) for row in given]
    if isinstance(given, np.ma.MaskedArray) and kind in "fiubOmM":
        missing: Any = np.array("NaT", given.dtype) if kind in "mM" else np.nan
        return np.where(given.mask, missing, given.data)
    try:
        return np.asarray(given)
    except ValueError:
        raise InputError(f"{what} has rows of different lengths") from None


def numbers(given: ArrayLike, what: str, order: Literal["C", "F"] = "C") -> Floats:
    """Contiguous doubles, with at least one dimension. In the order F, each column is so too."""
    array = np.atleast_1d(as_array(given, what))
    if array.dtype.kind == "O" and not any(isinstance(item, str | bytes) for item in array.flat):
        try:
            array = array.astype(np.float64)
        except (TypeError, ValueError):
            pass
    if array.dtype.kind not in "fiub":
        kind = "text" if array.dtype.kind in "US" else array.dtype
        raise InputError(f"{what} holds {kind}, and real numbers are needed")
    doubles: Floats = np.require(array, np.float64, [order, "A"])
    return doubles


def rows_of(
    given: ArrayLike, what: str, count: int, width: int, order: Literal["C", "F"] = "C"
) -> Floats:
    """A row of `width` values for each of `count` samples."""
    array = numbers(given, what, order)
    if array.shape not in [(count, width)] + [(count * width,)] * (1 in (count, width)):
        wanted = (count, width) if width > 1 else (count,)
        raise InputError(f"{what} has the shape {array.shape}, and {wanted} is needed")
    return array.reshape(count, width)


def check_are_times(times_s: Floats, what: str, advice: str = "") -> None:
    """They must be a series of finite numbers."""
    if times_s.ndim != 1:
        raise InputError(f"{what} has the shape {times_s.shape}, and one dimension is needed")
    if not (known := np.isfinite(times_s)).all():
        row = int(known.argmin())
        raise InputError(f"{what}[{row}] is {times_s[row]}, which is not a time{advice}")


def check_times(times_s: Floats, what: str, advice: str = "") -> None:
    """They must also rise strictly."""
    check_are_times(times_s, what, advice)
    if not (rises := times_s[1:] > times_s[:-1]).all():
        row = int(rises.argmin()) + 1
        raise InputError(
            f"{what}[{row}] is {times_s[row]}, which is no later than {times_s[row - 1]}{advice}"
        )


def other_rows(others: Mapping[str, ArrayLike | None], name: str, count: int) -> dict[str, Floats]:
    """Those of motion and contact that were given, checked, in the core's order."""
    return {
        role: rows_of(given, f"{name}: {role}", count, len(columns), "F")
        for role, columns in OTHER_COLUMNS.items()
        if (given := others.get(role)) is not None
    }
