"""Every example runs: the docstrings', the manual's and the notebook."""

import doctest
import importlib
import pkgutil
import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest
from nbclient import NotebookClient

import samepulse

MODULES = [f"samepulse.{module.name}" for module in pkgutil.iter_modules(samepulse.__path__)]


@pytest.mark.parametrize("name", ["samepulse"] + [name for name in MODULES if "._" in name])
def test_docstrings(name):
    module = importlib.import_module(name)
    assert doctest.testmod(module, extraglobs={"samepulse": samepulse, "np": np}).failed == 0


def test_each_function_has_an_example():
    for name in samepulse.__all__:
        documented = getattr(samepulse, name).__doc__
        assert ">>> " in documented or name[0].isupper(), name


def test_the_manual(source):
    examples = re.findall(r"```python\n(.*?)```", (source / "docs/python.md").read_text(), re.S)
    assert len(examples) > 5
    names = {}
    for example in examples:
        exec(example, names)


def words_and_numbers(text):
    number = r"-?\d+\.\d+"
    return re.sub(number, "#", text).split(), [float(each) for each in re.findall(number, text)]


def test_the_commands_print_what_the_manual_shows(source, command):
    shown = r"```sh\n(samepulse simulate [^`]*)```\n\n```\n([^`]*)```"
    pages = sorted(source.glob("docs/*.md"))
    examples = [example for page in pages for example in re.findall(shown, page.read_text())]
    assert len(examples) > 5
    for script, output in examples:
        shell = ["sh", "-c", 'samepulse() { "$0" "$@"; }\n' + script, command.program]
        words, numbers = words_and_numbers(output)
        printed = subprocess.run(shell, capture_output=True, text=True).stdout
        # Another processor may round a score's last digit the other way.
        assert words_and_numbers(printed) == (words, pytest.approx(numbers, abs=0.11)), script


def test_the_notebook_goes_from_a_file_to_a_false_lock(source, tmp_path, monkeypatch):
    monkeypatch.delenv("MPLBACKEND")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    notebook = nbformat.read(source / "examples/python/false_lock.ipynb", as_version=4)
    client = NotebookClient(notebook, timeout=600)
    client.km = client.create_kernel_manager()
    # The Python that the package was built for, whichever kernels are installed.
    client.km.kernel_spec.argv[0] = sys.executable
    client.execute(cleanup_kc=True)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert sum("image/png" in output.get("data", {}) for output in outputs) == 3
    assert "false_locks_per_hour" in str(outputs)
    assert re.search(r"locked at \d+", str(outputs))
