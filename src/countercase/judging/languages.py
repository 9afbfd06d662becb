"""The table of languages, which a user can extend, and where their tools are on this machine."""

import os
import re
import shutil
import subprocess
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from countercase.errors import UserError
from countercase.problem.model import Program
from countercase.sandbox import system

_PLACEHOLDER = re.compile(r"\{(\w+)\}")
_PARTS_OF_INSTALLATION = ("bin", "lib", "lib64", "libexec", "include", "conf")


@dataclass(frozen=True, eq=False)
class Language:
    """A row of the table. docs/sandbox.md describes each key."""

    name: str
    suffixes: Sequence[str]
    tool: str
    source: str
    run: Sequence[str]
    compile: Sequence[str] = ()
    flags: Sequence[str] = ()
    static_flags: Sequence[str] = ()
    checked_flags: Sequence[str] = ()
    retries: Mapping[str, Sequence[str]] = field(default_factory=dict)
    header: str = ""
    environment: Mapping[str, str] = field(default_factory=dict)
    find_home: Sequence[str] = ()
    readable: Sequence[str] = ()
    reads_proc: bool = False
    extra_memory: int = 0
    out_of_memory: str = ""
    hello: str = ""

    @property
    def is_own_python(self) -> bool:
        """Whether it is the interpreter that the supervisors run on, so that a fork of one can run its programs."""
        return self.tool == "{python}"


@dataclass(frozen=True)
class Toolchain:
    tool: str
    home: str
    """The folder above the tool's `bin`."""
    mounts: tuple[str, ...]
    """What it needs beyond the system's folders."""
    identity: str
    """Changes when the tool is replaced."""


def languages() -> Mapping[str, Language]:
    return _read_table(os.environ.get("COUNTERCASE_LANGUAGES"))


def language_of(program: Program) -> Language:
    table = languages()
    if program.language is not None:
        if program.language not in table:
            raise UserError(f"{program.name}: unknown language {program.language!r}; known are {', '.join(table)}")
        return table[program.language]
    for suffix in (program.suffix, program.suffix.lower()):
        # The user's rows come last, and win.
        for language in reversed(list(table.values())):
            if suffix in language.suffixes:
                return language
    known = ", ".join(language.suffixes[0] for language in table.values() if language.suffixes)
    raise UserError(f"{program.name}: unknown language for the ending {program.suffix!r}; known are {known}")


def toolchain_of(language: Language) -> Toolchain:
    if isinstance(found := _toolchain_or_reason(language), str):
        raise UserError(f"{language.name} programs need {language.tool}, which {found}")
    return found


def installed_toolchains() -> list[Toolchain]:
    return [found for found in map(_toolchain_or_reason, languages().values()) if isinstance(found, Toolchain)]


@cache
def _toolchain_or_reason(language: Language) -> Toolchain | str:
    found = system.python() if language.is_own_python else shutil.which(os.path.expanduser(language.tool))
    if found is None:
        return "is not installed"
    if language.find_home:
        # Ask a version manager's stand-in, such as rustup's or pyenv's, where the real tool is. It sees no program.
        answer = subprocess.run([found, *language.find_home], capture_output=True, cwd="/", check=False)
        found = os.path.join(os.fsdecode(answer.stdout.strip()), "bin", os.path.basename(found))
        if answer.returncode or not os.path.isfile(found):
            return "does not work: " + answer.stderr.decode(errors="replace").strip().partition("\n")[0]
    return _toolchain(os.path.realpath(_past_ccache(found)), language)


def _toolchain(tool: str, language: Language) -> Toolchain:
    home = os.path.dirname(os.path.dirname(tool))
    is_installation = not language.is_own_python and not Path.home().resolve().is_relative_to(home)
    parts = [f"{home}/{name}" for name in _PARTS_OF_INSTALLATION] if is_installation else []
    wanted = [tool, *parts, *(os.path.abspath(os.path.expanduser(path)) for path in language.readable)]
    everything = system.outermost(*system.readable(), *filter(os.path.exists, wanted))
    mounts = tuple(path for path in everything if path not in system.readable())
    details = os.stat(tool)
    return Toolchain(tool, home, mounts, f"{tool} {details.st_size} {details.st_mtime_ns}")


def _past_ccache(found: str) -> str:
    """ccache stands in for compilers, and needs the user's home."""
    candidates = filter(None, (shutil.which(os.path.basename(found), path=folder) for folder in os.get_exec_path()))
    return next((path for path in (found, *candidates) if Path(path).resolve().name != "ccache"), found)


def fill(words: Sequence[str], values: Mapping[str, str | Sequence[str]]) -> tuple[str, ...]:
    """Put values in place of `{name}`. A word that is only the name of a list becomes that list."""
    filled: list[str] = []
    for word in words:
        whole = _PLACEHOLDER.fullmatch(word)
        if whole and not isinstance(value := values.get(whole[1], word), str):
            filled += value
        else:
            filled.append(_PLACEHOLDER.sub(lambda found: str(values.get(found[1], found[0])), word))
    return tuple(filled)


@cache
def _read_table(setting: str | None) -> dict[str, Language]:
    rows = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    path = Path(setting).expanduser() if setting else _usual_table()
    try:
        if setting or path.exists():
            for name, row in tomllib.loads(path.read_text(encoding="utf-8-sig", errors="replace")).items():
                _check_row(name, row)
                rows[name] = rows.pop(name, {}) | row
        return {name: _language(name, row) for name, row in rows.items()}
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except ValueError as error:
        raise UserError(f"{path}: {error}") from error


def _usual_table() -> Path:
    from platformdirs import user_config_path

    return user_config_path("countercase") / "languages.toml"


def _check_row(name: str, row: object) -> None:
    from pydantic import TypeAdapter, ValidationError

    if not isinstance(row, dict):
        raise ValueError(f"{name} must be a table, headed [{name}]")
    kinds: dict[str, Any] = {key.name: key.type for key in fields(Language) if key.name != "name"}
    for key, value in row.items():
        if key not in kinds:
            raise ValueError(f"[{name}] has the unknown key {key!r}")
        try:
            TypeAdapter(kinds[key]).validate_python(value, strict=True)
        except ValidationError as error:
            raise ValueError(f"[{name}] {key}: {error.errors()[0]['msg']}") from error


def _language(name: str, row: dict[str, Any]) -> Language:
    if missing := [key for key in ("suffixes", "tool", "source", "run") if not row.get(key)]:
        raise ValueError(f"[{name}] needs the key {missing[0]!r}")
    language = Language(name, **row)
    for pattern in (language.out_of_memory, *language.retries):
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"[{name}] has the broken pattern {pattern!r}: {error}") from error
    return language
