"""From a path and from memory, the package decides and refuses just as the commands do."""

import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import samepulse

OUTCOMES = {0: "trusted", 1: "locked", 3: "undecided"}
# The commands round to thousandths.
ROUNDING = 5.001e-4


def assert_fields(result, printed):
    for key, value in printed.items():
        assert getattr(result, key) == pytest.approx(value, abs=ROUNDING), key


def assert_guards_alike(command, path, flags="", read={}, **keywords):
    printed = command.json(f"guard --trace trace.csv {flags}", path)
    done = command(f"guard {flags}", path)
    trace = pd.read_csv("trace.csv").fillna({"second_state": ""})
    for given in [samepulse.read(path, **read)] + [path] * (not read):
        result = samepulse.guard(given, **keywords)
        assert len(result.events) == len(printed)
        for event, line in zip(result.events, printed):
            assert_fields(event, line)
        assert result.outcome == OUTCOMES[done.returncode]
        assert list(result.notes) == done.stderr.splitlines()[1:]
        pd.testing.assert_frame_equal(
            result.trace.to_frame(), trace, check_dtype=False, rtol=0, atol=ROUNDING
        )
    return result


@pytest.mark.parametrize(
    "scene, flags, keywords, outcome",
    [
        ("--duration 100", "", {}, "trusted"),
        ("--duration 10", "", {}, "undecided"),
        ("--hand-over 100", "", {}, "locked"),
        ("--hand-over 100", "--security strict", {"security": "strict"}, "locked"),
        ("--hand-over 100 --hole 40", "--keep-going", {"keep_going": True}, "locked"),
        ("--hand-over 150", "--method paper --window 5", {"method": "paper", "window": 5}, None),
        ("--with-motion --pause 15", "--pauses 15", {"pauses_s": 15}, "trusted"),
        ("--with-on-skin --hand-over 100 --handled 9", "", {}, "locked"),
        ("--with-on-skin --hand-over 100 --handled 9", "--pulse-only", {"pulse_only": True}, None),
    ],
)
def test_guard(command, scene, flags, keywords, outcome):
    command(f"simulate {scene} -o ring.csv")
    result = assert_guards_alike(command, "ring.csv", flags, **keywords)
    assert outcome in (result.outcome, None)
    assert bool(result) == (result.outcome == "trusted")


def test_guard_beside_a_second_pulse(command):
    command("simulate --sensor finger -o finger.csv")
    command("simulate --hand-over 100 -o ring.csv")
    flags = "--second ring.csv --offset 0.02"
    second = samepulse.read("ring.csv")
    result = assert_guards_alike(command, "finger.csv", flags, second=second, offset_s=0.02)
    assert np.isfinite(result.trace.second_score).any()


def test_guard_with_a_models_file(command, source):
    command("simulate --duration 120 -o ring.csv")
    shutil.copy(source / "models/guard-paper.safetensors", "own")
    result = assert_guards_alike(command, "ring.csv", "--model own", model=Path("own"))
    assert result.events == samepulse.guard("ring.csv", method="paper").events
    assert result.events != samepulse.guard("ring.csv").events


@pytest.mark.parametrize("name", ["wrist-test/S01.hea", "take-offs/off7.hea"])
def test_guard_on_real_wrists(command, shared, name):
    assert_guards_alike(command, shared(f"data/{name}"), "--keep-going", keep_going=True)


def test_guard_on_real_rows_that_come_late(command, shared):
    manifest = shared("data/cogwear/match-rest.csv")
    watch = manifest.parent / pd.read_csv(manifest).wearable[0]
    assert_guards_alike(command, watch, "--keep-going", keep_going=True)


@pytest.mark.parametrize(
    "seed, flags, keywords, decision",
    [
        (1, "", {}, "accept"),
        (2, "", {}, "reject"),
        (1, "--start 9 --security strict", {"start_s": 9, "security": "strict"}, "accept"),
        (1, "--method paper", {"method": "paper"}, "accept"),
        (1, "--offset 500 --start 0", {"offset_s": 500, "start_s": 0}, "retry"),
    ],
)
def test_match(command, seed, flags, keywords, decision):
    command("simulate --duration 60 --sensor finger -o finger.csv")
    command(f"simulate --duration 60 --seed {seed} -o ring.csv")
    (printed,) = command.json(f"match finger.csv ring.csv {flags}")
    for load in (str, samepulse.read):
        result = samepulse.match(load("finger.csv"), load("ring.csv"), **keywords)
        assert_fields(result, printed)
        assert (result.decision, bool(result)) == (decision, decision == "accept")


def test_match_of_a_real_face(command, shared):
    video, finger = shared("data/face/12.mp4"), shared("data/face/12-finger.csv")
    (printed,) = command.json("match", video, finger)
    assert_fields(samepulse.match(samepulse.read(video), finger), printed)


def assert_inspects_alike(command, path):
    done = command("inspect", path)
    if done.returncode == 2:
        with pytest.raises(samepulse.InputError) as refusal:
            samepulse.read(path)
        assert str(refusal.value).startswith(done.stderr.removeprefix("samepulse: ").rstrip())
        return
    (printed,) = command.json("inspect", path)
    seen = samepulse.inspect(path)
    for key in "duration_s channel inverted heart_rate_bpm usable_fraction beats_s".split():
        assert getattr(seen, key) == pytest.approx(printed[key], abs=ROUNDING), (path, key)
    np.testing.assert_allclose(seen.holes_s, printed["holes_s"], atol=ROUNDING)
    assert seen.recording.format == printed["format"]
    assert list(seen.recording.channels) == printed["channels"]
    assert list(seen.recording.other_channels) == printed["other_channels"]


