"""Choose how a built program is started."""

import re
from copy import replace
from functools import lru_cache
from pathlib import Path

from countercase.judging.builds import Build, digest, environment_of, placeholders
from countercase.judging.execution import Launch
from countercase.judging.installations import installation_of
from countercase.judging.languages import fill
from countercase.judging.toolchains import language_of
from countercase.problem.model import Limits, Program

_IMPORT_LINE = re.compile(r"(?:^|[;:])[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)
# Importing one of these changes nothing for a program that does not, so a supervisor can do it once for all.
_PRELOADABLE = frozenset(
    {"__future__", "array", "bisect", "cmath", "collections", "copy", "dataclasses", "datetime", "decimal", "enum"}
    | {"fractions", "functools", "graphlib", "hashlib", "heapq", "itertools", "json", "math", "numpy", "operator"}
    | {"pprint", "queue", "random", "re", "statistics", "string", "threading", "traceback", "typing"}
)
_SANITIZERS = {
    "ASAN_OPTIONS": "detect_leaks=0:handle_abort=1:quarantine_size_mb=32:print_legend=0:alloc_dealloc_mismatch=0",
    "UBSAN_OPTIONS": "print_stacktrace=1",
}
_LARGEST_JAVA_STACK, _YOUNG_JAVA_HEAP = 1024, 32


def needs_no_folder(program: Program) -> bool:
    """A lone Python file is compiled by the fork that first runs it, which is much faster than going by the cache."""
    return language_of(program).is_own_python and not program.files


def launch_of(program: Program, build: Build, limits: Limits, *, checked: bool, fresh: bool) -> Launch:
    language = language_of(program)
    sanitized = checked and bool(language.checked_flags)
    values = placeholders(program, language)
    values |= {"memory": str(limits.memory), "stack": str(min(limits.memory, _LARGEST_JAVA_STACK))}
    values["heap"] = str(limits.memory + _YOUNG_JAVA_HEAP)
    values["build"] = str(build.folder or ".")
    command = tuple(word.removeprefix("./") for word in fill(language.run, values))
    launch = Launch(
        command,
        limits,
        start="exec" if sanitized or language.reads_proc else "spawn",
        environment=environment_of(language, values) | (_SANITIZERS if sanitized else {}),
        mounts=installation_of(language).mounts,
        cached=(str(build.folder),) if build.folder else (),
        files={} if build.folder else {language.source: program.content},
        # The sanitizers' shadow memory and red zones are not the program's.
        extra_memory=language.extra_memory + (2 * limits.memory + 128 if sanitized else 0),
        out_of_memory=language.out_of_memory,
        thread_crash=language.thread_crash,
    )
    if fresh or not language.is_own_python or any(Path(name).stem in _PRELOADABLE for name, _ in program.files):
        return launch
    return replace(launch, start="warm", digest=digest(launch.command, program.content), preload=_imports(program))


def served_launch(launch: Launch, program: Program, search_build: Build | None) -> Launch:
    if launch.start == "warm":
        return replace(launch, server=launch.command)
    if search_build is None:
        return launch
    search = launch_of(program, search_build, launch.limits, checked=False, fresh=False)
    server = (*search.command[:-1], *language_of(program).search_words, search.command[-1])
    return replace(launch, server=server, cached=(*launch.cached, *search.cached))


@lru_cache(maxsize=256)
def _imports(program: Program) -> tuple[str, ...]:
    modules = [content.decode(errors="replace") for name, content in program.files if name.endswith(".py")]
    lines = (found[1] or found[2] for source in (program.source, *modules) for found in _IMPORT_LINE.finditer(source))
    return tuple(sorted(_PRELOADABLE.intersection(re.findall(r"\w+", " ".join(lines)))))
