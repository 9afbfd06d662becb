"""`hack`: the smallest legal input that breaks a program."""

import hashlib
import math
import os
import time
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal, Unpack

from countercase import store
from countercase.attack.arena import Arena
from countercase.attack.findings import as_case
from countercase.attack.outcome import Outcome
from countercase.attack.search import attack
from countercase.cache import cache_folder
from countercase.commands.arena import PathLike, against, open_arena, ready_for_attack
from countercase.commands.workspace import Options, ProblemLike, ProgramLike, Workspace, check_counts, open_workspace
from countercase.errors import SetUpError, UserError
from countercase.evidence.legs import Leg
from countercase.evidence.rules import Status
from countercase.inputs.spec import Origin
from countercase.problem.load import load_input
from countercase.problem.model import Limits, Program, Verdict
from countercase.problem.save import check_can_save, save_test
from countercase.problem.statement import HOW_TO_SAVE

if TYPE_CHECKING:
    from countercase.agents.calls import ToolSet
    from countercase.agents.transcript import Transcript
    from countercase.llm.model import Usage

type Method = Literal["engine", "arbiter"]

_SHOWN_BYTES = 200
_KEPT_INPUTS = 20


@dataclass(frozen=True)
class HackResult:
    status: Status
    verdict: Verdict
    diagnosis: str
    generator: str | None
    """A stand-alone Python program that prints `input`."""
    runs: int
    input: bytes | None
    expected: bytes | None
    actual: bytes | None
    legal: Leg | None
    wrong: Leg | None
    compared: int
    tried: dict[str, int]
    problem: str
    candidate: str
    source: str
    limits: Limits
    spec_origin: Origin
    reading: list[str]
    """What the input was taken to be, where that was read from the statement."""
    open: tuple[str, ...]
    """The sentences about the input that nothing checks."""
    seconds: float
    notes: list[str] = field(default_factory=list)
    saved: Path | None = None
    kept: Path | None = None
    """A copy in the cache of an input that is too long to show."""
    usage: Usage | None = None
    dialogue: bytes | None = None
    """For an interactive problem, what the program and the judge said on `input`."""
    transcripts: list[Transcript] = field(default_factory=list)
    command: str = "hack"


def hack(
    problem: ProblemLike,
    candidate: ProgramLike,
    *,
    ref: Sequence[ProgramLike] = (),
    input: bytes | PathLike | None = None,
    spec: PathLike | None = None,
    gen: ProgramLike | None = None,
    validator: ProgramLike | None = None,
    checker: ProgramLike | None = None,
    interactor: ProgramLike | None = None,
    save: bool = False,
    method: Method = "engine",
    tools: ToolSet = "published",
    runs: int | None = None,
    **options: Unpack[Options],
) -> HackResult:
    """Search for a legal input on which the candidate fails, and shrink it.

    `ref` are programs to trust, however slow. `input` is a failing input to start from. `save` adds a proven
    counterexample to the problem's tests. With a `model`, the engine method also uses tools that the model writes, and
    `method="arbiter"` plays only the published episode, with `tools`. `runs` is a budget in inputs; with it, time is
    bounded only if a `budget` is given too.
    """
    if method not in ("engine", "arbiter"):
        raise UserError(f"unknown method {method!r}: choose engine or arbiter")
    if method == "arbiter" and input is not None:
        raise UserError(
            "--method arbiter takes no --input: the published episode sees only the statement and the program"
        )
    check_counts(runs=runs)
    if runs and options.get("model"):
        raise UserError("--runs counts the inputs of a search with no model: give --budget with --model")
    with open_workspace(problem, options, needs_interactor=interactor is None) as workspace:
        [program] = workspace.solutions(candidate)
        if save:
            check_can_save(workspace.problem)
        arena, notes = open_arena(
            workspace, ref=ref, spec=spec, gen=gen, validator=validator, checker=checker, interactor=interactor
        )
        arena = against(ready_for_attack(arena, workspace), program)
        start = [] if input is None else [_starting_input(arena, input)]
        result = hack_in(arena, workspace, program, start=start, method=method, tools=tools, runs=runs, alone=True)
        result = replace(result, notes=result.notes + notes + refused_tests(arena), kept=_kept(result.input))
        return saved(result, arena) if save else result


