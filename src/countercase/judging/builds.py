"""Compile programs in the sandbox, once each, into a cache that processes share."""

import hashlib
import os
import re
import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from functools import lru_cache, partial
from importlib import resources
from pathlib import Path

from countercase import cache
from countercase.errors import Fault
from countercase.judging.execution import Call, Launch, inside, run_batch
from countercase.judging.installations import installation_of
from countercase.judging.java import class_names
from countercase.judging.languages import Language, fill, with_flag
from countercase.judging.results import Run
from countercase.judging.toolchains import language_of
from countercase.problem.model import Limits, Program, Verdict, read_data
from countercase.sandbox import system
from countercase.sandbox.pool import Pool

FORMAT = 1
COMPILER_LIMITS = Limits(time=60, memory=2048, output=512)
_COMPILER_IDLE_SECONDS = 10
_MESSAGE_LENGTH = 8000
_BUILDS_BEFORE_HEADER = 3
_ROOM_TO_BUILD = 32 << 20
_NO_SUCH_OPTION = re.compile(r"unrecognized command.line option|invalid value .* in .-std|argument for `--edition`")
_KILLED = re.compile(r"^[\w+.-]+: fatal error: Killed signal", re.MULTILINE)
_NO_STATIC_LIBRARY = re.compile(r"cannot find -l(?!\w*san\b)|have you installed the static")


@dataclass(frozen=True)
class Build:
    error: str | None
    """The compiler's message, if the program does not compile."""
    folder: Path | None = None


def digest(*parts: object) -> str:
    return hashlib.sha256(repr((FORMAT, *parts)).encode(errors="backslashreplace")).hexdigest()[:32]


def placeholders(program: Program, language: Language) -> dict[str, str | Sequence[str]]:
    installation = installation_of(language)
    values: dict[str, str | Sequence[str]] = {"tool": installation.tool, "home": installation.home}
    if "{class}" in language.source:
        values["class"], values["entry"] = class_names(program.source)
    (values["source"],) = fill([language.source], values)
    return values | {"packages": system.python_path(system.python_packages())}


def environment_of(language: Language, values: Mapping[str, str | Sequence[str]]) -> dict[str, str]:
    return dict(zip(language.environment, fill(list(language.environment.values()), values), strict=True))


@lru_cache(maxsize=256)
def _key(program: Program, language: Language, flags: tuple[str, ...]) -> str:
    recipe = (installation_of(language).identity, language.source, language.compile, flags)
    return digest(recipe, program.content, program.files)


