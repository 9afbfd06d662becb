"""Where a language's tool is on this machine."""

import glob
import os
import re
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from countercase.errors import UserError
from countercase.judging.languages import Language, languages
from countercase.sandbox import system

# The last is where a relocatable GCC keeps its headers and its linker.
_PARTS = ("bin", "lib", "lib64", "libexec", "include", "conf", "*-linux-gnu")
_VERSION = re.compile(r"\d+\.\d+[\d.]*")


@dataclass(frozen=True)
class Installation:
    tool: str
    home: str
    """The folder above the tool's `bin`."""
    mounts: tuple[str, ...]
    """What it needs beyond the system's folders."""
    identity: str
    """Changes when the tool is replaced."""


def installation_of(language: Language) -> Installation:
    if isinstance(found := _installation_or_reason(language), str):
        raise UserError(f"{language.name} programs need {language.tool}, which {found}")
    return found


def installations() -> list[Installation]:
    found = map(_installation_or_reason, languages().values())
    return [one for one in found if isinstance(one, Installation)]


@cache
def version_of(language: Language) -> str:
    """Such as `g++ 12.2.0` or `Python 3.14.1`."""
    answer = subprocess.run(
        [installation_of(language).tool, "--version"], stdin=subprocess.DEVNULL, capture_output=True, cwd="/"
    )
    said = (answer.stdout + answer.stderr).decode(errors="replace")
    name = "PyPy" if "PyPy" in said else "Python" if said.startswith("Python") else os.path.basename(language.tool)
    return f"{name} {found[0]}" if (found := _VERSION.search(said)) else name


@cache
def _installation_or_reason(language: Language) -> Installation | str:
    found = system.python() if language.is_own_python else shutil.which(os.path.expanduser(language.tool))
    if found is None:
        return "is not installed"
    found = os.path.abspath(found)
    if language.find_home:
        # Ask a version manager's stand-in, such as rustup's or pyenv's, where the real tool is. It sees no program.
        answer = subprocess.run([found, *language.find_home], capture_output=True, cwd="/", check=False)
        found = os.path.join(os.fsdecode(answer.stdout.strip()), "bin", os.path.basename(found))
        if answer.returncode or not os.path.isfile(found):
            return "does not work: " + answer.stderr.decode(errors="replace").strip().partition("\n")[0]
    return _installation(_real_tool(_past_ccache(found)), language)


def _installation(tool: str, language: Language) -> Installation:
    home = os.path.dirname(os.path.dirname(tool))
    is_installation = not language.is_own_python and not Path.home().resolve().is_relative_to(home)
    parts = [path for name in _PARTS for path in glob.glob(f"{glob.escape(home)}/{name}")] if is_installation else []
    wanted = [tool, *parts, *(os.path.abspath(os.path.expanduser(path)) for path in language.readable)]
    everything = system.outermost(*system.readable(), *filter(os.path.exists, wanted))
    mounts = tuple(path for path in everything if path not in system.readable())
    details = os.stat(tool)
    return Installation(tool, home, mounts, f"{tool} {details.st_size} {details.st_mtime_ns}")


def _real_tool(found: str) -> str:
    """Past any links. Clang is one file that compiles C++ only when it is called by a name with `++`."""
    real = os.path.realpath(found)
    for_cpp = os.path.join(os.path.dirname(real), "clang++")
    return for_cpp if "++" in os.path.basename(found) and os.path.realpath(for_cpp) == real else real


def _past_ccache(found: str) -> str:
    """ccache stands in for compilers, and needs the user's home."""
    candidates = filter(None, (shutil.which(os.path.basename(found), path=folder) for folder in os.get_exec_path()))
    return next((path for path in (found, *candidates) if Path(path).resolve().name != "ccache"), found)
