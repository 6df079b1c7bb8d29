"""The authenticator, fed as the samples come."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NoReturn, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arrays import OTHER_COLUMNS, check_are_times, numbers, other_rows, rows_of
from ._calls import InputError, encoded, refusals
from ._guard import Event
from ._types import Decision, Floats, Opening, OtherChannel, Path, Polarity, Security, State, Wear


@dataclass(frozen=True)
class StreamEvent(Event):
    """A change of state, or a match's result. `time_s` is on the caller's clock."""

    #: Both are None for a change of state. A result comes before the change that it causes.
    decision: Decision | None
    score: float | None
    #: Events lost before this one, since a linked authenticator brought over 64 between two calls.
    dropped: int


@dataclass(frozen=True)
class Witnesses:
    """What each witness says now, as a row of `Trace`. It explains, and is nothing to act on."""

    light: Wear
    motion: Wear
    contact: Wear
    quality: float
    score: float
    suspicion: float
    second_score: float
    second_time_s: float


def _times(times_s: ArrayLike) -> Floats:
    times = numbers(times_s, "times_s")
    check_are_times(times, "times_s")
    return times


class Authenticator:
    """Makes every grant and lock for one wearable, as the C library's engine does.

    It starts locked, and a login or a match opens it. Times are seconds on one clock of yours.
    Each call returns the events that have come since the last. Any thread may call it. It holds a
    template, so it doesn't pickle, and `close` or the end of a `with` wipes it.

    >>> ring = samepulse.simulate(duration_s=60)
    >>> face = samepulse.simulate(duration_s=30, sensor="camera-pulse")
    >>> with samepulse.Authenticator() as wearer:
    ...     events = wearer.begin_match(0)
    ...     events += wearer.push_token(face.times_s, face.values)
    ...     events += wearer.push(ring.times_s, ring.values)
    ...     events[0].decision, wearer.state, wearer.opened_by
    ('accept', 'trusted', 'match')

    Parameters
    ----------
    channels, polarity, token_channels, token_polarity
        How many pulse channels each side has, and which way their systolic peaks point.
    other_channels
        Those that `push` will be given beside the pulse.
    pauses_s
        The wearable may switch its light off for this long, and send NaN with its other channels.
    security, guard_security
        The level of the match, and that of the guard.
    guard_model, match_model
        Files, in place of the shipped models.
    failures
        What `failures` was before a restart, so that a restart earns no free tries.
    enrol_within_s, doubt_unrecognised_s, lock_unrecognised_s, longest_session_s
        In place of the usual deadlines.
    """

    def __init__(
        self,
        *,
        channels: int = 1,
        polarity: Polarity = "auto",
        other_channels: Iterable[OtherChannel] = (),
        pauses_s: float = 0,
        token_channels: int = 1,
        token_polarity: Polarity = "auto",
        security: Security = "standard",
        guard_security: Security = "standard",
        guard_model: Path | None = None,
        match_model: Path | None = None,
        failures: int = 0,
        enrol_within_s: float | None = None,
        doubt_unrecognised_s: float | None = None,
        lock_unrecognised_s: float | None = None,
        longest_session_s: float | None = None,
    ) -> None:
        settings = {key: value for key, value in locals().items() if value is not None}
        del settings["self"], settings["other_channels"]
        roles = set[str]([other_channels] if isinstance(other_channels, str) else other_channels)
        if unknown := roles - set(OTHER_COLUMNS):
            known = ",".join(OTHER_COLUMNS)
            raise InputError(f"other_channels: {unknown.pop()} not in {{{known}}}")
        settings |= dict.fromkeys(roles, True)
        with refusals():
            self._stream = _native.Stream({key: encoded(value) for key, value in settings.items()})
        self._channels = int(channels)
        self._token_channels = int(token_channels)
        self._roles = [role for role in OTHER_COLUMNS if role in roles]

    def __enter__(self) -> Authenticator:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __reduce__(self) -> NoReturn:
        raise TypeError("an Authenticator holds a live session, and can't be pickled or copied")

    def _call(self, function: Callable[..., None], *arguments: Any) -> list[StreamEvent]:
        with refusals():
            function(*arguments)
        return self.poll()

    def _lock(self, function: Callable[[float], None], now_s: Any) -> list[StreamEvent]:
        """Given NaN, the core locks first and then refuses."""
        time_s = np.nan
        with suppress(TypeError, ValueError, OverflowError):
            time_s = float(now_s)
        return self._call(function, time_s)

    def poll(self) -> list[StreamEvent]:
        """The events that a linked authenticator has brought, or a call that was refused."""
        return [
            StreamEvent(dropped=int(event.pop("dropped")), **event)
            for event in self._stream.take_events()
        ]

    def log_in(self, now_s: float) -> list[StreamEvent]:
        """The wearer has proved who they are by other means. It enrols the samples from now on."""
        return self._call(self._stream.log_in, now_s)

    def log_out(self, now_s: float) -> list[StreamEvent]:
        """Locks, wipes the template, and ends a match as a retry, even if `now_s` is refused."""
        return self._lock(self._stream.log_out, now_s)

    def contact_lost(self, now_s: float) -> list[StreamEvent]:
        """Locks as `log_out` does, for that reason."""
        return self._lock(self._stream.contact_lost, now_s)

    def advance(self, now_s: float) -> list[StreamEvent]:
        """Tells the time. Call it about once a second, or nothing locks when the samples stop."""
        return self._call(self._stream.advance, now_s)

    def push(
        self,
        times_s: ArrayLike,
        values: ArrayLike,
        *,
        motion: ArrayLike | None = None,
        conductance: ArrayLike | None = None,
        temperature: ArrayLike | None = None,
        on_skin: ArrayLike | None = None,
    ) -> list[StreamEvent]:
        """The wearable's samples, one or many, shaped as for `Recording`.

        NaN is a missing sample, and so is a channel that is left out. A sample no later than the
        last is passed over. A batch that is refused still locks if its `on_skin` holds a 0.
        """
        given = dict(zip(OTHER_COLUMNS, (motion, conductance, temperature, on_skin)))
        try:
            return self._push(_times(times_s), values, given)
        except Exception:
            with suppress(InputError):
                if on_skin is not None and (numbers(on_skin, "on_skin") == 0).any():
                    self.contact_lost(np.nan)
            raise

    def _push(
        self, times: Floats, values: ArrayLike, given: dict[str, ArrayLike | None]
    ) -> list[StreamEvent]:
        others = other_rows(given, "push", len(times))
        if undeclared := set(others) - set(self._roles):
            raise InputError(f"push: {undeclared.pop()} is not among the other_channels declared")
        parts = [rows_of(values, "push: values", len(times), self._channels)]
        for role in self._roles:
            parts.append(others.get(role, np.full((len(times), len(OTHER_COLUMNS[role])), np.nan)))
        return self._call(self._stream.push, False, times, np.ascontiguousarray(np.hstack(parts)))

    def begin_match(self, now_s: float) -> list[StreamEvent]:
        """Compares the two pulses from now on. An accept enrols or ends a doubt; a reject locks.

        It raises `InputError` while `match_wait_s` is above 0.
        """
        return self._call(self._stream.begin_match, now_s)

    def push_token(self, times_s: ArrayLike, values: ArrayLike) -> list[StreamEvent]:
        """The pulse that is known to be the owner's. Outside a match it is passed over."""
        times = _times(times_s)
        rows = rows_of(values, "push_token: values", len(times), self._token_channels)
        return self._call(self._stream.push, True, times, rows)

    def end_token(self) -> list[StreamEvent]:
        """No more of the token will come, so the match is judged on what there is."""
        return self._call(self._stream.end_token)

    def abandon_match(self) -> list[StreamEvent]:
        """Ends the match with no result. It counts as a failure."""
        return self._call(self._stream.abandon_match)

    def link(self, other: Authenticator) -> None:
        """Makes two wearables of one wearer each other's second pulse, until either is closed."""
        with refusals():
            self._stream.link(other._stream)

    def close(self) -> None:
        """Wipes it. From then on it is locked, and refuses every call."""
        self._stream.close()

    @property
    def state(self) -> State:
        """As of the latest time told. Only "trusted" may grant anything new."""
        return cast(State, self._stream.standing()["state"])

    @property
    def opened_by(self) -> Opening:
        """Of the session that is open, or else of the last one."""
        return "match" if self._stream.standing()["opened_by_match"] else "password"

    @property
    def witnesses(self) -> Witnesses:
        return Witnesses(**self._stream.standing()["witnesses"])

    @property
    def failures(self) -> int:
        """Matches begun since the last accept or login."""
        return int(self._stream.standing()["failures"])

    @property
    def match_wait_s(self) -> float:
        """Until a match may begin. It is infinite when only a login will do."""
        return float(self._stream.standing()["match_wait_s"])
