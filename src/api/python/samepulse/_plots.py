"""The results' plots, by Matplotlib."""

from __future__ import annotations

import math
from statistics import NormalDist
from typing import TYPE_CHECKING, Any

import numpy as np

from ._calls import optional
from ._types import Floats, Words

if TYPE_CHECKING:
    from ._embed import Embeddings
    from ._evaluate import Evaluation
    from ._guard import Trace
    from ._inspect import Inspection
    from ._match import MatchResult
    from ._recording import Recording

_BLUE, _GREEN, _AMBER, _RED, _GREY = "#2563b0", "#2e8b57", "#d99100", "#c8372d", "#8a93a0"
_STATES = {"enrolling": _BLUE, "trusted": _GREEN, "doubt": _AMBER, "locked": _RED}
_WEAR = {"on_skin": _GREEN, "off_skin": _RED, "unknown": "#dde1e6"}
_DECISIONS = {"accept": _GREEN, "reject": _RED, "retry": _AMBER}
_TIME = "Seconds from the first sample"
_HOLE_S = 0.5
_BEATS_SHOWN_S = 12
_MOST_WINDOWS_SHOWN = 1500


def _plain(text: str) -> str:
    """Matplotlib takes what lies between dollars for mathematics."""
    return text.replace("$", r"\$")


def _panels(title: str, heights: list[float], width: float = 10, **layout: Any) -> tuple[Any, Any]:
    figure, axes = optional("matplotlib.pyplot").subplots(
        len(heights),
        figsize=(width, sum(heights) + 1),
        gridspec_kw={"height_ratios": heights},
        constrained_layout=True,
        squeeze=False,
        **layout,
    )
    figure.suptitle(_plain(title), wrap=True)
    for axis in axes.flat:
        axis.spines[["top", "right"]].set_visible(False)
    return figure, list(axes.flat)


def _wave(axis: Any, times_s: Floats, values: Any, **style: Any) -> None:
    """A line that breaks at holes."""
    holes = np.flatnonzero(np.diff(times_s) > _HOLE_S) + 1
    broken = [np.insert(series, holes, np.nan, axis=0) for series in (times_s, values)]
    axis.plot(*broken, **{"linewidth": 0.7} | style)


def _legend(axis: Any, **style: Any) -> None:
    axis.legend(loc="center left", bbox_to_anchor=(1, 0.5), frameon=False, fontsize=8, **style)


def recording(shown: Recording) -> Any:
    pulses = shown.values.reshape(len(shown), -1).T
    series = [*zip(shown.channels, pulses), *((n, getattr(shown, n)) for n in shown.other_channels)]
    figure, axes = _panels(shown.name, [1.6] * len(series), sharex=True)
    times_s = shown.times_s - shown.times_s[0]
    for axis, (name, values) in zip(axes, series):
        # A slow channel may be NaN between its samples.
        known = np.isfinite(values).reshape(len(shown), -1).any(axis=1)
        _wave(axis, times_s[known], values[known])
        axis.set_ylabel(_plain(name))
    axes[-1].set_xlabel(_TIME)
    return figure


def inspection(seen: Inspection, from_s: float | None) -> Any:
    rate = f"{seen.heart_rate_bpm:.1f} bpm" if seen.heart_rate_bpm else "no clear pulse"
    title = f"{seen.recording.name}: {rate}, {seen.usable_fraction:.0%} usable"
    figure, (whole, heart, close) = _panels(title, [1.8, 1.6, 2.2])
    times_s = seen.recording.times_s - seen.recording.times_s[0]
    wave = seen.recording.values.reshape(len(times_s), -1)[:, seen._channel_index]
    _wave(whole, times_s, wave, color=_BLUE, linewidth=0.4)
    for index, span_s in enumerate(seen.usable_s):
        whole.axvspan(*span_s, color=_GREEN, alpha=0.15, lw=0, label="_" * index + "usable")
    if seen.usable_s:
        _legend(whole)
    whole.set_ylabel(_plain(seen.channel))

    usable = seen.beat_is_usable
    heart.plot(seen.beats_s[usable], 60 / seen.intervals_s[usable], ".", color=_BLUE, markersize=3)
    heart.sharex(whole)
    heart.set_ylabel("Heart rate (bpm)")

    if from_s is None:
        from_s = max(seen.usable_s, key=lambda span: span[1] - span[0], default=(0, 0))[0]
    near = (times_s >= from_s) & (times_s <= from_s + _BEATS_SHOWN_S)
    beats_s = seen.beats_s[(seen.beats_s >= from_s) & (seen.beats_s <= from_s + _BEATS_SHOWN_S)]
    _wave(close, times_s[near], wave[near], color=_BLUE, linewidth=1)
    close.plot(beats_s, np.interp(beats_s, times_s, wave), "o", color=_RED, ms=4, label="beats")
    if seen.inverted:
        close.invert_yaxis()
    close.set(xlabel=_TIME, ylabel="Close-up, upright")
    _legend(close)
    return figure


