"""Compile programs in the sandbox, once each, into a cache that processes share."""

import hashlib
import os
import re
import shutil
import tempfile
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from countercase import cache
from countercase.errors import Fault
from countercase.judging.execution import Call, Launch, inside, run_batch
from countercase.judging.java import class_names
from countercase.judging.languages import Language, Toolchain, fill, language_of, toolchain_of
from countercase.judging.results import Run
from countercase.problem.model import Limits, Program, Verdict, read_data
from countercase.sandbox import system
from countercase.sandbox.pool import Pool

FORMAT = 1
COMPILER_LIMITS = Limits(time=60, memory=2048, output=512)
_COMPILER_IDLE_SECONDS = 10
_MESSAGE_LENGTH = 8000
_BUILDS_BEFORE_HEADER = 3
_BYTES_BETWEEN_TRIMS = 64 << 20
_MACHINE_TROUBLE = re.compile(r"^(?!\s*\d*\s*\|).*(No space left on device|Disk quota exceeded|Killed signal)", re.M)
_NO_STATIC_LIBRARY = re.compile(r"cannot find -l|have you installed the static|relocation truncated")


@dataclass(frozen=True)
class Build:
    error: str | None
    """The compiler's message, if the program does not compile."""
    folder: Path | None = None


def source_bytes(program: Program) -> bytes:
    return program.source.removeprefix("\ufeff").encode(errors="replace")


def digest(*parts: object) -> str:
    return hashlib.sha256(repr((FORMAT, *parts)).encode(errors="backslashreplace")).hexdigest()[:32]


def placeholders(program: Program, language: Language) -> dict[str, str | Sequence[str]]:
    toolchain = toolchain_of(language)
    values: dict[str, str | Sequence[str]] = {"tool": toolchain.tool, "home": toolchain.home}
    if "{class}" in language.source:
        values["class"], values["entry"] = class_names(program.source)
    (values["source"],) = fill([language.source], values)
    return values | {"packages": ":".join(system.python_packages())}


def environment_of(language: Language, values: Mapping[str, str | Sequence[str]]) -> dict[str, str]:
    return dict(zip(language.environment, fill(list(language.environment.values()), values), strict=True))


