"""An hour through the package, from memory, beside the same hour through the command.

    speed.py PROGRAM RECORDING

Times are processor time, and each is the least of seven runs, taken in turns.
"""

import resource
import subprocess
import sys
from collections.abc import Callable
from functools import partial

import samepulse

RUNS = 7


def used_s() -> float:
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def cost_s(work: Callable[[], object]) -> float:
    before_s = used_s()
    work()
    return used_s() - before_s


def main(program: str, path: str) -> None:
    recording = samepulse.read(path)
    frame = recording.to_frame()
    others = {str(role): getattr(recording, role) for role in recording.other_channels}
    arrays = partial(samepulse.Recording, recording.values, recording.rate_hz, **others)
    guard = partial(samepulse.guard, keep_going=True)
    rows: list[tuple[str, str, Callable[[], object]]] = [
        ("guard --keep-going", "a Recording", lambda: guard(recording)),
        ("guard --keep-going", "NumPy arrays", lambda: guard(arrays())),
        ("guard --keep-going", "a data frame", lambda: guard(frame)),
        ("inspect", "a Recording", lambda: samepulse.inspect(recording)),
    ]
    print(f"{recording}\n\n| Command | Its time | The package, from | Its time | Ratio |")
    print("|---|---|---|---|---|")
    for words, given, work in rows:
        command = partial(subprocess.run, [program, *words.split(), path], capture_output=True)
        runs_s = [(cost_s(command), cost_s(work)) for _ in range(RUNS)]
        theirs_s, ours_s = min(run[0] for run in runs_s), min(run[1] for run in runs_s)
        print(
            f"| `{words}` | {1000 * theirs_s:.0f} ms | {given} | {1000 * ours_s:.0f} ms "
            f"| {ours_s / theirs_s:.2f} |"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
