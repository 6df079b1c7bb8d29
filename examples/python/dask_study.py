"""Measures the guard at each level of security, on Dask.

    python dask_study.py people/guard.csv [SCHEDULER]

Trials are seeded by their kind, so a task for each gives the figures that one process gives.
"""

import sys
from pathlib import Path
from typing import Any

import pandas
from distributed import Client

import samepulse

KINDS = ["owner", "swap", "hole", "dropouts"]
LEVELS = ["convenient", "standard", "strict"]
SHOWN = ["false_locks_per_hour", "swaps_caught_60s", "swaps_caught_180s"]


def study(
    client: Client, rows: list[dict[str, Any]], kinds: list[str], levels: list[str]
) -> dict[str, dict[str, samepulse.Figure]]:
    """The recordings are sent to each worker once, so workers need no shared disk."""
    (data,) = client.scatter([rows], broadcast=True, hash=False)
    tasks = {
        (level, kind): client.submit(
            samepulse.evaluate,
            "guard",
            data,
            method="default",
            security=level,
            trials=kind,
            threads=1,
        )
        for level in levels
        for kind in kinds
    }
    figures: dict[str, dict[str, samepulse.Figure]] = {level: {} for level in levels}
    for (level, _), task in tasks.items():
        figures[level] |= task.result().methods["default"]
    return figures


def main(manifest: str, scheduler: str | None = None) -> None:
    table = pandas.read_csv(manifest, comment="#", dtype=str)
    rows = [
        {
            "person": row.person,
            "session": row.session,
            "recording": samepulse.read(Path(manifest).parent / row.file),
        }
        for row in table.itertuples()
    ]
    with Client(scheduler) if scheduler else Client(dashboard_address=None) as client:
        figures = study(client, rows, KINDS, LEVELS)
    values = {level: {key: figures[level][key].value for key in SHOWN} for level in LEVELS}
    print(pandas.DataFrame(values))


if __name__ == "__main__":
    main(*sys.argv[1:])
