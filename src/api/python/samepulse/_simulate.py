"""Made-up people and sensors. They back no claim of accuracy."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._calls import InputError, flags, refusals
from ._camera import SIDES, check_picture_rate
from ._recording import Recording, recording_of

Sensor = Literal["ring", "band", "glasses", "earphone", "finger", "camera", "camera-pulse"]


def simulate(
    seed: int = 1,
    *,
    duration_s: float = 300,
    session: int = 1,
    heart_rate_bpm: float | None = None,
    irregular: bool = False,
    sensor: Sensor = "ring",
    rate_hz: float | None = None,
    polarity: Literal["up", "down"] | None = None,
    lag_s: float | None = None,
    noise: float | None = None,
    motion: float | None = None,
    sensor_seed: int = 0,
    with_motion: bool = False,
    with_conductance: bool = False,
    with_temperature: bool = False,
    with_on_skin: bool = False,
    gain_step_s: float | None = None,
    gain: float | None = None,
    pause_s: float | None = None,
    between_pauses_s: float | None = None,
    first_pause_s: float | None = None,
    hand_over_s: float | None = None,
    to: int | None = None,
    taken_off: bool = False,
    hole_s: float | None = None,
    handled_s: float | None = None,
    room_light: float | None = None,
) -> Recording:
    """A simulated sensor on a simulated person. Each keyword is a flag of `samepulse simulate`.

    >>> samepulse.simulate(2, sensor="band", duration_s=60, with_motion=True)
    <Recording 'simulated band, seed 2, session 1': 60.0 s at 64 Hz of ppg, with motion>

    Parameters
    ----------
    seed, session
        Who it is, and on which day. Sensors with the same two feel the same heartbeats.
    sensor
        The preset that `rate_hz`, `polarity`, `lag_s`, `noise` and `motion` change. Noise is a
        share of the pulse's height, and motion the share of the time that it spoils.
    with_motion, with_conductance, with_temperature, with_on_skin
        Channels beside the pulse.
    gain_step_s, gain
        When the sensor changes its gain, and by what factor.
    pause_s, between_pauses_s, first_pause_s
        Its light goes off, again and again.
    hand_over_s
        When it leaves its wearer: for the seed `to`, or if `taken_off` for a table, where it sees
        `room_light`. It gives no samples for `hole_s`, or is in someone's hands for `handled_s`.
    """
    given = flags(**locals())
    with refusals():
        made = _native.simulate(given)
    return recording_of("simulated " + made["name"], made["samples"])


def simulate_face(
    seed: int = 1,
    *,
    duration_s: float = 30,
    session: int = 1,
    heart_rate_bpm: float | None = None,
    irregular: bool = False,
    rate_hz: float = 30,
    height: int = 240,
) -> Iterator[NDArray[np.uint8]]:
    """Pictures of a cartoon that blinks, and whose skin has the pulse that `simulate` feels.

    >>> next(samepulse.simulate_face()).shape
    (240, 320, 3)
    """
    check_picture_rate(rate_hz)
    width = height * 4 // 3
    if height not in SIDES or width not in SIDES:
        raise InputError(f"height: '{height}' gives a side that is not from 16 to 8192")
    given = flags(
        seed=seed,
        duration_s=duration_s,
        session=session,
        heart_rate_bpm=heart_rate_bpm,
        irregular=irregular,
    )
    with refusals():
        draw = _native.simulate_face(given, width, height)
    return (
        np.frombuffer(draw(index / rate_hz), np.uint8).reshape(height, width, 3)
        for index in range(math.ceil(duration_s * rate_hz))
    )
