"""The guard's embeddings."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from . import _native, _plots
from ._calls import flags, optional, refusals
from ._recording import Source, input_of
from ._types import Floats, Path, Singles

if TYPE_CHECKING:
    import matplotlib.figure
    import pandas


@dataclass(frozen=True, eq=False)
class Embeddings:
    """A row for each window of about 6 s. They are biometric data: keep them as you would a key."""

    #: Each window's middle, from the first sample.
    times_s: Floats
    #: Each has length 1, and one person's point the same way.
    vectors: Singles
    #: How far each can be relied on: near 0 for noise, and near 1 for a clean fingertip.
    quality: Floats

    def to_frame(self) -> pandas.DataFrame:
        """The columns `time_s`, `quality`, `e0`, `e1` and so on."""
        parts = {f"e{index}": column for index, column in enumerate(self.vectors.T)}
        columns = {"time_s": self.times_s, "quality": self.quality, **parts}
        return optional("pandas").DataFrame(columns)

    def plot(self) -> matplotlib.figure.Figure:
        """How alike each two windows are, and their quality."""
        return _plots.embeddings(self)


def embed(recording: Source, *, model: Path | None = None) -> Embeddings:
    """What the guard's encoder makes of the clearest channel, every 2 s. No window spans a hole.

    >>> vectors = samepulse.embed(samepulse.simulate(duration_s=120, hand_over_s=60)).vectors
    >>> before, later, stranger = vectors[:10], vectors[12:22], vectors[-10:]
    >>> bool((before @ later.T).mean() > (before @ stranger.T).mean())
    True

    Parameters
    ----------
    model
        A guard's model of the default method, in place of the shipped one.
    """
    with refusals(through_read=True):
        fields = _native.embed(input_of(recording), flags(model=model))
    vectors = np.frombuffer(fields["vectors"], np.float32).reshape(-1, int(fields["size"]))
    return Embeddings(np.frombuffer(fields["times_s"]), vectors, np.frombuffer(fields["quality"]))
