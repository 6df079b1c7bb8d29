import subprocess

import numpy as np
import pytest

import samepulse
from samepulse import InputError, camera_pulse

GREY = np.full((48, 64, 3), 128, np.uint8)


@pytest.fixture(scope="module")
def pictures():
    return np.stack(list(samepulse.simulate_face(duration_s=20)))


def test_any_layout_and_clock_give_one_pulse(pictures):
    pulse = camera_pulse(pictures, 30)
    ring = samepulse.simulate(duration_s=20)
    assert samepulse.match(pulse, ring).decision == "accept"

    times_s = 1000 + np.arange(len(pictures)) / 30
    blue_first = (np.dstack([picture[..., ::-1], picture[..., 0]]) for picture in pictures)
    later = camera_pulse(blue_first, times_s=times_s, bgr=True)
    np.testing.assert_allclose(later.times_s, pulse.times_s + 1000)
    np.testing.assert_allclose(later.values, pulse.values, atol=0.01 * np.std(pulse.values))
    assert samepulse.match(later, ring, offset_s=1000).decision == "accept"


def test_an_evaluation_says_that_a_pulse_in_memory_had_no_warm_up(pictures):
    pair = {"person": 1, "token": camera_pulse(pictures, 30), "wearable": samepulse.simulate()}
    report = samepulse.evaluate("match", [pair], method="default", strangers=0)
    assert any("skip the camera's warm-up" in note for note in report.notes)


def test_a_hole_says_why(pictures):
    pulse = camera_pulse([*pictures[:360], *np.zeros_like(pictures[:90])], 30)
    assert pulse.times_s[-1] < 12.5
    assert "dark" in pulse.troubles[-1][2] or "no face" in pulse.troubles[-1][2]


def test_a_real_faces_pictures_give_its_videos_pulse(shared):
    video = shared("data/face/12.mp4")
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, "-t", "12", "-c", "copy", "a.mp4"])
    probe = "ffprobe -v error -of csv=p=0 -show_entries stream=width,height,avg_frame_rate a.mp4"
    width, height, frames, seconds = map(
        int, subprocess.getoutput(probe).replace("/", ",").split(",")
    )
    decode = "ffmpeg -v error -i a.mp4 -sws_flags accurate_rnd -f rawvideo -pix_fmt rgb24 -".split()
    raw = np.frombuffer(subprocess.run(decode, capture_output=True).stdout, np.uint8)
    ours = camera_pulse(raw.reshape(-1, height, width, 3), frames / seconds, camera="pbv")
    theirs = samepulse.read("a.mp4", camera="pbv")
    first = [pulse.to_frame().iloc[:, 1] for pulse in (ours, theirs)]
    assert np.corrcoef(np.interp(theirs.times_s, ours.times_s, first[0]), first[1])[0, 1] > 0.9


@pytest.mark.parametrize(
    "given, keywords, message",
    [
        ([GREY] * 60, {"rate_hz": 30}, "pictures: no pulse could be read: "),
        ([], {"rate_hz": 30}, "too short"),
        ([GREY], {}, "either rate_hz or times_s"),
        ([GREY], {"rate_hz": 0}, "not a number from 1 to 1000"),
        ([GREY / 255], {"rate_hz": 30}, "picture 0: holds float64"),
        ([GREY[..., 0]], {"rate_hz": 30}, r"has the shape \(48, 64\)"),
        ([GREY.transpose(2, 0, 1)], {"rate_hz": 30}, r"has the shape \(3, 48, 64\)"),
        ([GREY[:4]], {"rate_hz": 30}, "sides from 16"),
        ([GREY, GREY[:20]], {"rate_hz": 30}, "picture 1: has the shape"),
        ([GREY] * 2, {"times_s": [1, 1]}, "no later"),
        ([GREY] * 2, {"times_s": [0]}, "more of them than the 1 times"),
        ([GREY], {"times_s": [0, 1]}, "1 of them, and 2 times"),
        ([GREY] * 2, {"times_s": [0, 3e7]}, "give it in seconds"),
        ([GREY], {"rate_hz": 30, "camera": "tn-rppg"}, "not installed"),
    ],
)
def test_bad_pictures_are_refused_with_their_cause(given, keywords, message):
    with pytest.raises(InputError, match=message):
        camera_pulse(given, **keywords)


def test_an_error_of_the_users_generator_comes_through():
    def failing():
        yield GREY
        raise KeyError("camera unplugged")

    with pytest.raises(KeyError, match="unplugged"):
        camera_pulse(failing(), 30)
