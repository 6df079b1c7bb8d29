"""Do two devices feel the same pulse?"""

from __future__ import annotations

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING

from . import _native, _plots
from ._calls import flags, optional, refusals
from ._recording import Source, input_of, name_of
from ._types import CameraMethod, Decision, Method, Path, Security

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas


@dataclass(frozen=True)
class MatchResult:
    """One attempt, with the keys of `samepulse match --json`. It is true only for an accept."""

    wearable: str
    decision: Decision
    #: Why: for people, and for programs. A retry says what to change.
    reason: str
    code: str
    #: From the attempt's start to when the decision could be known.
    after_s: float
    #: Log odds that the two feel the same pulse; 0 when there was nothing to score.
    score: float
    notes: tuple[str, ...] = field(repr=False)

    def __bool__(self) -> bool:
        return self.decision == "accept"

    def to_frame(self) -> pandas.DataFrame:
        """One row, for `pandas.concat`."""
        return optional("pandas").DataFrame([asdict(self)]).drop(columns="notes")

    def plot(self) -> matplotlib.figure.Figure:
        """The score and the decision."""
        return _plots.match(self)


def match(
    token: Source,
    wearable: Source,
    *,
    start_s: float | None = None,
    offset_s: float | None = None,
    security: Security | None = None,
    method: Method | None = None,
    model: Path | None = None,
    camera: CameraMethod | None = None,
) -> MatchResult:
    """Decides whether the wearable feels the token's pulse, as `samepulse match` does.

    >>> finger = samepulse.simulate(seed=1, sensor="finger", duration_s=40)
    >>> samepulse.match(finger, samepulse.simulate(seed=1, duration_s=40)).decision
    'accept'
    >>> samepulse.match(finger, samepulse.simulate(seed=2, duration_s=40)).reason
    'not the same pulse'

    Parameters
    ----------
    token
        What is known to feel the owner's pulse: a video of their face, or a trusted wearable.
    start_s
        Start this far into the token. By default, when both have begun.
    offset_s
        Added to the wearable's times. The clocks must agree within about 0.1 s.
    security
        Set for 1%, 0.1% (the default) or 0.01% of strangers.
    method, model
        Ours or the paper's; or a model's file, whose kind sets the method.
    camera
        How the pulse is read, if the token is a video's path.
    """
    given = flags(
        start_s=start_s,
        offset_s=offset_s,
        security=security,
        method=method,
        model=model,
        camera=camera,
    )
    worn = input_of(wearable)
    with refusals(through_read=True):
        (fields,) = _native.match(input_of(token), [worn], given)
    return MatchResult(wearable=name_of(worn), **fields)
