"""The table of languages, which a user can extend."""

import os
import re
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from countercase.errors import UserError
from countercase.problem.model import Program

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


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
    search_stub: str = ""
    search_flags: Sequence[str] = ()
    search_words: Sequence[str] = ()
    retries: Mapping[str, Sequence[str]] = field(default_factory=dict)
    header: str = ""
    environment: Mapping[str, str] = field(default_factory=dict)
    find_home: Sequence[str] = ()
    readable: Sequence[str] = ()
    reads_proc: bool = False
    extra_memory: int = 0
    out_of_memory: str = ""
    thread_crash: str = ""
    missing: str = ""
    other_version: str = ""
    compilers: str = ""
    standards: Mapping[str, str] = field(default_factory=dict)
    hello: str = ""
    named: bool = False
    """Whether the user has said that the judge has this tool. It is not a key of the table."""

    @property
    def is_own_python(self) -> bool:
        """Whether it is the interpreter that the supervisors run on, so that a fork of one can run its programs."""
        return self.tool == "{python}"


def languages() -> Mapping[str, Language]:
    return _read_table(os.environ.get("COUNTERCASE_LANGUAGES"))


def row_of(program: Program) -> Language:
    """The program's row as the table has it, whatever toolchain was named."""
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


def with_flag(flags: Sequence[str], flag: str) -> tuple[str, ...]:
    """It takes the place of another value for the same option, since rustc refuses two."""
    option = flag.rpartition("=")[0]
    return (*(other for other in flags if not option or other.rpartition("=")[0] != option), flag)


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
    kinds: dict[str, Any] = {key.name: key.type for key in fields(Language) if key.name not in ("name", "named")}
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
    signs = (language.out_of_memory, language.thread_crash, language.missing, language.other_version)
    for pattern in (*signs, language.compilers, *language.standards, *language.retries):
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"[{name}] has the broken pattern {pattern!r}: {error}") from error
    return language
