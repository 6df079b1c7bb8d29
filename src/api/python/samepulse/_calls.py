"""Keywords on their way to the core, and its refusals on their way back."""

import importlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from . import _native

_IN_SECONDS = """between-pauses duration every first-pause gain-step hand-over handled hole lag lead
    offset pause pauses start"""
# A keyword is its flag's name, and ends in its unit if it has one.
_UNITS = dict.fromkeys(_IN_SECONDS.split(), "_s") | {
    "rate": "_hz",
    "heart-rate": "_bpm",
    "false-locks": "_per_hour",
}
_OF_READING = re.compile(r"(?:token-|second-)?(rate|channel|polarity|time-unit)")


class InputError(ValueError):
    """Input that can't be read, or a bad setting: what a command gives exit code 2 for.

    It has the command's message, and then the keywords for any flags that this names.

    >>> samepulse.Recording(np.zeros(500))  # doctest: +NORMALIZE_WHITESPACE
    Traceback (most recent call last):
    samepulse.InputError: array: has no times and no sample rate: give the rate in Hz with --rate
    (in Python: rate_hz)
    """

    __module__ = "samepulse"


def encoded(value: object) -> bytes:
    """A path or a setting as the core takes it."""
    text = os.fsencode(value if isinstance(value, bytes | os.PathLike) else str(value))
    if b"\0" in text:
        raise InputError(f"{value!r}: holds a null character")
    return text


def flags(**keywords: object) -> dict[str, bytes]:
    """The keywords that were given, under the names of their flags."""
    return {
        "--" + re.sub("_(s|hz|bpm|per_hour)$", "", keyword).replace("_", "-"): encoded(value)
        for keyword, value in keywords.items()
        if value is not None
    }


def _keyword_for(flag: str, through_read: bool) -> str:
    if through_read and (setting := _OF_READING.fullmatch(flag)):
        return f"read(..., {_keyword_for(setting[1], False)}=)"
    return flag.replace("-", "_") + _UNITS.get(flag, "")


@contextmanager
def refusals(through_read: bool = False) -> Iterator[None]:
    """Raises the core's as `InputError`. `through_read`: the caller has no settings for files."""
    try:
        yield
    except _native.Refusal as refusal:
        message = str(refusal)
        named = re.findall(r"(?<!\S)--([a-z]+(?:-[a-z]+)*)(?![\w-])", message)
        keywords = ", ".join(dict.fromkeys(_keyword_for(flag, through_read) for flag in named))
        raise InputError(f"{message} (in Python: {keywords})" if named else message) from None


def optional(module: str) -> Any:
    """pandas or Matplotlib, which nothing needs until a frame or a plot is asked for."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        package = module.partition(".")[0]
        raise ModuleNotFoundError(f"this needs {package}: pip install {package}") from error
