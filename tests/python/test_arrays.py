"""Arrays and data frames give what their file would, or a message."""

import numpy as np
import pandas as pd
import pytest

import samepulse
from samepulse import InputError, Recording

BAND = samepulse.simulate(duration_s=60, with_motion=True, with_conductance=True)
WAVE, TIMES = BAND.values, BAND.times_s
DATES = pd.Timestamp("2024-03-25 12:00") + pd.to_timedelta(np.round(TIMES * 1000), "ms")
GAP = (TIMES >= 30) & (TIMES < 33)
HOLED = pd.Series(np.where(GAP, np.nan, WAVE))


def with_value(array, index, value):
    changed = np.array(array)
    changed[index] = value
    return changed


def assert_same(made, read):
    assert (made.channels, made.other_channels) == (read.channels, read.other_channels)
    assert made.polarity == read.polarity
    assert made.rate_hz == pytest.approx(read.rate_hz)
    assert made.calendar_offset_s == pytest.approx(read.calendar_offset_s, abs=1e-5, rel=0)
    np.testing.assert_allclose(made.times_s, read.times_s, rtol=0, atol=1e-5)
    np.testing.assert_allclose(made.to_frame().iloc[:, 1:], read.to_frame().iloc[:, 1:], rtol=1e-6)


@pytest.mark.parametrize(
    "values",
    [
        list(WAVE),
        np.repeat(WAVE, 2)[::2],
        WAVE[::-1].copy()[::-1],
        WAVE.astype(">f8"),
        WAVE.astype(object),
        WAVE[:, None],
        np.frombuffer(b"x" + WAVE.tobytes(), offset=1),
        pd.Series(WAVE),
        pd.Series(WAVE, dtype="Float64"),
    ],
)
def test_any_layout_of_one_wave_is_that_wave(values):
    recording = Recording(values, rate_hz=100)
    np.testing.assert_array_equal(recording.values, WAVE)
    np.testing.assert_allclose(recording.times_s, TIMES)


@pytest.mark.parametrize("dtype", [np.int32, np.uint32, np.int64, np.float32])
def test_any_type_of_number(dtype):
    counts = np.round(WAVE).astype(dtype)
    np.testing.assert_array_equal(Recording(counts, 100).values, counts)


def test_channels_stay_apart_in_either_order_of_memory():
    noise = np.random.default_rng(1).normal(size=len(WAVE))
    both = np.stack([noise, WAVE]).T
    for values in (both, np.ascontiguousarray(both)):
        recording = Recording(values, 100, motion=np.asfortranarray(BAND.motion))
        np.testing.assert_array_equal(recording.values, both)
        np.testing.assert_array_equal(recording.motion, BAND.motion)
        assert samepulse.inspect(recording).channel == "ppg2"


@pytest.mark.parametrize(
    "values",
    [
        with_value(WAVE, slice(3000, 3300), np.nan),
        with_value(WAVE, slice(3000, 3300), np.inf),
        with_value(WAVE.astype(object), slice(3000, 3300), None),
        np.ma.masked_where(GAP, WAVE),
        np.ma.masked_where(GAP, WAVE.astype(object)),
        list(np.ma.masked_where(GAP, WAVE)[:, None]),
        HOLED.dropna(),
        HOLED.rename_axis("row").dropna(),
        HOLED.set_axis(np.arange(6000) * 10).dropna(),
        {"ppg": HOLED.dropna()},
        {"ppg": HOLED.set_axis(DATES).dropna(), "eda": pd.Series(1.0, DATES[:2000:25])},
        HOLED.set_axis(DATES - DATES[0]).dropna().to_frame("ppg").assign(who="p1"),
    ],
)
def test_missing_samples_are_a_hole(values):
    holes_s = samepulse.inspect(Recording(values, 100)).holes_s
    np.testing.assert_allclose(holes_s, [[30, 33]], rtol=0, atol=0.1)


@pytest.mark.parametrize("stride", [1, 2])
@pytest.mark.parametrize("labels", [{}, {"who": "p1"}])
def test_an_index_of_whole_numbers_shows_each_dropped_row(stride, labels):
    kept = HOLED.iloc[::stride].drop(range(4, 6000, 8)).dropna()
    recording = Recording(kept.to_frame("ppg").assign(**labels), 100 / stride)
    np.testing.assert_allclose(recording.times_s, TIMES[kept.index])