class Builder:
    def __init__(self, pool: Pool, folder: Path) -> None:
        self._pool, self._folder = pool, folder
        # Not kept on disk: the header or the library that a program lacks may be installed by the next command.
        self._failures: dict[str, Build] = {}

    def build(self, program: Program, *, checked: bool) -> Build:
        language = language_of(program)
        flags = (*language.flags, *(language.checked_flags if checked else language.static_flags))
        build = self._built(program, language, flags, ())
        # The sanitizers may not be installed, and the library's debug mode refuses some valid programs.
        return self.build(program, checked=False) if checked and build.error is not None else build

    def build_for_search(self, program: Program) -> Build:
        """With the stub that serves runs."""
        language = language_of(program)
        stub = (
            f"countercase_search{language.suffixes[0]}",
            resources.files(__package__).joinpath(language.search_stub).read_bytes(),
        )
        flags = (*language.flags, *language.static_flags)
        return self._built(
            replace(program, files=(*program.files, stub)), language, flags, tuple(language.search_flags)
        )

    def _built(self, program: Program, language: Language, flags: tuple[str, ...], late: tuple[str, ...]) -> Build:
        """The `late` flags act after parsing, so they need no precompiled header of their own."""
        key = _key(program, language, flags + late)
        try:
            if build := self._known(key):
                return build
            with cache.locked(self._folder / f"{key[:2]}.lock"):
                return self._known(key) or self._make(key, partial(self._compile, program, language, flags, late))
        except OSError as error:
            raise Fault(f"cannot write to the cache {self._folder}: {error.strerror}") from error

    def _known(self, key: str) -> Build | None:
        return Build(None, self._folder / key) if cache.touch(self._folder / key) else self._failures.get(key)

    def _make(self, key: str, fill_folder: Callable[[Path], Run | None]) -> Build:
        """Add an entry to the cache, whole or not at all."""
        entry, staging = self._folder / key, Path(tempfile.mkdtemp(prefix="building-", dir=self._folder))
        try:
            if (run := fill_folder(staging)) and run.failure:
                return self._failures.setdefault(key, Build(compiler_message(run)))
            staging.rename(entry)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        cache.trim_after_adding(entry)
        return Build(None, entry)

    def _compile(
        self, program: Program, language: Language, flags: tuple[str, ...], late: tuple[str, ...], folder: Path
    ) -> Run | None:
        values = placeholders(program, language)
        files = {**dict(program.files), str(values["source"]): program.content}
        for name, content in files.items():
            (folder / inside(name)).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        if not language.compile:
            return None
        values["sources"] = [_not_an_option(name) for name in files if Path(name).suffix in language.suffixes]

        def attempt(flags: tuple[str, ...]) -> Run:
            header = self._header(language, flags) if _starts_with_header(program, language) else None
            command = fill(language.compile, values | {"flags": [*flags, *late, *([f"-I{header}"] if header else [])]})
            return self._run_compiler(command, language, folder, header)

        return _with_retries(attempt, language, flags)

    def _header(self, language: Language, flags: tuple[str, ...]) -> Path | None:
        """The folder of the precompiled header. It takes three builds' time to make, and so waits for the third."""
        key = digest(installation_of(language).identity, language.header, flags)
        if header := self._known(key):
            return header.folder
        with (self._folder / f"{key}.uses").open("ab") as uses:
            if uses.tell() + uses.write(b".") < _BUILDS_BEFORE_HEADER:
                return None
        with cache.locked(self._folder / f"{key}.lock", wait=False) as ours:
            if not ours:
                return None
            return (self._known(key) or self._make(key, partial(self._precompile, language, flags))).folder

    def _precompile(self, language: Language, flags: tuple[str, ...], folder: Path) -> Run:
        (folder / "all.hpp").write_text(f"#include <{language.header}>\n")
        (folder / language.header).parent.mkdir(parents=True, exist_ok=True)
        # The compiler looks here for the plain header when the compiled one does not suit the program.
        (folder / language.header).write_text(f"#include_next <{language.header}>\n")
        command = (installation_of(language).tool, *flags, "-c", "all.hpp", "-o", f"{language.header}.gch")
        return self._run_compiler(command, language, folder, None)

    def _run_compiler(self, command: tuple[str, ...], language: Language, folder: Path, header: Path | None) -> Run:
        installation = installation_of(language)
        launch = Launch(
            command,
            COMPILER_LIMITS,
            environment={"PATH": f"{installation.home}/bin:{system.environment()['PATH']}"},
            mounts=installation.mounts,
            cached=(str(header),) if header else (),
            folder=str(folder),
            idle=_COMPILER_IDLE_SECONDS,
        )
        (run,) = run_batch(self._pool, launch, [Call()])
        if run.failure and shutil.disk_usage(folder).free < _ROOM_TO_BUILD:
            raise Fault(f"the disk that holds {self._folder} is full")
        if run.failure and _KILLED.search(run.stderr):
            raise Fault("the compiler was killed; the machine may be out of memory")
        return run


def _with_retries(attempt: Callable[[tuple[str, ...]], Run], language: Language, flags: tuple[str, ...]) -> Run:
    """The first attempt that compiles, or else the one with the fewest errors, which best fits the program."""
    best = attempt(flags)
    if best.failure and language.static_flags and _NO_STATIC_LIBRARY.search(best.stderr):
        best = attempt(flags := tuple(language.flags))
    for pattern, options in language.retries.items():
        for option in options:
            if best.exit_status > 0 and re.search(pattern, best.stderr):
                best = min(attempt(with_flag(flags, option)), best, key=_trouble)
    return best


def _trouble(run: Run) -> tuple[bool, bool, int]:
    never_began = run.exit_status < 0 or bool(_NO_SUCH_OPTION.search(run.stderr))
    return bool(run.failure), never_began, len(re.findall(r"\berror[:[]", run.stderr))


def compiler_message(run: Run) -> str:
    message = (read_data(run.output)[:_MESSAGE_LENGTH].decode(errors="replace") + run.stderr)[:_MESSAGE_LENGTH].strip()
    ordinary = run.failure in (Verdict.RE, Verdict.CE) and run.exit_status > 0 and message
    return message if ordinary else f"the compiler {run.detail}\n{message}".strip()


def _starts_with_header(program: Program, language: Language) -> bool:
    first = re.search(r"^\s*#\s*include\s*[<\"](.*?)[>\"]", program.source.removeprefix("\ufeff"), re.MULTILINE)
    return first is not None and first[1] == language.header != ""


def _not_an_option(name: str) -> str:
    return name if name[0].isalnum() else os.path.join(".", name)