def test_inspect(command):
    command("simulate --hand-over 50 --hole 5 --duration 100 --with-motion -o ring.csv")
    assert_inspects_alike(command, "ring.csv")
    seen = samepulse.inspect("ring.csv")
    assert np.isnan(seen.intervals_s).sum() == 2
    assert 60 / np.nanmedian(seen.intervals_s) == pytest.approx(seen.heart_rate_bpm, abs=1)


@pytest.mark.parametrize("folder", ["formats", "bad", "cases"])
def test_every_real_file_is_read_or_refused_alike(command, shared, folder):
    paths = [path for path in shared(f"data/{folder}").rglob("*") if path.is_file()]
    assert paths
    for path in paths:
        assert_inspects_alike(command, path)


def test_simulate(command):
    command("simulate --seed 3 --sensor band --with-motion --hand-over 20 --duration 40 -o b.csv")
    printed = samepulse.read("b.csv")
    made = samepulse.simulate(3, sensor="band", with_motion=True, hand_over_s=20, duration_s=40)
    samples = made.to_frame().drop(columns="polarity")
    np.testing.assert_allclose(samples, printed.to_frame(), rtol=1e-5, atol=1e-6)


def rows_in_memory(manifest, *columns):
    rows = pd.read_csv(manifest, comment="#")
    for column in columns:
        rows[column] = [samepulse.read(Path(manifest).parent / name) for name in rows[column]]
    return rows


def test_evaluate_the_guard(command):
    command("simulate --data-set people --people 3 --duration 400 --sensor earphone")
    flags = "--trials owner,swap --strangers 2 --seed 5 --method default --list trials.csv"
    (printed,) = command.json(f"eval guard people/guard.csv {flags}")
    keywords = {"trials": ["owner", "swap"], "strangers": 2, "seed": 5, "method": "default"}
    assert samepulse.evaluate("guard", "people/guard.csv", **keywords).to_dict() == printed

    report = samepulse.evaluate("guard", rows_in_memory("people/guard.csv", "file"), **keywords)
    assert report.to_dict() == printed | {"manifests": ["<data in memory>"]}
    assert report.methods["default"]["swaps_caught_180s"].value > 0
    for key, figure in report.methods["default"].items():
        if figure.value != np.inf:
            assert figure.value == printed["methods"]["default"][key]
    listed = pd.read_csv("trials.csv")
    assert list(report.to_frame("trials").outcome) == list(listed.outcome)
    np.testing.assert_array_equal(report.to_frame("trials").after_s, listed.after_s)
    assert list(report.to_frame("people").person) == ["sim1", "sim2", "sim3"]


def test_evaluate_the_match_and_a_second_pulse(command):
    command("simulate --data-set people --people 2 --duration 60 --token finger")
    rows = rows_in_memory("people/match.csv", "token", "wearable").to_dict("records")
    (printed,) = command.json("eval match people/match.csv --strangers 20 --every 15")
    report = samepulse.evaluate("match", rows, strangers=20, every_s=15, threads=1)
    assert report.to_dict()["methods"] == printed["methods"]
    assert list(report.methods) == ["default", "paper"]

    (printed,) = command.json("eval guard --second people/match.csv --method default")
    report = samepulse.evaluate("guard", second=rows, method="default")
    assert report.to_dict()["methods"] == printed["methods"]


@pytest.mark.parametrize(
    "words, call",
    [
        ("guard missing.csv", lambda: samepulse.guard("missing.csv")),
        ("guard bare.txt", lambda: samepulse.guard("bare.txt")),
        ("inspect ring.csv --rate 3", lambda: samepulse.read("ring.csv", rate_hz=3)),
        ("inspect ring.csv --channel x", lambda: samepulse.read("ring.csv", channel="x")),
        ("guard ring.csv --security lax", lambda: samepulse.guard("ring.csv", security="lax")),
        ("guard ring.csv --offset 1", lambda: samepulse.guard("ring.csv", offset_s=1)),
        ("guard ring.csv --window 5", lambda: samepulse.guard("ring.csv", window=5)),
        ("guard ring.csv --model bare.txt", lambda: samepulse.guard("ring.csv", model="bare.txt")),
        ("simulate --to 3", lambda: samepulse.simulate(to=3)),
        ("simulate --noise nan", lambda: samepulse.simulate(noise=np.nan)),
        ("eval guard ring.csv", lambda: samepulse.evaluate("guard", "ring.csv")),
        ("eval guard a.csv --trials x", lambda: samepulse.evaluate("guard", "a.csv", trials="x")),
    ],
)
def test_refusals(command, words, call):
    command("simulate --duration 10 -o ring.csv")
    np.savetxt("bare.txt", np.sin(np.arange(500)))
    done = command(words)
    assert done.returncode == 2
    message = [line for line in done.stderr.splitlines() if not line.startswith("Only watching")][0]
    with pytest.raises(samepulse.InputError) as refusal:
        call()
    assert str(refusal.value).partition(" (in Python: ")[0] == message.removeprefix("samepulse: ")


def test_a_refusal_names_the_keyword_for_its_flag():
    np.savetxt("bare.txt", np.sin(np.arange(500)))
    with pytest.raises(samepulse.InputError, match=r"--rate \(in Python: rate_hz\)$"):
        samepulse.read("bare.txt")
    with pytest.raises(samepulse.InputError, match=r"\(in Python: read\(..., rate_hz=\)\)$"):
        samepulse.match("bare.txt", "bare.txt")
