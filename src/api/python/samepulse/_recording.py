"""A recording in memory, from a file or from arrays."""

from __future__ import annotations

import copy
import os
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Union

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native, _plots, _tables
from ._arrays import OTHER_COLUMNS
from ._calls import InputError, encoded, flags, optional, refusals
from ._types import CameraMethod, Floats, OtherChannel, Path, Polarity, Singles, TimeUnit

if TYPE_CHECKING:
    from collections.abc import Mapping

    import matplotlib.figure
    import pandas

_PER_SAMPLE = ("times_s", "values", "_others", "_delays_s", "_clock_steps")


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Recording:
    """A pulse wave with its times, and any channels of motion and contact. It never changes.

    >>> wave = samepulse.simulate(sensor="finger", duration_s=60).values
    >>> samepulse.Recording(wave, rate_hz=125)
    <Recording 'array': 60.0 s at 125 Hz of ppg>

    In a data frame or a dict, the clock and the channels are found as they are in a CSV file:

    >>> table = {"millis": 8 * np.arange(wave.size), "IR": wave, "eda": np.ones(wave.size)}
    >>> samepulse.Recording(table)
    <Recording 'table': 60.0 s at 125 Hz of IR, with conductance>

    Parameters
    ----------
    values
        The pulse, of shape (samples,) or (samples, channels), with NaN where a sample is missing.
        Or a table: a pandas frame or series, a dict of columns, or an array with named fields.
    rate_hz
        Needed if there are no times. With times it respaces the samples, and keeps the holes.
    times_s
        Seconds that rise strictly, or NumPy's dates or durations.
    polarity
        Which way the systolic peaks point. By default it is judged from the beats.
    motion, conductance, temperature, on_skin
        A value for each sample: three axes in g, µS, °C, and 1 or 0. NaN is no news.
    channel, time_unit
        For a table: its pulse's name, or number from 1; and the unit of its times.
    name
        What messages and plots call it.
    """

    name: str
    format: str
    rate_hz: float
    times_s: Floats
    #: A column for each of `channels`, unless there is only one.
    values: Floats
    channels: tuple[str, ...]
    other_channels: tuple[OtherChannel, ...]
    polarity: Polarity
    #: Added to a time, it gives Unix time. By it, two recordings that both have one are aligned.
    calendar_offset_s: float | None
    #: Its time counts from its first picture, though the pulse starts later.
    is_video: bool
    #: Where a video has no pulse, and why: the start, the end and the advice.
    troubles: tuple[tuple[float, float, str], ...]
    notes: tuple[str, ...]
    _others: Singles
    _delays_s: Floats
    _clock_steps: NDArray[np.uint8]

    def __init__(
        self,
        values: ArrayLike | pandas.DataFrame | Mapping[str, ArrayLike],
        rate_hz: float | None = None,
        *,
        times_s: ArrayLike | None = None,
        polarity: Polarity | None = None,
        motion: ArrayLike | None = None,
        conductance: ArrayLike | None = None,
        temperature: ArrayLike | None = None,
        on_skin: ArrayLike | None = None,
        channel: str | int | None = None,
        time_unit: TimeUnit | None = None,
        name: str | None = None,
    ) -> None:
        others = dict(zip(OTHER_COLUMNS, (motion, conductance, temperature, on_skin)))
        is_table = _tables.is_table(values, times_s is not None)
        name = str(name or ("table" if is_table else "array"))
        with refusals():
            if is_table:
                if any(given is not None for given in (times_s, *others.values())):
                    raise InputError(f"{name}: give a table its times and channels as columns")
                fields = _tables.read_table(
                    name, values, channel, rate_hz=rate_hz, polarity=polarity, time_unit=time_unit
                )
            else:
                if time_unit is not None or (channel is not None and not hasattr(values, "name")):
                    raise InputError(f"{name}: channel and time_unit are for tables, not arrays")
                fields = _tables.read_arrays(
                    name,
                    values,
                    times_s,
                    others,
                    rate_hz=rate_hz,
                    polarity=polarity,
                    channel=channel,
                )
        if fields["calendar_offset_s"] is None and is_table:
            fields["calendar_offset_s"] = getattr(values, "attrs", {}).get("calendar_offset_s")
        self.__setstate__(vars(recording_of(name, fields)))

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        for array in _PER_SAMPLE:
            getattr(self, array).flags.writeable = False

    def __len__(self) -> int:
        return len(self.times_s)

    def __repr__(self) -> str:
        others = f", with {', '.join(self.other_channels)}" if self.other_channels else ""
        return (
            f"<Recording {self.name!r}: {self.duration_s:.1f} s at {self.rate_hz:.5g} Hz of "
            f"{', '.join(self.channels)}{others}>"
        )

    @property
    def duration_s(self) -> float:
        """From the first sample to the end of the last one's period."""
        return float(self.times_s[-1] - self.times_s[0] + 1 / self.rate_hz)

    @property
    def motion(self) -> Singles | None:
        """Acceleration along three axes, in g."""
        return self._others[:, :3] if "motion" in self.other_channels else None

    @property
    def conductance(self) -> Singles | None:
        """Of the skin, in µS."""
        return self._other_columns().get(OTHER_COLUMNS["conductance"][0])

    @property
    def temperature(self) -> Singles | None:
        """Of the skin, in °C."""
        return self._other_columns().get(OTHER_COLUMNS["temperature"][0])

    @property
    def on_skin(self) -> Singles | None:
        """The device's own verdict: 1 or 0."""
        return self._other_columns().get(OTHER_COLUMNS["on_skin"][0])

    def _other_columns(self) -> dict[str, Singles]:
        titles = (title for role in self.other_channels for title in OTHER_COLUMNS[role])
        return dict(zip(titles, self._others.T))

    def between(self, from_s: float, to_s: float) -> Recording:
        """The part from one time until another, both counted from the first sample.

        >>> samepulse.simulate(duration_s=60).between(10, 40)
        <Recording 'simulated ring, seed 1, session 1': 30.0 s at 100 Hz of ppg>
        """
        first, end = np.searchsorted(self.times_s - self.times_s[0], (from_s, to_s))
        if not from_s < to_s or first == end:
            raise InputError(f"{self.name}: has no samples from {from_s} s to {to_s} s")
        parts = {array: getattr(self, array)[first:end] for array in _PER_SAMPLE}
        return changed(self, is_video=False, **parts)

    def to_frame(self) -> pandas.DataFrame:
        """A row for each sample. `Recording` makes the same of it again.

        If the clock has stepped, a column `clock_stepped` says where. If the polarity is known, a
        column `polarity` holds 1 for up or -1 for down. `calendar_offset_s` is in its `attrs`.
        """
        pulses = self.values.reshape(len(self), -1).T
        named: list[tuple[str, NDArray[Any]]] = [("time_s", self.times_s)]
        named += [*zip(self.channels, pulses), *self._other_columns().items()]
        if self._clock_steps.any():
            named.append(("clock_stepped", self._clock_steps))
        if self.polarity != "auto":
            named.append(("polarity", np.full(len(self), 1 if self.polarity == "up" else -1)))
        titles, columns = zip(*named)
        frame = optional("pandas").DataFrame(dict(enumerate(columns))).set_axis(titles, axis=1)
        frame.attrs["calendar_offset_s"] = self.calendar_offset_s
        return frame

    def plot(self) -> matplotlib.figure.Figure:
        """Each channel over time."""
        return _plots.recording(self)


