"""Beats and signal quality."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from . import _native, _plots
from ._calls import optional, refusals
from ._recording import Recording, Source, input_of, recording_of
from ._types import Floats

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas


@dataclass(frozen=True, eq=False)
class Inspection:
    """What `inspect` found. Times are seconds from the first sample."""

    recording: Recording
    #: The one with the clearest pulse, and whether its systolic peaks point down.
    channel: str
    inverted: bool
    #: The median over the usable time.
    heart_rate_bpm: float | None
    #: The signal quality: the share of the time with an unmistakable pulse.
    usable_fraction: float
    duration_s: float
    #: The start and end of each such stretch, and of each hole.
    usable_s: tuple[tuple[float, float], ...] = field(repr=False)
    holes_s: tuple[tuple[float, float], ...] = field(repr=False)
    #: Systolic peaks. There are none if nothing looks like a pulse.
    beats_s: Floats = field(repr=False)
    beat_is_usable: NDArray[np.bool_] = field(repr=False)
    #: From the beat before to each. NaN for the first, and after a hole.
    intervals_s: Floats = field(repr=False)
    notes: tuple[str, ...]
    _channel_index: int = field(repr=False)

    def to_frame(self) -> pandas.DataFrame:
        """A row for each beat."""
        return optional("pandas").DataFrame(
            {"time_s": self.beats_s, "interval_s": self.intervals_s, "usable": self.beat_is_usable}
        )

    def plot(self, from_s: float | None = None) -> matplotlib.figure.Figure:
        """The whole pulse, its heart rate, and 12 s of beats: by default the first clear ones."""
        return _plots.inspection(self, from_s)


def inspect(recording: Source) -> Inspection:
    """Finds the beats, the heart rate and the signal quality, as `samepulse inspect` does.

    >>> seen = samepulse.inspect(samepulse.simulate(heart_rate_bpm=60, duration_s=60))
    >>> 57 < seen.heart_rate_bpm < 63, seen.usable_fraction > 0.9, seen.inverted
    (True, True, True)
    >>> list(seen.to_frame())
    ['time_s', 'interval_s', 'usable']
    """
    given = input_of(recording)
    with refusals(through_read=True):
        if isinstance(given, bytes):
            given = recording_of(given.decode(errors="replace"), _native.read_file(given, {}))
        fields = _native.inspect(given)
    beats_s = np.frombuffer(fields.pop("beats_s"))
    joined = np.diff(np.frombuffer(fields.pop("stretches")), prepend=np.nan) == 0
    return Inspection(
        recording=given,
        beats_s=beats_s,
        beat_is_usable=np.frombuffer(fields.pop("beat_is_usable"), np.bool_),
        intervals_s=np.where(joined, np.diff(beats_s, prepend=np.nan), np.nan),
        _channel_index=int(fields.pop("channel_index")),
        **fields,
    )
