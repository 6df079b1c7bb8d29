"""Results pickle, become frames and plots, and need neither library until then."""

import ast
import io
import pickle
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import samepulse

RING = samepulse.simulate(hand_over_s=100, duration_s=200, with_motion=True)
FINGER = samepulse.simulate(sensor="finger", duration_s=200)
FLAT = samepulse.Recording(np.zeros(100), 100, name="$\\nonsense$")
PEOPLE = {seed: samepulse.simulate(seed, duration_s=250, sensor="earphone") for seed in (1, 2)}
PAIRS = [{"person": 1, "token": FINGER, "wearable": RING}]
RESULTS = {
    "recording": lambda: RING,
    "inspection": lambda: samepulse.inspect(RING),
    "embeddings": lambda: samepulse.embed(RING),
    "match": lambda: samepulse.match(FINGER, RING),
    "guard": lambda: samepulse.guard(FINGER, second=RING),
    "trace": lambda: samepulse.guard(RING).trace,
    "guard's rates": lambda: samepulse.evaluate(
        "guard", PEOPLE, trials="owner,swap", strangers=1, curves=True, method="default"
    ),
    "match's rates": lambda: samepulse.evaluate("match", PAIRS, strangers=9, every_s=60),
    "flat inspection": lambda: samepulse.inspect(FLAT),
    "flat embeddings": lambda: samepulse.embed(FLAT),
    "flat guard": lambda: samepulse.guard(FLAT),
}


@pytest.mark.parametrize("name", RESULTS)
@pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")
def test_each_pickles_and_has_a_frame_and_a_plot(name):
    result = RESULTS[name]()
    copy = pickle.loads(pickle.dumps(result))
    pd.testing.assert_frame_equal(copy.to_frame(), result.to_frame())
    assert len(copy.to_frame()) > 0 or name.startswith("flat")
    figure = copy.plot()
    figure.savefig(io.BytesIO(), format="png", dpi=30)
    assert any(axis.has_data() for axis in figure.axes)
    plt.close(figure)


def test_a_pickled_recording_is_judged_as_before_and_stays_read_only():
    copy = pickle.loads(pickle.dumps(RING, protocol=4))
    assert samepulse.guard(copy).events == samepulse.guard(RING).events
    assert not copy.values.flags.writeable
    refusal = pickle.loads(pickle.dumps(samepulse.InputError("why")))
    assert (type(refusal), str(refusal)) == (samepulse.InputError, "why")


def test_the_close_up_ends_at_its_lock():
    result = samepulse.guard(RING)
    figure = result.plot(RING, lock=0)
    assert figure.axes[0].get_xlim()[1] == pytest.approx(result.locks[0].time_s, rel=0.03)
    with pytest.raises(samepulse.InputError, match="has 1 locks"):
        result.plot(lock=1)


def test_embeddings_are_the_windows_that_the_guard_judges():
    windows = samepulse.embed(FINGER)
    np.testing.assert_allclose(np.linalg.norm(windows.vectors, axis=1), 1, rtol=1e-5)
    np.testing.assert_allclose(np.diff(windows.times_s), 2)
    quality = samepulse.guard(FINGER).trace.quality
    assert np.median(windows.quality) == pytest.approx(np.nanmedian(quality), abs=0.02)
    upside_down = samepulse.embed(samepulse.Recording(500 - 3 * FINGER.values, 125))
    assert (windows.vectors * upside_down.vectors).sum(axis=1).min() > 0.99


def test_embeddings_tell_real_people_apart(shared):
    means = []
    for name in ("bidmc01", "bidmc02", "bidmc03"):
        vectors = samepulse.embed(shared(f"data/bidmc/{name}.hea")).vectors
        means.append([half.mean(axis=0) for half in np.array_split(vectors, 2)])
    first, second = np.swapaxes(means / np.linalg.norm(means, axis=2, keepdims=True), 0, 1)
    assert list((first @ second.T).argmax(axis=1)) == [0, 1, 2]


def test_pandas_and_matplotlib_are_optional():
    script = """if True:
        import sys
        sys.modules["pandas"] = sys.modules["matplotlib"] = None
        import samepulse
        result = samepulse.guard(samepulse.Recording(samepulse.simulate().values, 100))
        print(result.outcome)
        for method in (result.to_frame, result.plot):
            try:
                method()
            except ImportError as error:
                print(error)"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout.splitlines() == [
        "trusted",
        "this needs pandas: pip install pandas",
        "this needs matplotlib: pip install matplotlib",
    ], done.stderr


def test_the_stub_has_the_modules_names():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    stub = ast.parse((Path(samepulse.__file__).parent / "_native.pyi").read_text()).body
    defined = {node.name: node for node in stub if hasattr(node, "name")}
    assert public(defined) | {"version"} == public(dir(samepulse._native))
    members = [node.name for node in defined["Stream"].body]
    assert public(members) == public(dir(samepulse._native.Stream))