def embeddings(windows: Embeddings) -> Any:
    figure, (alike, quality) = _panels("How alike each two windows are", [5, 1.2], 7, sharex=True)
    step = math.ceil(max(len(windows.times_s), 1) / _MOST_WINDOWS_SHOWN)
    times_s, vectors = windows.times_s[::step], windows.vectors[::step]
    if len(times_s) > 1:
        mesh = alike.pcolormesh(
            times_s, times_s, vectors @ vectors.T, shading="nearest", rasterized=True
        )
        figure.colorbar(mesh, ax=alike, label="Cosine")
    alike.set_ylabel(_TIME)
    quality.plot(windows.times_s, windows.quality, ".", color=_BLUE, markersize=3)
    quality.set(xlabel=_TIME, ylabel="Quality", ylim=(0, 1.05))
    return figure


def match(result: MatchResult) -> Any:
    title = f"{result.wearable}: {result.decision} after {result.after_s:.1f} s\n{result.reason}"
    figure, (axis,) = _panels(title, [1], 8)
    axis.bar_label(axis.barh(0, result.score, color=_DECISIONS[result.decision]), fmt=" %.1f ")
    axis.axvline(0, color=_GREY)
    reach = max(10, 1.25 * abs(result.score))
    axis.set(xlim=(-reach, reach), ylim=(-1, 1), yticks=[], xlabel="Log odds of the same pulse")
    axis.spines["left"].set_visible(False)
    return figure


def _bands(axis: Any, edges_s: Floats, rows: dict[str, Words], colours: dict[str, str]) -> None:
    """Each word holds from its edge to the next."""
    for word, colour in colours.items():
        for place, words in enumerate(rows.values()):
            changes = np.flatnonzero(np.diff(words == word, prepend=False, append=False))
            spans = [(start, end - start) for start, end in edges_s[changes].reshape(-1, 2)]
            axis.broken_barh(spans, (place - 0.35, 0.7), color=colour, lw=0.5 * (colour == _RED))
        axis.plot([], [], "s", color=colour, label=word)
    axis.set(yticks=range(len(rows)), yticklabels=list(rows), ylim=(len(rows) - 0.4, -0.6))
    _legend(axis)


def trace(
    said: Trace, title: str, pulse: Recording | None, span_s: tuple[float, float] | None
) -> Any:
    from_s, to_s = span_s or (0, said.time_s.max(initial=1))
    end_s = to_s + 0.02 * (to_s - from_s)
    shown = (said.time_s >= from_s - 1) & (said.time_s <= to_s)
    # A state that began in a hole before the span still holds.
    shown[: len(shown) - 1] |= (said.time_s[:-1] < from_s) & (said.time_s[1:] > from_s)
    rows = {key: column[shown] for key, column in vars(said).items()}
    has_second = any(rows["second_state"])
    numbers = ["quality", "score", "suspicion"] + ["second_score"] * has_second
    heights = [1.4] * (pulse is not None) + [0.8, 0.9] + [1.1] * len(numbers)
    figure, axes = _panels(title, heights, sharex=True)
    panels = iter(axes)

    if pulse is not None:
        axis = next(panels)
        times_s = pulse.times_s - pulse.times_s[0]
        near = (times_s >= from_s) & (times_s <= end_s)
        _wave(axis, times_s[near], pulse.values[near], linewidth=0.4)
        axis.set_ylabel("pulse")
    edges_s = np.append(rows["time_s"], end_s)
    states = {"state": rows["state"]} | ({"second": rows["second_state"]} if has_second else {})
    _bands(next(panels), edges_s, states, _STATES)
    _bands(next(panels), edges_s, {k: rows[k] for k in ("light", "motion", "contact")}, _WEAR)
    for key, axis in zip(numbers, panels):
        axis.plot(rows["time_s"], rows[key], color=_BLUE, linewidth=1)
        axis.set_ylabel(key.replace("_", " "))
        if key.endswith("score"):
            axis.axhline(0, color=_GREY, linewidth=0.8, linestyle="--")
        else:
            axis.set_ylim(-0.05, 1.08)
        if key == "suspicion":
            axis.axhline(1, color=_RED, linewidth=0.8, linestyle="--", label="locks")
            _legend(axis)
    locks_s = rows["time_s"][np.diff((rows["state"] == "locked").astype(int), prepend=1) > 0]
    for axis in axes:
        for time_s in locks_s:
            axis.axvline(time_s, color=_RED, linewidth=0.8, alpha=0.6)
    axes[-1].set(xlim=(from_s, end_s), xlabel=_TIME)
    figure.align_ylabels()
    return figure


