"""What isolation is in force on this machine, and which languages and extras work."""

import os
import platform
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Unpack

from countercase.cache import cache_folder
from countercase.commands.workspace import Options, open_runner
from countercase.errors import CountercaseError, Fault
from countercase.extras import EXTRAS, how_to_install, missing_modules
from countercase.judging.installations import installation_of, version_of
from countercase.judging.languages import Language, languages
from countercase.judging.pythons import other_pythons
from countercase.judging.runner import Runner
from countercase.problem.model import Limits, Program
from countercase.sandbox import kernel


@dataclass(frozen=True)
class Feature:
    name: str
    works: bool
    detail: str


@dataclass(frozen=True)
class DoctorResult:
    isolated: bool
    error: str | None
    """Why no program can run, if none can."""
    layers: list[Feature]
    languages: list[Feature]
    jobs: int
    cache: Path
    version: str = field(default_factory=lambda: metadata.version("countercase"))
    python: str = field(default_factory=platform.python_version)
    other_pythons: list[str] = field(default_factory=lambda: list(map(str, other_pythons())))
    """Those on which a Python program's failure is replayed."""
    extras: list[Feature] = field(default_factory=lambda: list(map(_extra, EXTRAS)))
    command: str = "doctor"


def doctor(**options: Unpack[Options]) -> DoctorResult:
    """Start the sandbox, and build and run a small program in each language."""
    table, cache = list(languages().values()), cache_folder("builds").parent
    with open_runner(options) as runner:
        try:
            runner.run(Program("", ".py", language="python"), b"", Limits())
        except Fault as fault:
            return DoctorResult(False, str(fault), [], [], runner.jobs, cache)
        with ThreadPoolExecutor(runner.jobs) as threads:
            checks = list(threads.map(lambda language: _language(runner, language), table))
        layers = _layers(runner) if runner.pool.isolate else []
        return DoctorResult(runner.pool.isolate, None, layers, checks, runner.jobs, cache)


def _extra(name: str) -> Feature:
    if missing_modules(name):
        return Feature(name, False, how_to_install(name))
    return Feature(name, True, ", ".join(f"{module} {metadata.version(module)}" for module in EXTRAS[name]))


def _layers(runner: Runner) -> list[Feature]:
    version = kernel.landlock_version()
    scope = "files and signals" if version >= kernel.SIGNAL_SCOPE_VERSION else "files"
    jail = "own view of files and processes" if runner.pool.jail else runner.pool.jail_failure
    return [
        Feature("Landlock", True, f"version {version}: {scope}"),
        Feature("seccomp", True, f"{os.uname().machine}: network, other processes, shared memory"),
        Feature("bubblewrap", runner.pool.jail, jail or "not installed, or switched off; it is optional"),
    ]


def _language(runner: Runner, language: Language) -> Feature:
    try:
        runner.check_language(Program("", language.suffixes[0], language=language.name))
        tool = f"{version_of(language)} at {installation_of(language).tool}"
    except CountercaseError as error:
        return Feature(language.name, False, str(error))
    return Feature(language.name, True, tool if language.hello else f"{tool} (not tried: its row has no `hello`)")