def hack_in(
    arena: Arena,
    workspace: Workspace,
    program: Program,
    *,
    start: Sequence[bytes] = (),
    method: Method = "engine",
    tools: ToolSet = "published",
    runs: int | None = None,
    alone: bool = False,
) -> HackResult:
    """`alone` says that nothing else is waiting to be done, so that Ctrl-C may end it with what it has found."""
    began, seed, progress = time.monotonic(), workspace.seed, workspace.progress
    transcripts: list[Transcript] = []
    usage = None
    # A spec that rejects a sample is the user's to mend, whatever the candidate does.
    origin = arena.spec_origin
    if not (arena.spec or arena.generator or arena.problem.tests or start or workspace.model):
        raise UserError("there is nothing to try: the input format could not be read, and the problem has no samples")
    if method == "engine" and workspace.model is None:
        budget = math.inf if runs and not workspace.options.get("budget") else workspace.budget
        outcome = attack(
            arena, program, budget=budget, seed=seed, start=start, progress=progress, runs=runs, interruptible=alone
        )
    else:
        from countercase.agents.assisted import attack_as_published, attack_with_model
        from countercase.llm.meter import Metered

        model, record = Metered(workspace.required_model("--method arbiter")), transcripts.append
        if method == "arbiter":
            outcome = attack_as_published(
                arena, program, model, tools=tools, seed=seed, progress=progress, record=record
            )
        else:
            outcome = attack_with_model(
                arena, program, model, budget=workspace.budget, seed=seed, start=start, progress=progress, record=record
            )
        usage = model.usage
    if outcome.set_up_error:
        raise SetUpError(outcome.set_up_error)
    found = outcome.counterexample
    return HackResult(
        status=outcome.status,
        verdict=outcome.verdict,
        diagnosis=outcome.diagnosis,
        generator=found.generator if found else None,
        runs=outcome.runs,
        input=found.input if found else None,
        expected=found.expected if found else None,
        actual=found.actual if found else None,
        legal=found.legal if found else None,
        wrong=found.wrong if found else None,
        compared=outcome.compared,
        tried=outcome.tried,
        problem=arena.problem.name,
        candidate=program.name,
        source=program.source,
        limits=arena.problem.limits,
        spec_origin=origin,
        reading=arena.spec.reading if arena.spec else [],
        open=arena.rules.legality.open_sentences if origin != "samples" else (),
        seconds=round(time.monotonic() - began, 2),
        notes=_notes(arena, outcome, start, with_model=usage is not None),
        usage=usage,
        dialogue=found.dialogue if found else None,
        transcripts=transcripts,
    )


def saved(result: HackResult, arena: Arena) -> HackResult:
    """A suspicion is not saved: a wrong test would later condemn a right program."""
    if result.input is None or result.status == "survived":
        return result
    if result.status == "suspect":
        return replace(result, notes=[*result.notes, "Nothing was saved, because the finding is not proven."])
    if test := arena.rules.legality.test_with(result.input):
        return replace(result, notes=[*result.notes, f"Nothing was saved: the input is already the test {test.name}."])
    answer = arena.answers([result.input])[0] if result.expected is None else result.expected
    try:
        return replace(result, saved=save_test(arena.problem, result.input, answer))
    except UserError as error:
        return replace(result, notes=[*result.notes, f"Nothing was saved: {error}."])


def refused_tests(arena: Arena) -> list[str]:
    tests = [test for test in arena.problem.tests if test.official and arena.problem.validators]
    refusals = zip(tests, arena.judge.validate([test.input for test in tests]), strict=True)
    return [f"The validator refuses the test {test.name}, so it proves nothing: {why}" for test, why in refusals if why]


def _kept(data: bytes | None) -> Path | None:
    if data is None or len(data) <= _SHOWN_BYTES:
        return None
    folder = cache_folder("counterexamples")
    path = folder / f"{hashlib.sha256(data).hexdigest()[:12]}.in"
    try:
        for old in sorted(folder.iterdir(), key=os.path.getmtime)[:-_KEPT_INPUTS]:
            old.unlink(missing_ok=True)
        store.write_whole(path, data)
    except OSError, UserError:
        return None
    return path


def _starting_input(arena: Arena, input: bytes | PathLike) -> bytes:
    data = as_case(arena, input if isinstance(input, bytes) else load_input(input)).data
    [legal] = arena.legality([data])
    if legal.strength == "refuted":
        raise UserError(f"{'the input' if isinstance(input, bytes) else input} is not legal: {legal.reason}")
    return data


def _notes(arena: Arena, outcome: Outcome, start: Sequence[bytes], with_model: bool) -> list[str]:
    limits, notes = arena.problem.limits, []
    if not arena.problem.statement.text and not arena.can_prove_legal:
        notes.append(f"The problem has no statement: {HOW_TO_SAVE}.")
    elif arena.spec_origin in ("samples", "none") and not (arena.generator or with_model):
        notes.append("The input format could not be read, or a sample does not fit it. Inputs only vary the samples.")
        notes.append("`countercase spec` prints a starting spec: finish it and give it with --spec, to prove findings.")
    notes += [
        f"The saved test {name} has another answer than {source}, which was used: delete the test if it is wrong."
        for name, source in arena.oracle.conflicts.items()
    ]
    if start and len(outcome.tried) > 1:
        notes.append("The given input showed no failure, so the search went on.")
    defaults = {"time": f"{limits.time:g} s (--time-limit)", "memory": f"{limits.memory} MB (--memory-limit)"}
    notes += [f"The problem gives no {name} limit, so it is {defaults[name]}." for name in limits.defaulted]
    return notes