def _scale(axis: Any, side: str, scale: dict[str, Any]) -> None:
    """A chart's axis, as the report has it."""
    if scale["scale"] == "deviate":
        normal = NormalDist()
        forward = np.vectorize(lambda p: normal.inv_cdf(min(max(p, 1e-6), 1 - 1e-6)), "d")
        axis.set(**{f"{side}lim": scale["range"] or (1e-4, 0.9)})
        scales = (forward, np.vectorize(normal.cdf, "d"))
        getattr(axis, f"set_{side}scale")("function", functions=scales)
        low, high = scale["range"] or (1e-4, 0.9)
        ticks = [tick for tick in (1e-4, 1e-3, 0.01, 0.05, 0.2, 0.5, 0.9) if low <= tick <= high]
        axis.set(**{f"{side}ticks": ticks})
    elif scale["range"]:
        axis.set(**{f"{side}lim": scale["range"]})
    if scale["scale"] != "linear":
        getattr(axis, f"{side}axis").set_major_formatter(lambda share, _: f"{100 * share:.3g}%")
    axis.set(**{f"{side}label": scale["label"]})


def _chart(axis: Any, charts: list[dict[str, Any]]) -> None:
    colour = None
    for method, series in ((c["method"], series) for c in charts for series in c["series"]):
        points = series["x"], series["y"]
        if series["rings_last"]:
            axis.plot(*points, "o", color=colour, fillstyle="none", markersize=11)
            continue
        style = "." if series["as_dots"] else ".-" if series["labels"] else "-"
        name = ": ".join(filter(None, (method, series["name"])))
        colour = axis.plot(*points, style, label=_plain(name))[0].get_color()
        for label, *point in zip(series["labels"], *points):
            axis.annotate(label, point, (5, 5), textcoords="offset points", fontsize=8)
    for side in "xy":
        _scale(axis, side, charts[0][side])
    axis.set_title(charts[0]["title"], fontsize=10)
    axis.grid(alpha=0.3)
    _legend(axis)


def _figures(axis: Any, report: Evaluation, keys: list[str], are_shares: bool) -> None:
    for index, (method, figures) in enumerate(report.methods.items()):
        style = {"color": f"C{index}", "clip_on": False}
        axis.plot([], [], "o", label=method, color=style["color"])
        for place, key in enumerate(keys):
            if (figure := figures.get(key)) and figure.value is not None:
                height = place + 0.3 * (index - (len(report.methods) - 1) / 2)
                ends = np.minimum(figure.interval or (), 1 if are_shares else np.inf)
                axis.plot(ends, [height] * len(ends), **style)
                axis.plot(figure.value, height, "o", markersize=4, **style)
    axis.set(yticks=range(len(keys)), ylim=(len(keys) - 0.5, -0.5))
    axis.set_yticklabels(keys, fontsize=8)
    if are_shares:
        _scale(axis, "x", {"scale": "share", "range": (0, 1), "label": ""})
    else:
        axis.set_xlim(left=0)
    axis.grid(axis="x", alpha=0.3)
    _legend(axis)


def evaluation(report: Evaluation) -> Any:
    known = {
        key: figure.unit
        for figures in report.methods.values()
        for key, figure in figures.items()
        if figure.value is not None and not figure.is_part
    }
    rates = [key for key in known if key.endswith("false_locks_per_hour")]
    shares = [key for key, unit in known.items() if unit == "share"]
    tables = [(keys, keys is shares) for keys in (rates, shares) if keys]
    charts: dict[str, list[dict[str, Any]]] = {}
    for chart in report._charts:
        charts.setdefault(chart["title"], []).append(chart)
    people = "simulated people" if any("is simulated" in n for n in report.notes) else "people"
    title = f"{report.job}: {report.people} {people}, {report.hours:.1f} hours, with 95% intervals"
    heights = [0.5 + 0.28 * len(keys) for keys, _ in tables] + [3.2] * len(charts)
    figure, axes = _panels(title, heights or [1], 9)
    for axis, (keys, are_shares) in zip(axes, tables):
        _figures(axis, report, keys, are_shares)
    for axis, same_title in zip(axes[len(tables):], charts.values()):
        _chart(axis, same_title)
    return figure
