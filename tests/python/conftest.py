import json
import os
import subprocess
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[2]
os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder, with no camera network installed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SAMEPULSE_MODELS", str(tmp_path / "models"))


@pytest.fixture
def source():
    return SOURCE


@pytest.fixture
def shared():
    usual = os.environ.get("SAMEPULSE_USUAL_SHARED", SOURCE.parent / "shared")
    folder = Path(os.environ.get("SAMEPULSE_SHARED", usual))

    def find(relative):
        if not (folder / relative).exists():
            pytest.skip(f"no real data: {folder / relative} is missing; see SAMEPULSE_SHARED")
        return folder / relative

    return find


class Command:
    """The program, which the package must agree with."""

    program = os.environ.get("SAMEPULSE_PROGRAM", SOURCE / "build/bin/samepulse")

    def __call__(self, words, *paths):
        arguments = [self.program, *words.split(), *paths]
        return subprocess.run(arguments, capture_output=True, text=True, errors="replace")

    def json(self, words, *paths):
        done = self(words, *paths, "--json")
        assert done.stdout, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]


@pytest.fixture
def command():
    return Command()
