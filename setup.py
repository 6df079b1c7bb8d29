"""Has CMake build the module beneath the Python package. pyproject.toml has the rest."""

import importlib.util
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = Path(__file__).resolve().parent
# Apart from make's build/. It is kept, so that the next install compiles only what has changed.
BUILD = SOURCE / "build-python"
LACKING = """
samepulse needs CMake, a C++20 compiler and some libraries: see docs/python.md. On Debian 12,
`scripts/install-packages demo pip` installs them. To do without video or MATLAB files, set
CMAKE_ARGS="-DSAMEPULSE_VIDEO=OFF -DSAMEPULSE_MATLAB=OFF".
"""


def cmake(*arguments: object) -> None:
    subprocess.run(["cmake", *map(str, arguments)], check=True)


class BuildWithCMake(build_ext):  # type: ignore[misc]
    def build_extension(self, extension: Any) -> None:
        options = {
            "CMAKE_BUILD_TYPE": "Release",
            "CMAKE_CXX_FLAGS_RELEASE": "-O2 -DNDEBUG",
            "Python_EXECUTABLE": sys.executable,
            "SAMEPULSE_ALL": "OFF",
            "SAMEPULSE_PYTHON_ONLY": "ON",
            "SAMEPULSE_MATLAB": "ON",
            "SAMEPULSE_VIDEO": "ON",
        }
        if importlib.util.find_spec("pybind11"):
            options["pybind11_DIR"] = importlib.import_module("pybind11").get_cmake_dir()
        defines = [f"-D{name}={value}" for name, value in options.items()]
        own = shlex.split(os.environ.get("CMAKE_ARGS", ""))
        # The last install may have been for another Python, or with other options.
        (BUILD / "CMakeCache.txt").unlink(missing_ok=True)
        try:
            cmake("-S", SOURCE, "-B", BUILD, *defines, *own)
        except (FileNotFoundError, subprocess.CalledProcessError):
            sys.exit(LACKING)
        jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL") or len(os.sched_getaffinity(0))
        cmake("--build", BUILD, "--target", "samepulse_python", "--parallel", jobs)
        package = Path(self.get_ext_fullpath(extension.name)).resolve().parent
        for earlier in package.glob("*.so"):
            earlier.unlink()
        cmake("--install", BUILD, "--component", "python", "--prefix", package, "--strip")


setup(
    version=re.findall(r"samepulse VERSION (\S+)", (SOURCE / "CMakeLists.txt").read_text())[0],
    ext_modules=[Extension("samepulse._native", [])],
    cmdclass={"build_ext": BuildWithCMake},
    options={"build": {"build_base": str(BUILD / "setuptools")}},
    license="Apache-2.0",
    license_files=["LICENSE", "packaging/copyright"],
)
