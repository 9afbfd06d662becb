"""The Python interpreters on this machine."""

import glob
import json
import os
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache

from countercase.errors import UserError

OLDEST_ON_JUDGES = (3, 8)

_COMMAND = re.compile(r"(?:python|pypy)(?:[23](?:\.\d+)?)?")
_NAME = re.compile(r"(?:c?python|(?P<pypy>pypy))?[- ]?(?P<version>\d+(?:\.\d+)*)?", re.IGNORECASE)
_SECONDS_TO_ANSWER = 10
_QUESTION = """
import json, os, site, sys
packages = getattr(site, "getsitepackages", list)() + [site.USER_SITE] * bool(site.ENABLE_USER_SITE)
print(json.dumps([
    os.path.realpath(getattr(sys, "_base_executable", sys.executable)), "__pypy__" in sys.builtin_module_names,
    sys.version_info[:3], [os.path.realpath(folder) for folder in packages if os.path.isdir(folder)],
]))
"""


@dataclass(frozen=True)
class Interpreter:
    path: str
    is_pypy: bool
    version: tuple[int, ...]
    packages: tuple[str, ...]

    def __str__(self) -> str:
        return f"{'PyPy' if self.is_pypy else 'Python'} {'.'.join(map(str, self.version))}"

    @property
    def option(self) -> str:
        """What to give to --python."""
        return f"{'pypy' * self.is_pypy}{self.version[0]}.{self.version[1]}"


def other_pythons() -> list[Interpreter]:
    """One of each version that a judge may have, other than ours: CPython's from the oldest, then PyPy's."""
    by_version = {python.option: python for python in reversed(_found()) if python.version >= OLDEST_ON_JUDGES}
    by_version.pop(f"{sys.version_info.major}.{sys.version_info.minor}", None)
    return sorted(by_version.values(), key=lambda python: (python.is_pypy, python.version))


def python_named(name: str) -> Interpreter:
    """By its path, its command, or its version, as in `3.8` and `pypy3.10`. Of several, the newest."""
    wanted = _NAME.fullmatch(name)
    if wanted and (wanted["version"] or wanted["pypy"]):
        version = tuple(map(int, wanted["version"].split("."))) if wanted["version"] else ()
        known = [python for python in (_asked(sys.executable), *_found()) if python]
        fitting = [p for p in known if p.is_pypy == bool(wanted["pypy"]) and p.version[: len(version)] == version]
        if not fitting:
            installed = ", ".join(dict.fromkeys(p.option for p in sorted(known, key=lambda p: (p.is_pypy, p.version))))
            raise UserError(f"--python {name} is not installed: give its path, or choose from {installed}")
        return max(fitting, key=lambda python: python.version[:2])
    path = shutil.which(os.path.expanduser(name))
    if path is None or (python := _asked(os.path.abspath(path))) is None:
        raise UserError(f"--python {name} is not a Python interpreter that starts here")
    return python


def _found() -> list[Interpreter]:
    return _search(os.environ.get("COUNTERCASE_PYTHONS"))


@cache
def _search(setting: str | None) -> list[Interpreter]:
    paths = _usual_places() if setting is None else filter(None, setting.split(":"))
    with ThreadPoolExecutor() as threads:
        return list(filter(None, threads.map(_asked, paths)))


def _usual_places() -> list[str]:
    """On PATH, and where pyenv and uv keep theirs."""
    data = os.environ.get("XDG_DATA_HOME", "~/.local/share")
    managed = (
        os.environ.get("PYENV_ROOT", "~/.pyenv") + "/versions",
        os.environ.get("UV_PYTHON_INSTALL_DIR", f"{data}/uv/python"),
    )
    folders = [folder for folder in os.get_exec_path() if os.path.isabs(folder)]
    folders += [found for root in managed for found in glob.glob(f"{glob.escape(os.path.expanduser(root))}/*/bin")]
    paths = (path for folder in folders for path in sorted(glob.glob(f"{glob.escape(folder)}/py*")))
    named = (os.path.realpath(path) for path in paths if _COMMAND.fullmatch(os.path.basename(path)))
    return list(filter(_is_binary, dict.fromkeys(named)))


def _is_binary(path: str) -> bool:
    """A version manager's stand-ins are slow scripts, and lead to interpreters that are found anyway."""
    try:
        with open(path, "rb") as file:
            return file.read(2) != b"#!"
    except OSError:
        return False


@cache
def _asked(path: str) -> Interpreter | None:
    try:
        command = [path, "-E", "-c", _QUESTION]
        said = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, cwd="/", timeout=_SECONDS_TO_ANSWER
        )
        real, is_pypy, version, packages = json.loads(said.stdout)
    except OSError, ValueError, TypeError, subprocess.TimeoutExpired:
        return None
    return Interpreter(real, is_pypy, tuple(version), tuple(packages))
