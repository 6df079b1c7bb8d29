import os
import runpy
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from distributed import Client, LocalCluster

import samepulse
from samepulse._native import Stream

RING = samepulse.simulate(duration_s=600)
PEOPLE = {seed: samepulse.simulate(seed, duration_s=400, sensor="earphone") for seed in (1, 2, 3)}


def logged_in():
    stream = Stream({})
    stream.log_in(0)
    return stream


CALLS = {
    "simulate": lambda: samepulse.simulate(),
    "read_columns": lambda: samepulse.Recording(RING.values, 100),
    "read_file": lambda: samepulse.read("ring.csv"),
    "inspect": lambda: samepulse.inspect(RING),
    "embed": lambda: samepulse.embed(RING),
    "match": lambda: samepulse.match(RING, RING),
    "guard": lambda: samepulse.guard(RING),
    "evaluate": lambda: samepulse.evaluate("guard", PEOPLE, trials="owner", method="default"),
    "push": lambda: Stream.push.__func__(logged_in(), False, RING.times_s, RING.values),
}


@pytest.mark.parametrize("name", CALLS)
def test_other_threads_run_while_the_core_works(name):
    """Python is told never to switch threads, so another can run only if the core lets it."""
    RING.between(0, 100).to_frame().to_csv("ring.csv", index=False)
    inside = False
    overlapped, stop = threading.Event(), threading.Event()

    def follow(frame, event, function):
        nonlocal inside
        if event.startswith("c_") and function.__name__ == name:
            inside = event == "c_call"

    def watch():
        while not stop.wait(0.0002):
            if inside:
                overlapped.set()

    usual_s = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    watcher = threading.Thread(target=watch)
    watcher.start()
    sys.setprofile(follow)
    try:
        assert any((CALLS[name](), overlapped.is_set())[1] for _ in range(300))
    finally:
        sys.setprofile(None)
        sys.setswitchinterval(usual_s)
        stop.set()
        watcher.join()


def test_threads_get_what_one_does():
    with ThreadPoolExecutor(3) as threads:
        together = [result.events for result in threads.map(samepulse.guard, PEOPLE.values())]
    assert together == [samepulse.guard(recording).events for recording in PEOPLE.values()]


def test_ctrl_c_ends_long_work():
    """Reading this pipe never ends by itself."""
    os.mkfifo("endless.csv")

    def feed():
        with pytest.raises(BrokenPipeError), open("endless.csv", "wb", 0) as pipe:
            pipe.write(b"1\n2\n" * 100_000)
            os.kill(os.getpid(), signal.SIGINT)
            while pipe.write(b"1\n2\n" * 1000):
                time.sleep(0.01)

    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    feeder = threading.Thread(target=feed)
    feeder.start()
    with pytest.raises(KeyboardInterrupt):
        samepulse.read("endless.csv", rate_hz=100)
    feeder.join()
    signal.signal(signal.SIGINT, usual)


def test_the_dask_example_gets_the_figures_of_one_process(source):
    study = runpy.run_path(source / "examples/python/dask_study.py")["study"]
    rows = [{"person": person, "recording": recording} for person, recording in PEOPLE.items()]
    kinds, levels = ["owner", "swap", "hole"], ["standard", "strict"]
    local = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": "dask"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster:
        with Client(cluster) as client:
            assert os.getpid() not in client.run(os.getpid).values()
            figures = study(client, rows, kinds, levels)
    for level in levels:
        alone = samepulse.evaluate("guard", rows, method="default", trials=kinds, security=level)
        assert figures[level] == alone.methods["default"]
        assert figures[level]["swaps_caught_180s"].value > 0