def test_an_index_of_whole_seconds_shows_a_hole():
    recording = Recording(HOLED.set_axis(TIMES.astype(int)).dropna(), 100)
    np.testing.assert_allclose(samepulse.inspect(recording).holes_s, [[30, 33]], atol=0.2)


def test_an_index_that_starts_again_is_a_step_of_the_clock():
    joined = pd.concat([pd.Series(WAVE[:3000]), pd.Series(WAVE[4000:])])
    frame = Recording(joined, 100).to_frame()
    assert list(frame.index[frame.clock_stepped == 1]) == [3000]


@pytest.mark.parametrize("index", [DATES, DATES - DATES[0], TIMES])
def test_an_index_and_a_column_of_text_cost_no_role(index):
    frame = pd.DataFrame({"ppg": WAVE, "on_skin": TIMES < 30, "who": "p1"}, index)
    frame.to_csv("frame.csv")
    for recording in (Recording(frame), samepulse.read("frame.csv")):
        np.testing.assert_allclose(recording.times_s, TIMES, atol=1e-6)
        np.testing.assert_array_equal(recording.on_skin, TIMES < 30)
    with pytest.raises(InputError, match="no PPG channel"):
        Recording(frame[["ppg", "who"]].rename(columns={"ppg": "ECG"}))


@pytest.mark.parametrize("index", [None, DATES])
def test_a_series_goes_by_its_name(index):
    ecg = pd.Series(WAVE, index, name="ECG")
    with pytest.raises(InputError, match="no PPG channel, only ECG"):
        Recording(ecg, 100)
    assert Recording(ecg, 100, channel="ECG").channels == ("ECG",)


def test_its_own_frame_makes_the_same_recording():
    stepped = DATES - pd.to_timedelta(20 * (TIMES >= 40), "s")
    made = Recording({"time": stepped, "value": WAVE}, polarity="down")
    assert_same(Recording(made.to_frame()), made)
    made.to_frame().to_csv("frame.csv", index=False)
    assert samepulse.read("frame.csv").polarity == "down"
    for again in (made.to_frame(), "frame.csv"):
        assert samepulse.inspect(again).holes_s == samepulse.inspect(made).holes_s != ()


def test_a_recording_is_no_second_pulse_of_itself():
    BAND.to_frame().to_csv("band.csv", index=False)
    for first, second in [(BAND, BAND), ("band.csv", "band.csv"), ("band.csv", BAND.to_frame())]:
        with pytest.raises(InputError, match="names the first recording again"):
            samepulse.guard(first, second=second)


def test_a_recording_owns_its_samples_and_they_never_change():
    values = WAVE.copy()
    recording = Recording(values, 100)
    values[:] = 0
    np.testing.assert_array_equal(recording.values, WAVE)
    with pytest.raises(ValueError, match="read-only"):
        recording.values[0] = 0
    with pytest.raises(AttributeError):
        recording.rate_hz = 50
    vars(recording)["values"] = WAVE[:10]
    with pytest.raises(InputError, match="changed after it was made"):
        samepulse.guard(recording)


