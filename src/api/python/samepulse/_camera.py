"""The pulse in pictures of a face or a fingertip."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._arrays import check_times, numbers
from ._calls import InputError, flags, refusals
from ._recording import Recording, changed, recording_of
from ._types import CameraMethod

# As the camera's library takes them.
SIDES = range(16, 8192 + 1)
_UNIX_TIMES_S = (1e9, 4.1e9)
_LONGEST_S = 1e7


def check_picture_rate(rate_hz: float) -> None:
    if not 1 <= rate_hz <= 1000:
        raise InputError(f"rate_hz: '{rate_hz}' is not a number from 1 to 1000")


def _timed(
    pictures: Iterable[ArrayLike], times_s: Iterator[float], count: int | None
) -> Iterator[tuple[float, NDArray[Any], int, int]]:
    first_shape = None
    seen = 0
    for given in pictures:
        picture = np.asarray(given)
        if picture.dtype != np.uint8:
            raise InputError(f"picture {seen}: holds {picture.dtype}, and uint8 is needed")
        if picture.shape[2:] not in [(3,), (4,)] or any(s not in SIDES for s in picture.shape[:2]):
            raise InputError(
                f"picture {seen}: has the shape {picture.shape}, and (height, width, 3 or 4) is "
                f"needed, with sides from {SIDES[0]} to {SIDES[-1]}"
            )
        first_shape = first_shape or picture.shape
        if picture.shape != first_shape:
            raise InputError(f"picture {seen}: has the shape {picture.shape}, not {first_shape}")
        if seen == count:
            raise InputError(f"pictures: there are more of them than the {count} times")
        seen += 1
        height, width = picture.shape[:2]
        yield next(times_s), np.ascontiguousarray(picture[..., :3]), width, height
    if count not in (None, seen):
        raise InputError(f"pictures: there are {seen} of them, and {count} times")


def camera_pulse(
    pictures: Iterable[ArrayLike],
    rate_hz: float | None = None,
    *,
    times_s: ArrayLike | None = None,
    camera: CameraMethod | None = None,
    bgr: bool = False,
) -> Recording:
    """Reads the pulse from pictures, as `samepulse pulse` does from a video.

    Where there is none to read, the recording has a hole, and its `troubles` say why. With no
    pulse at all it raises `InputError`, with that advice.

    >>> face = samepulse.camera_pulse(samepulse.simulate_face(duration_s=20), 30, camera="pbv")
    >>> samepulse.match(face, samepulse.simulate(duration_s=20)).decision
    'accept'

    Parameters
    ----------
    pictures
        Upright, of shape (height, width, 3) and type uint8. A fourth colour is ignored. They are
        taken one at a time, so a generator may give more than fit in memory.
    rate_hz, times_s
        Give one. The pulse is on the clock of `times_s`, or counts from the first picture.
    camera
        The method. By default it is the best whose weights are installed.
    bgr
        Blue comes first, as from OpenCV.
    """
    if rate_hz is not None and times_s is None:
        check_picture_rate(rate_hz)
        first_s = 0.0
        timed = _timed(pictures, (index / rate_hz for index in itertools.count()), None)
    elif times_s is not None and rate_hz is None:
        times = numbers(times_s, "times_s")
        check_times(times, "times_s")
        first_s = float(times[0]) if len(times) > 0 else 0
        if np.any(times - first_s > _LONGEST_S):
            raise InputError(f"times_s: spans more than {_LONGEST_S:g} s: give it in seconds")
        timed = _timed(pictures, iter((times - first_s).tolist()), len(times))
    else:
        raise InputError("pictures: give either rate_hz or times_s")
    with refusals():
        fields = _native.read_pictures(lambda: next(timed, None), bgr, flags(camera=camera))
    pulse = recording_of("pictures", fields)
    return changed(
        pulse,
        times_s=pulse.times_s + first_s,
        troubles=tuple((start + first_s, end + first_s, why) for start, end, why in pulse.troubles),
        is_video=first_s == 0,
        calendar_offset_s=0.0 if _UNIX_TIMES_S[0] <= first_s < _UNIX_TIMES_S[1] else None,
    )