# What the functions take for a recording.
Source = Union[Recording, Path, "pandas.DataFrame", "Mapping[str, ArrayLike]"]


def changed(recording: Recording, **fields: object) -> Recording:
    made = copy.copy(recording)
    made.__setstate__(fields)
    return made


def recording_of(name: str, fields: dict[str, Any]) -> Recording:
    """From what the core has read."""
    times_s = np.frombuffer(fields.pop("times_s"))
    pulse = np.frombuffer(fields.pop("pulse")).reshape(len(times_s), -1)
    arrays = {
        "times_s": times_s,
        "values": pulse[:, 0] if pulse.shape[1] == 1 else pulse,
        "_others": np.frombuffer(fields.pop("others"), np.float32).reshape(len(times_s), -1),
        "_delays_s": np.frombuffer(fields.pop("delays_s")),
        "_clock_steps": np.frombuffer(fields.pop("clock_steps"), np.uint8),
    }
    recording = Recording.__new__(Recording)
    recording.__setstate__({"name": encoded(name).decode(errors="replace"), **fields, **arrays})
    return recording


def input_of(source: Source) -> bytes | Recording:
    """A file is left to the core, which reads it in constant memory."""
    if isinstance(source, str | bytes | os.PathLike):
        return encoded(source)
    if isinstance(source, Recording):
        return source
    if _tables.is_table(source, False):
        return Recording(source)
    raise InputError(
        f"a recording, a path or a table is needed, and not {type(source).__name__}: "
        "for bare samples, give Recording(values, rate_hz=...)"
    )


def name_of(source: bytes | Recording) -> str:
    return source.name if isinstance(source, Recording) else source.decode(errors="replace")


def read(
    path: Path,
    *,
    rate_hz: float | None = None,
    channel: str | int | None = None,
    polarity: Polarity | None = None,
    time_unit: TimeUnit | None = None,
    camera: CameraMethod | None = None,
) -> Recording:
    """Reads any recording that the commands read, or the pulse in a video.

    >>> samepulse.simulate(duration_s=60).to_frame().to_csv("ring.csv", index=False)
    >>> samepulse.read("ring.csv")
    <Recording 'ring.csv': 60.0 s at 100 Hz of ppg>

    Parameters
    ----------
    rate_hz, channel, polarity, time_unit
        Each overrules the file, as its flag does. A channel's number counts from 1.
    camera
        How a video's pulse is read.
    """
    name = os.fsdecode(path)
    given = flags(
        rate_hz=rate_hz, channel=channel, polarity=polarity, time_unit=time_unit, camera=camera
    )
    with refusals():
        return recording_of(name, _native.read_file(encoded(name), given))