@pytest.mark.parametrize(
    "values, keywords, message",
    [
        (WAVE, {}, "array: has no times and no sample rate"),
        (WAVE, {"rate_hz": 1}, "'1' is not a number from 8 to 20000"),
        (WAVE, {"rate_hz": 1e9}, "not a number from 8 to 20000"),
        (WAVE, {"rate_hz": np.nan}, "'nan' is not a number"),
        (WAVE, {"rate_hz": True}, "'True' is not a number"),
        ([], {"rate_hz": 100}, "has no samples"),
        (None, {}, "has no times"),
        ("ring.csv", {}, r"use read\(\)"),
        (np.stack([WAVE, WAVE]), {"rate_hz": 100}, r"\(2, 6000\).*transpose"),
        (WAVE.reshape(10, 10, 60), {"rate_hz": 100}, "a row for each sample"),
        (np.stack([TIMES, WAVE], 1), {"rate_hz": 100}, r"values\[:, 0\] rises as a clock"),
        ([[1, 2], [3]], {"rate_hz": 100}, "different lengths"),
        (WAVE + 1j, {"rate_hz": 100}, "holds complex128"),
        (WAVE.astype(str), {"rate_hz": 100}, "holds text"),
        (WAVE, {"times_s": TIMES[1:]}, "6000 samples and 5999 times"),
        (WAVE, {"times_s": TIMES[:, None]}, "one dimension"),
        (WAVE, {"times_s": np.ma.masked_where(GAP, DATES.values)}, r"times_s\[3000\] is nan"),
        ({"ppg": HOLED.dropna(), "eda": WAVE}, {"rate_hz": 100}, "don't fit one index"),
        (WAVE, {"times_s": with_value(TIMES, 7, np.nan)}, r"times_s\[7\] is nan"),
        (WAVE, {"times_s": with_value(TIMES, 7, 0.01)}, r"times_s\[7\] is 0.01, which is no later"),
        (WAVE, {"times_s": (TIMES + 1.7e9).astype(np.float32)}, "no later"),
        (WAVE, {"times_s": TIMES * 1000}, "0.1 samples a second"),
        (WAVE, {"times_s": TIMES / 1000}, "outside the limits"),
        (WAVE, {"times_s": with_value(TIMES, -1, 1e30)}, "row 5999.*past the limit"),
        (WAVE, {"rate_hz": 100, "motion": BAND.motion.T}, r"motion has the shape \(3, 6000\)"),
        (WAVE, {"rate_hz": 100, "conductance": [1, 2]}, r"\(6000,\) is needed"),
        (WAVE, {"rate_hz": 100, "polarity": "in"}, "in not in {auto,up,down}"),
        (WAVE, {"rate_hz": 100, "channel": 1}, "for tables"),
        ({"time": TIMES, "ppg": WAVE[1:]}, {}, "differ in length"),
        ({"ppg": WAVE}, {"times_s": TIMES}, "as columns"),
        ({"time": TIMES, "u": WAVE, "w": WAVE}, {}, r"can't tell which of its channels \(u, w\)"),
        ({"time": TIMES, "bpm": WAVE}, {}, "this is a heart rate"),
        ({"time": DATES, "ppg": WAVE}, {"time_unit": "ms"}, "dates|limits"),
        (pd.DataFrame(), {}, "has no samples"),
        (
            pd.DataFrame({"time": TIMES, "ppg": with_value(WAVE.astype(object), 5000, "lost")}),
            {},
            "'lost' in column 2 is not a number",
        ),
    ],
)
@pytest.mark.filterwarnings("ignore:Creating an ndarray from ragged")
def test_bad_input_is_refused_with_its_cause(values, keywords, message):
    with pytest.raises(InputError, match=message):
        Recording(values, **keywords)


@pytest.mark.parametrize("values", [[1.0], np.zeros(6000), np.full(6000, np.nan), WAVE * 1e300])
def test_what_has_no_pulse_gets_no_grant(values):
    recording = Recording(values, 100)
    assert samepulse.guard(recording).outcome == "undecided"
    assert samepulse.match(BAND, recording).decision == "retry"
    assert samepulse.inspect(recording).heart_rate_bpm is None
    assert samepulse.embed(recording).vectors.shape[1] == 32


def test_bare_samples_are_told_to_become_a_recording():
    with pytest.raises(InputError, match=r"Recording\(values, rate_hz="):
        samepulse.guard(WAVE)


