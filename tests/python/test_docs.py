"""Every example runs: the docstrings', the manual's and the notebook."""

import doctest
import importlib
import pkgutil
import re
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
