"""Build programs and run them in the sandbox."""

import os
import weakref
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import replace
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from countercase.cache import cache_folder
from countercase.errors import Fault, UserError
from countercase.judging.builds import COMPILER_LIMITS, Build, Builder, compiler_message
from countercase.judging.conversation import Dialogue, converse
from countercase.judging.execution import Call, CallBatch, Launch, on_a_seat, run_batch
from countercase.judging.installations import installations, version_of
from countercase.judging.languages import Language, row_of
from countercase.judging.launching import launch_of, needs_no_folder, served_launch
from countercase.judging.results import Run
from countercase.judging.spreading import Spread
from countercase.judging.toolchains import language_of
from countercase.problem.model import Data, Limits, Program, Verdict, read_data
from countercase.sandbox import system
from countercase.sandbox.pool import Pool

_HELLO_LIMITS = Limits(time=10)
_FAILURES_TO_SERVE = 6


@dataclass(frozen=True)
class Interaction:
    program: Run
    interactor: Run
    interactor_first: bool
    """Neither sees the end of its input until the other's end is noted, so this order is the order of cause."""


class Runner:
    """Lasting workers, which start on first use. Any number of threads may share one runner."""

    def __init__(self, jobs: int | None = None, sandbox: bool = True) -> None:
        self.jobs = jobs or os.process_cpu_count() or 1
        builds = cache_folder("builds")
        self.pool = Pool(self.jobs, isolate=sandbox, shared_folder=str(builds))
        self._builder = Builder(self.pool, builds)
        self._working: set[Language] = set()
        self._search_builds: dict[Program, Build] = {}
        self._failures_to_serve = Counter[Program]()
        weakref.finalize(self, self.pool.close)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """End every run and worker."""
        self.pool.close()

    def build(self, program: Program, *, checked: bool = False) -> Build:
        """Compile the program, unless the cache has it. `checked` adds the sanitizers, where the language has them."""
        if not needs_no_folder(program):
            build = self._builder.build(program, checked=checked and self.has_checked_build(program))
            if build.error is not None:
                self.check_language(program)
            return build
        launch = launch_of(program, Build(None), COMPILER_LIMITS, checked=False, fresh=False)
        (run,) = run_batch(self.pool, replace(launch, start="compile", preload=()), [Call()])
        return Build(compiler_message(run) if run.failure else None)

    def build_for_search(self, program: Program) -> bool:
        """Make the build that `run_many` uses for `served` runs. Returns whether the program has one."""
        language = language_of(program)
        if language.search_stub and (folder := self._builder.build_for_search(program).folder):
            self._search_builds[program] = Build(None, folder)
        return language.is_own_python or program in self._search_builds

    def has_checked_build(self, program: Program) -> bool:
        return bool(language_of(program).checked_flags)

    def run(
        self,
        program: Program,
        input: Data,
        limits: Limits,
        *,
        arguments: Sequence[str] = (),
        files: Mapping[str, Data] | None = None,
        keep: Sequence[str] = (),
        checked: bool = False,
        fresh: bool = False,
        alone: bool = False,
    ) -> Run:
        """`files` appear in the working folder, and those named in `keep` come back in `Run.files`.

        `fresh` starts a new interpreter, with its own hash seed, in place of a fork of a warm one. `alone` waits for
        this runner's other runs to end, and holds new ones back.
        """
        launch = self._launch(program, limits, keep=keep, checked=checked, fresh=fresh, alone=alone)
        if isinstance(launch, Run):
            return launch
        return self._vouched(program, run_batch(self.pool, launch, [Call(input, arguments, files or {})]))[0]

    def run_many(
        self,
        program: Program,
        inputs: Sequence[Data],
        limits: Limits,
        *,
        arguments: Sequence[str] = (),
        files: Sequence[Mapping[str, Data]] | None = None,
        keep: Sequence[str] = (),
        checked: bool = False,
        fresh: bool = False,
        deadline: float | None = None,
        until_failure: bool = False,
        served: bool = False,
    ) -> list[Run]:
        """Runs in the order of the inputs, on all workers. `files` has one mapping for each input.

        Only a prefix comes back once `time.monotonic()` passes `deadline`, or with `until_failure` after a failed run.
        `served` runs come from one lasting process of the program, as far as it can make them.
        """
        if not inputs:
            return []
        launch = self._launch(program, limits, keep=keep, checked=checked, fresh=fresh)
        if isinstance(launch, Run):
            return [launch] * (1 if until_failure else len(inputs))
        if served and self._failures_to_serve[program] < _FAILURES_TO_SERVE:
            launch = served_launch(launch, program, self._search_builds.get(program))
        calls = [Call(input, arguments, files[index] if files else {}) for index, input in enumerate(inputs)]

        def run_some(indices: range) -> list[Run]:
            some = calls[indices.start : indices.stop]
            return run_batch(self.pool, launch, some, deadline=deadline, until_failure=until_failure)

        # Served runs are so short that sharing them out costs more than it saves. Their callers work side by side.
        spread = Spread(len(calls), 1 if launch.server else self.jobs, run_some, until_failure, bool(launch.server))
        runs = spread.runs()
        if launch.server and runs:
            # A server that keeps dying before its first few runs only costs its start.
            is_wasted = not runs[min(2, len(runs) - 1)].trace
            self._failures_to_serve[program] = self._failures_to_serve[program] + 1 if is_wasted else 0
        return self._vouched(program, runs)

    def interact(
        self,
        program: Program,
        limits: Limits,
        interactor: Program,
        interactor_limits: Limits,
        *,
        arguments: Sequence[str] = (),
        files: Mapping[str, Data] | None = None,
        keep: Sequence[str] = (),
        checked: bool = False,
        fresh: bool = False,
        alone: bool = False,
        dialogue: Dialogue | None = None,
    ) -> Interaction:
        """Run the two in separate sandboxes, each reading what the other prints.

        `arguments`, `files` and `keep` are the interactor's; `checked` and `fresh` are the program's.
        """
        ours = self._launch(program, limits, checked=checked, fresh=fresh)
        theirs = self._launch(interactor, interactor_limits, keep=keep)
        if isinstance(ours, Run) or isinstance(theirs, Run):
            first, second = (side if isinstance(side, Run) else Run(None, b"") for side in (ours, theirs))
            return Interaction(first, second, isinstance(theirs, Run))
        # Each waits while the other works. In a deadlock the program must be the one that runs out of time.
        patience = 2 * limits.time + 1
        sides = (replace(ours, idle=patience), replace(theirs, idle=10 * (patience + limits.time)))
        calls = (Call(), Call(b"", arguments, files or {}))
        runs = on_a_seat(self.pool, lambda seat: converse(seat, sides, calls, dialogue), alone=alone)
        self._vouched(program, runs[:1])
        return Interaction(runs[0], runs[1], runs[1].ended < runs[0].ended)

    def shell(
        self, command: Sequence[str], folder: Path, limits: Limits, *, input: Data = b"", readable: Sequence[Path] = ()
    ) -> Run:
        """Run any command, with the compilers and `python3` on its PATH, in a folder that it may change.

        It may also read the paths in `readable`.
        """
        installed = installations()
        mounts = tuple(path for installation in installed for path in installation.mounts)
        mounts += tuple(os.path.abspath(path) for path in readable if path.exists())
        tools = [os.path.dirname(installation.tool) for installation in installed if installation.mounts]
        path = ":".join([*tools, system.environment()["PATH"]])
        environment = {"PATH": path, "PYTHONPATH": system.python_path(system.python_packages())}
        launch = Launch(("/usr/bin/env", "--", *command), limits, environment=environment, mounts=mounts)
        batch = CallBatch(replace(launch, folder=str(folder.resolve())), [Call(input)])
        # The command is not repeated if its worker dies, since it may have changed the folder.
        with self.pool.seat():
            worker = self.pool.start(mounts, writable=(str(folder.resolve()),))
            try:
                with batch.submitted(worker) as wait:
                    runs = wait()
            finally:
                self.pool.stop(worker)
        return runs[0]

    def check_language(self, program: Program) -> None:
        """Raise an error unless a small program in the same language, on the same tools, builds and runs."""
        language = language_of(program)
        if language in self._working or not language.hello:
            return
        hello = Program(language.hello, program.suffix, language=program.language, toolchain=program.toolchain)
        build = Build(None) if needs_no_folder(hello) else self._builder.build(hello, checked=False)
        if (complaint := build.error) is None:
            launch = launch_of(hello, build, _HELLO_LIMITS, checked=False, fresh=False)
            (run,) = run_batch(self.pool, launch, [Call()])
            if not run.failure and read_data(run.output).split() == [b"42"]:
                self._working.add(language)
                return
            complaint = run.stderr.strip() or run.detail or "its `hello` program did not print 42"
        if language is not row_of(program):
            raise UserError(f"{version_of(language)} does not work as it was named: {complaint.splitlines()[0]}")
        raise Fault(f"{language.name} does not work in the sandbox: {complaint.splitlines()[0]}")

    def _vouched(self, program: Program, runs: list[Run]) -> list[Run]:
        """The runs, once it is known that a crash among them is not the fault of a broken interpreter."""
        if any(run.failure == Verdict.RE for run in runs):
            self.check_language(program)
        return runs

    def _launch(
        self,
        program: Program,
        limits: Limits,
        *,
        keep: Sequence[str] = (),
        checked: bool = False,
        fresh: bool = False,
        alone: bool = False,
    ) -> Launch | Run:
        """How to start the program, or the run that says it does not compile."""
        build = Build(None) if needs_no_folder(program) and not fresh else self.build(program, checked=checked)
        if build.error is not None:
            return Run(Verdict.CE, b"", build.error, "does not compile", exit_status=1)
        launch = launch_of(program, build, limits, checked=checked, fresh=fresh)
        return replace(launch, keep=tuple(keep), alone=alone) if keep or alone else launch