LATE = pd.DataFrame({"time": TIMES, "ppg": WAVE}).iloc[np.r_[:50, 55:60, 50:55, 60:6000]]
FRAMES = {
    "own": BAND.to_frame(),
    "milliseconds": pd.DataFrame({"PPG": WAVE, "millis": np.round(TIMES * 1000).astype(int)}),
    "unix": pd.DataFrame({"timestamp": TIMES + 1.7e9, "ir": WAVE, "temp [F]": 91.4}),
    "dates": pd.DataFrame({"when": DATES, "ppg": WAVE}),
    "zoned": pd.DataFrame({"when": DATES.tz_localize("Asia/Tokyo"), "ppg": WAVE}),
    "dates as text": pd.DataFrame({"when": DATES.astype(str), "ppg": WAVE}),
    "labels": pd.DataFrame({"who": "p1", "time": TIMES, "ppg": WAVE, "worn": "yes"}),
    "flags": pd.DataFrame({"time": TIMES, "ppg": WAVE, "on_skin": TIMES < 30}),
    "late rows": LATE.reset_index(drop=True),
    "lost times": pd.DataFrame({"time": with_value(TIMES, 9, np.nan), "ppg": WAVE}),
    "packets": pd.DataFrame({"time": np.floor(TIMES * 4) / 4, "ppg": WAVE}),
    "backlog": pd.DataFrame({"time": np.maximum(TIMES, 3), "ppg": WAVE}),
    "colours": pd.DataFrame({"time": TIMES, "R": WAVE, "G": WAVE, "B": WAVE}),
}


@pytest.mark.parametrize("name", FRAMES)
def test_a_frame_reads_as_its_file_does(name):
    FRAMES[name].to_csv("frame.csv", index=False)
    assert_same(Recording(FRAMES[name]), samepulse.read("frame.csv"))


@pytest.mark.parametrize(
    "name", ["bidmc_01_Signals.csv", "emotibit_PG.csv", "millisecond-timer.csv"]
)
def test_a_real_frame_reads_as_its_file_does(shared, name):
    path = shared(f"data/formats/{name}")
    frame = pd.read_csv(path, skipinitialspace=True)
    assert_same(Recording(frame), samepulse.read(path))


@pytest.mark.parametrize(
    "index", [DATES, pd.to_timedelta(TIMES, "s"), TIMES, pd.Index(TIMES * 1000, name="time_ms")]
)
def test_an_index_may_be_the_clock(index):
    for table in (pd.Series(WAVE, index), pd.DataFrame({"ppg": WAVE}, index)):
        recording = Recording(table)
        np.testing.assert_allclose(recording.times_s, TIMES, atol=1e-6)
        np.testing.assert_array_equal(recording.values, WAVE)


def test_dates_align_a_match():
    finger = samepulse.simulate(sensor="finger", rate_hz=100, duration_s=60).values
    ring = Recording(WAVE[1000:], times_s=DATES[1000:])
    assert ring.calendar_offset_s == 1711368010
    assert samepulse.match(pd.Series(finger, DATES), ring).decision == "accept"


def test_a_channel_may_be_a_label_that_is_a_number():
    frame = pd.DataFrame(np.stack([-WAVE, WAVE], 1))
    np.testing.assert_array_equal(Recording(frame, 100, channel=1).values, WAVE)
    np.testing.assert_array_equal(Recording(frame, 100, channel=0).values, -WAVE)


@pytest.mark.parametrize(
    "data, keywords, message",
    [
        ([], {}, "lists no recordings"),
        (BAND, {}, "several people"),
        ([BAND], {}, "row 0: a dict"),
        ([{"recording": BAND}], {}, "row 0: has no 'person'"),
        ([{"person": 1, "recording": BAND, "rate": 50}], {}, "its 'rate' is none of"),
        ({1: WAVE}, {}, "for bare samples"),
        ({1: BAND}, {"rate_hz": 50}, "has been read already"),
        ({1: BAND}, {"every_s": 5}, "--every is not a setting of this job"),
        ({1: BAND}, {"strangers": 1.5}, "not a whole number"),
    ],
)
def test_a_bad_data_set_is_refused_with_its_cause(data, keywords, message):
    with pytest.raises(InputError, match=message):
        samepulse.evaluate("guard", data, **keywords)


def test_odd_names_of_files():
    BAND.to_frame().to_csv("caf\udce9.csv", index=False)
    assert samepulse.guard(samepulse.read("caf\udce9.csv")).name == "caf\ufffd.csv"
    assert samepulse.inspect("caf\udce9.csv").usable_fraction > 0.9
    with pytest.raises(InputError, match="can't be read"):
        samepulse.read("\udce9")
    with pytest.raises(InputError, match="null character"):
        samepulse.read("caf\udce9.csv\0.txt")
