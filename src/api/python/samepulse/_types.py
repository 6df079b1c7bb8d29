"""The types that the package's signatures share."""

import os
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Path = str | os.PathLike[str]
Floats = NDArray[np.float64]
Singles = NDArray[np.float32]
Words = NDArray[np.str_]

Polarity = Literal["auto", "up", "down"]
TimeUnit = Literal["s", "ms", "us", "ns"]
Method = Literal["default", "paper"]
Security = Literal["convenient", "standard", "strict"]
CameraMethod = Literal["auto", "pos", "pbv", "me-rppg", "tn-rppg", "fingertip"]
State = Literal["locked", "enrolling", "trusted", "doubt"]
Decision = Literal["accept", "reject", "retry"]
Opening = Literal["password", "match", "vouching"]
Wear = Literal["on_skin", "off_skin", "unknown"]
OtherChannel = Literal["motion", "conductance", "temperature", "on_skin"]