class Builder:
    def __init__(self, pool: Pool, folder: Path) -> None:
        self._pool, self._folder = pool, folder
        self._lock = threading.Lock()
        self._failures: dict[str, Build] = {}
        self._bytes_until_trim = 0

    def build(self, program: Program, *, checked: bool) -> Build:
        language = language_of(program)
        flags = (*language.flags, *(language.checked_flags if checked else language.static_flags))
        recipe = (toolchain_of(language).identity, language.source, language.compile, flags)
        key = digest(recipe, program.source, program.files)
        if key in self._failures:
            return self._failures[key]
        try:
            return Build(None, self._entry(key, lambda folder: self._compile(program, language, flags, folder)))
        except _DoesNotCompile as failure:
            # Not kept on disk: the header or the library that it lacks may be installed by the next command.
            return self._failures.setdefault(key, Build(str(failure)))

    def _entry(self, key: str, make: Callable[[Path], None]) -> Path:
        """The cache's folder for the key. It appears whole or not at all, and only one process makes it."""
        entry = self._folder / key
        if cache.touch(entry):
            return entry
        from filelock import FileLock

        try:
            with FileLock(self._folder / f"{key[:2]}{'-header' if key.endswith('header') else ''}.lock"):
                if not entry.exists() and key not in self._failures:
                    self._make(entry, make)
        except OSError as error:
            raise Fault(f"cannot write to the cache {self._folder}: {error.strerror}") from error
        if not entry.exists():
            raise _DoesNotCompile(self._failures[key].error)
        return entry

    def _make(self, entry: Path, make: Callable[[Path], None]) -> None:
        staging = Path(tempfile.mkdtemp(prefix="building-", dir=self._folder))
        try:
            make(staging)
            staging.rename(entry)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
        with self._lock:
            self._bytes_until_trim -= cache.size_of_folder(entry)
            if self._bytes_until_trim < 0:
                self._bytes_until_trim = min(_BYTES_BETWEEN_TRIMS, cache.size_bound() // 16)
                cache.trim(self._folder)

    def _compile(self, program: Program, language: Language, flags: tuple[str, ...], folder: Path) -> None:
        values = placeholders(program, language)
        files = {**dict(program.files), str(values["source"]): source_bytes(program)}
        for name, content in files.items():
            (folder / inside(name)).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        if not language.compile:
            return
        values["sources"] = [_not_an_option(name) for name in files if Path(name).suffix in language.suffixes]
        header = self._header(language, flags) if _starts_with_header(program, language) else None

        def attempt(flags: Sequence[str]) -> Run:
            command = fill(language.compile, values | {"flags": [*flags, *([f"-I{header}"] if header else [])]})
            return self._run_compiler(command, language, folder, header)

        run = attempt(flags)
        if run.failure and language.static_flags and _NO_STATIC_LIBRARY.search(run.stderr):
            run = attempt([flag for flag in flags if flag not in language.static_flags])
        if run.failure:
            raise _DoesNotCompile(compiler_message(run))

    def _header(self, language: Language, flags: tuple[str, ...]) -> Path | None:
        """The folder of the precompiled header, which takes three builds' time to make and so waits for the third."""
        key = digest(toolchain_of(language).identity, language.header, flags) + "-header"
        if not (self._folder / key).exists():
            with (self._folder / f"{key}.uses").open("ab") as uses:
                if uses.tell() + uses.write(b".") < _BUILDS_BEFORE_HEADER:
                    return None
        try:
            return self._entry(key, lambda folder: self._precompile(language, flags, folder))
        except _DoesNotCompile as failure:
            self._failures[key] = Build(str(failure))
            return None

    def _precompile(self, language: Language, flags: tuple[str, ...], folder: Path) -> None:
        (folder / "all.hpp").write_text(f"#include <{language.header}>\n")
        (folder / language.header).parent.mkdir(parents=True, exist_ok=True)
        command = (toolchain_of(language).tool, *flags, "-c", "all.hpp", "-o", f"{language.header}.gch")
        if (run := self._run_compiler(command, language, folder, None)).failure:
            raise _DoesNotCompile(compiler_message(run))
        # The compiler looks here for the plain header when the compiled one does not suit the program.
        (folder / language.header).write_text(f"#include_next <{language.header}>\n")

    def _run_compiler(self, command: tuple[str, ...], language: Language, folder: Path, header: Path | None) -> Run:
        toolchain: Toolchain = toolchain_of(language)
        launch = Launch(
            command,
            COMPILER_LIMITS,
            environment={"PATH": f"{toolchain.home}/bin:{system.environment()['PATH']}"},
            mounts=toolchain.mounts,
            cached=(str(header),) if header else (),
            folder=str(folder),
            idle=_COMPILER_IDLE_SECONDS,
        )
        (run,) = run_batch(self._pool, launch, [Call()])
        if run.failure and (trouble := _MACHINE_TROUBLE.search(run.stderr)):
            raise Fault(f"the compiler could not work: {trouble[1]}")
        return run


class _DoesNotCompile(Exception):
    pass


def compiler_message(run: Run) -> str:
    message = (read_data(run.output)[:_MESSAGE_LENGTH].decode(errors="replace") + run.stderr)[:_MESSAGE_LENGTH].strip()
    ordinary = run.failure in (Verdict.RE, Verdict.CE) and run.exit_status > 0 and message
    return message if ordinary else f"the compiler {run.detail}\n{message}".strip()


def _starts_with_header(program: Program, language: Language) -> bool:
    first = re.search(r"^\s*#\s*include\s*[<\"](.*?)[>\"]", program.source.removeprefix("\ufeff"), re.MULTILINE)
    return first is not None and first[1] == language.header != ""


def _not_an_option(name: str) -> str:
    return name if name[0].isalnum() else os.path.join(".", name)
