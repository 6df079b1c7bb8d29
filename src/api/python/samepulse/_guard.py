"""Is it still the same wearer?"""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Literal

import numpy as np

from . import _native, _plots
from ._calls import InputError, flags, optional, refusals
from ._recording import Recording, Source, input_of, name_of
from ._types import CameraMethod, Floats, Method, Opening, Path, Security, State, Words

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas

# Longer than the wait for a recognition.
_CLOSE_UP_S = 250


@dataclass(frozen=True)
class Event:
    """A change of state, with the keys of `samepulse guard --json`."""

    #: From the first sample, look-ahead included.
    time_s: float
    state: State
    #: Why: for people, and for programs.
    reason: str
    code: str
    opened_by: Opening


@dataclass(frozen=True, eq=False)
class Trace:
    """What each witness said, each second and at each event: the columns of `guard --trace`.

    A number is NaN where its witness has nothing to say. A lock wipes the witnesses, so look at
    the rows before it.
    """

    time_s: Floats
    state: Words
    #: The `code` of the last event.
    reason: Words
    #: What each kind of channel says of wear: "on_skin", "off_skin" or "unknown".
    light: Words
    motion: Words
    contact: Words
    #: Of the latest window: from 0 for no pulse to 1, and the log odds that it is the wearer's.
    quality: Floats
    score: Floats
    #: The evidence of another wearer. At 1 it locks.
    suspicion: Floats
    #: The log odds of one pulse in both devices at their last comparison, and its time.
    second_score: Floats
    second_time_s: Floats
    second_state: Words

    def to_frame(self) -> pandas.DataFrame:
        return optional("pandas").DataFrame(vars(self))

    def plot(self) -> matplotlib.figure.Figure:
        """The state and each witness over the whole run."""
        return _plots.trace(self, "", None, None)


@dataclass(frozen=True, eq=False)
class GuardResult:
    """What `guard` made of a recording. It is true only if the outcome is "trusted"."""

    name: str
    #: The command's exit codes 0, 1 and 3. "undecided": never enrolled, or it ended in doubt.
    outcome: Literal["trusted", "locked", "undecided"]
    events: tuple[Event, ...]
    trace: Trace = field(repr=False)
    #: What the command says on standard error, such as why nobody was enrolled.
    notes: tuple[str, ...]

    def __bool__(self) -> bool:
        return self.outcome == "trusted"

    @property
    def locks(self) -> tuple[Event, ...]:
        return tuple(event for event in self.events if event.state == "locked")

    def to_frame(self) -> pandas.DataFrame:
        """A row for each event."""
        columns = [column.name for column in fields(Event)]
        return optional("pandas").DataFrame(map(vars, self.events), columns=columns)

    def plot(
        self, recording: Recording | None = None, *, lock: int | None = None
    ) -> matplotlib.figure.Figure:
        """The state and each witness, under the pulse if its recording is given.

        With `lock`, an index into `locks`, it shows only the 250 s before that one.
        """
        if lock is None:
            return _plots.trace(self.trace, f"{self.name}: {self.outcome}", recording, None)
        if not -len(self.locks) <= lock < len(self.locks):
            raise InputError(f"{self.name}: has {len(self.locks)} locks, so none of index {lock}")
        event = self.locks[lock]
        title = f"{self.name}: locked at {event.time_s:.1f} s, {event.reason}"
        span_s = (max(0, event.time_s - _CLOSE_UP_S), event.time_s)
        return _plots.trace(self.trace, title, recording, span_s)


def guard(
    recording: Source,
    *,
    second: Source | None = None,
    offset_s: float | None = None,
    keep_going: bool = False,
    security: Security | None = None,
    pulse_only: bool = False,
    pauses_s: float | None = None,
    method: Method | None = None,
    model: Path | None = None,
    camera: CameraMethod | None = None,
    **paper: float,
) -> GuardResult:
    """Enrols the wearer from the first sample, and locks when they change, as `samepulse guard`.

    >>> result = samepulse.guard(samepulse.simulate(hand_over_s=120))
    >>> [event.state for event in result.events[:2]], result.outcome
    (['enrolling', 'trusted'], 'locked')
    >>> result.locks[0].reason, 120 < result.locks[0].time_s < 180
    ('another wearer', True)
    >>> figure = result.plot(lock=0)

    Parameters
    ----------
    second, offset_s
        Another device of the same wearer, and the seconds to add to its times.
    keep_going
        Enrol again after each lock, and don't end at the first.
    security
        How readily it locks, for strangers and the owner alike.
    pulse_only
        Ignore motion and contact.
    pauses_s
        The sensor may switch its light off for this long, while motion or contact goes on.
    method, model
        Ours or the paper's; or a model's file, whose kind sets the method.
    camera
        How the pulse is read, for a video's path.
    **paper
        For the paper's method: `buffer`, `window`, `vote_threshold`, `update_every`,
        `max_template` and `neighbours`.
    """
    given = flags(
        offset_s=offset_s,
        keep_going=keep_going,
        security=security,
        pulse_only=pulse_only,
        pauses_s=pauses_s,
        method=method,
        model=model,
        camera=camera,
        **paper,
    )
    first = input_of(recording)
    with refusals(through_read=True):
        said = _native.guard(first, None if second is None else input_of(second), given)
    trace = {
        key: np.frombuffer(column) if isinstance(column, memoryview) else np.array(column, np.str_)
        for key, column in said["trace"].items()
    }
    events = tuple(Event(**event) for event in said["events"])
    return GuardResult(name_of(first), said["outcome"], events, Trace(**trace), said["notes"])
