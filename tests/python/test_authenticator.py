import pickle
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import numpy as np
import pytest

import samepulse
from samepulse import Authenticator, InputError

RING = samepulse.simulate(hand_over_s=100, duration_s=200)


def wear(authenticator, recording, piece):
    events = []
    for first in range(0, len(recording), piece):
        part = slice(first, first + piece)
        others = {role: getattr(recording, role)[part] for role in recording.other_channels}
        events += authenticator.push(recording.times_s[part], recording.values[part], **others)
    return events


def story(events):
    return [(event.time_s, event.state, event.code) for event in events]


@pytest.mark.parametrize("piece", [37, 20_000])
@pytest.mark.parametrize("with_others", [False, True])
def test_it_tells_the_guards_story_however_the_samples_are_cut(piece, with_others):
    others = {"with_motion": True, "with_on_skin": True, "handled_s": 9} if with_others else {}
    ring = samepulse.simulate(hand_over_s=100, duration_s=200, **others)
    wearer = Authenticator(other_channels=ring.other_channels)
    events = wearer.log_in(0) + wear(wearer, ring, piece)
    assert story(events) == story(samepulse.guard(ring).events)
    assert wearer.state == "locked"


def test_it_takes_a_models_file(source):
    wearer = Authenticator(guard_model=source / "models/guard-paper.safetensors")
    events = wearer.log_in(0) + wear(wearer, RING, 1000)
    assert story(events) == story(samepulse.guard(RING, method="paper").events)
    with pytest.raises(InputError, match="this is a match-paper model, and a guard"):
        Authenticator(guard_model=source / "models/match-paper.json")


@pytest.mark.parametrize("model", [None, "match-paper.json"])
def test_its_match_is_that_of_match(source, model):
    model = model and source / "models" / model
    finger = samepulse.simulate(sensor="finger", duration_s=40)
    wearer = Authenticator(match_model=model)
    events = wearer.begin_match(0) + wearer.push_token(finger.times_s, finger.values)
    events += wear(wearer, RING.between(0, 60), 100)
    expected = samepulse.match(finger, RING, model=model)
    assert (events[0].decision, events[0].score) == ("accept", expected.score)
    assert (wearer.state, wearer.opened_by) == ("trusted", "match")
    assert wearer.witnesses.quality > 0


def test_it_locks_when_the_samples_stop():
    wearer = Authenticator()
    wearer.log_in(0)
    for time_s, value in zip(RING.times_s[:4000], RING.values):
        wearer.push(time_s, value)
    assert wearer.state == "trusted"
    assert wearer.advance(400)[-1].state == "locked"


def test_failed_matches_make_it_wait():
    wearer = Authenticator(failures=5)
    assert wearer.failures == 5
    with pytest.raises(InputError, match="too many matches"):
        wearer.begin_match(0)
    assert wearer.match_wait_s > 0


def test_linked_wearables_compare_their_pulses_from_any_thread():
    devices = [samepulse.simulate(sensor=name, duration_s=90) for name in ("ring", "finger")]
    wearers = [Authenticator(), Authenticator()]
    wearers[0].link(wearers[1])
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(Authenticator.log_in, wearers, [0, 0]))
        for time_s in range(90):
            parts = [device.between(time_s, time_s + 1) for device in devices]
            list(threads.map(wear, wearers, parts, [50, 50]))
    assert wearers[0].witnesses.second_score > 0
    wearers[0].close()
    assert (wearers[0].state, wearers[1].state) == ("locked", "trusted")
    assert wearers[1].advance(90) == []


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda it: it.push([0, 1], [1, 2, 3]), r"shape \(3,\), and \(2,\) is needed"),
        (lambda it: it.push([0, 1], [[1, 2]]), r"shape \(1, 2\)"),
        (lambda it: it.push([0, np.nan], [1, 2]), "not a time"),
        (lambda it: it.push([1e30], [1]), "out of range"),
        (lambda it: it.push(0, 1, on_skin=0), "not among the other_channels"),
        (lambda it: it.advance(np.nan), "not a number"),
        (lambda it: it.link(it), "itself"),
        (lambda it: (it.close(), it.log_in(0)), "closed"),
        (lambda it: Authenticator(channels=9), "from 1 to 8"),
        (lambda it: Authenticator(other_channels=["gyro"]), "gyro not in"),
        (lambda it: Authenticator(pauses_s=10), "needs other_channels"),
    ],
)
def test_bad_calls_are_refused(call, message):
    wearer = Authenticator()
    with pytest.raises(InputError, match=message):
        call(wearer)
    assert wearer.state == "locked"


def trusted():
    wearer = Authenticator(other_channels=["on_skin"])
    wearer.log_in(0)
    wear(wearer, RING.between(0, 40), 4000)
    assert wearer.state == "trusted"
    return wearer


@pytest.mark.parametrize(
    "call",
    [
        lambda it: it.log_out(None),
        lambda it: it.log_out(10**400),
        lambda it: it.contact_lost(datetime(2024, 3, 25)),
        lambda it: it.push([40, np.nan], [1, 2], on_skin=[1, 0]),
        lambda it: it.push([40, 1e30], [1, 2], on_skin=[0, 0]),
        lambda it: it.push([40, 41], [1, 2, 3], on_skin=[False, False]),
    ],
)
def test_a_call_that_would_lock_does_so_though_it_is_refused(call):
    wearer = trusted()
    with pytest.raises(InputError):
        call(wearer)
    assert wearer.state == wearer.poll()[-1].state == "locked"


def test_a_repeated_time_is_passed_over_and_the_rest_is_taken():
    wearer = trusted()
    assert wearer.push([40, 40, 39], [1, 2, 3], on_skin=[1, 1, 1]) == []
    with pytest.raises(InputError):
        wearer.push([41], [1, 2], on_skin=[1])
    assert wearer.state == "trusted"
    assert wearer.push([41, 41, 42], [1, 2, 3], on_skin=[1, 1, 0])[-1].state == "locked"


def test_a_session_does_not_pickle():
    with pytest.raises(TypeError, match="live session"):
        pickle.dumps(Authenticator())
