"""Is this still the same body? samepulse asks the pulse wave (PPG).

A match asks it across two devices, and the guard across time. Each gives the decisions of the
command of that name.

>>> import samepulse
>>> ring = samepulse.simulate(seed=1, hand_over_s=120)
>>> samepulse.match(samepulse.simulate(seed=1, sensor="finger"), ring).decision
'accept'
>>> samepulse.guard(ring).events[-1].reason
'another wearer'
"""

from . import _native
from ._authenticator import Authenticator, StreamEvent, Witnesses
from ._calls import InputError
from ._camera import camera_pulse
from ._embed import Embeddings, embed
from ._evaluate import Evaluation, Figure, evaluate
from ._guard import Event, GuardResult, Trace, guard
from ._inspect import Inspection, inspect
from ._match import MatchResult, match
from ._recording import Recording, read
from ._simulate import simulate, simulate_face

__version__: str = _native.version

__all__ = [
    "Authenticator",
    "Embeddings",
    "Evaluation",
    "Event",
    "Figure",
    "GuardResult",
    "InputError",
    "Inspection",
    "MatchResult",
    "Recording",
    "StreamEvent",
    "Trace",
    "Witnesses",
    "camera_pulse",
    "embed",
    "evaluate",
    "guard",
    "inspect",
    "match",
    "read",
    "simulate",
    "simulate_face",
]
