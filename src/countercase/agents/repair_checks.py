"""Checking revisions: first on the inputs already known, and only then with the verifier."""

import threading
from collections import defaultdict
from collections.abc import Callable
from functools import partial

from countercase.agents.contest_judge import CappedJudge
from countercase.agents.repair_verifiers import Assessment, Verifier, assessment_of, by_arbiter, by_engine, by_judge
from countercase.agents.undisputed import equip_undisputed
from countercase.attack.arena import Arena
from countercase.attack.findings import examine
from countercase.attack.outcome import Counterexample, Outcome
from countercase.errors import UserError
from countercase.llm.model import Model
from countercase.problem.model import Program, Subtask, read_data


class Checks:
    """A verifier, and the counterexamples that it has found so far. All chains share one. Thread-safe."""

    def __init__(self, arena: Arena, verifier: Verifier, tools: Callable[[Arena], Arena] | None = None) -> None:
        """`tools` gives the arena its oracles. Without them, as published, every revision goes to the verifier."""
        self.kept: list[Counterexample] = []
        self._arena = arena
        self._verifier = verifier
        self._tools = tools
        self._equipped = False
        self._samples = [read_data(test.input) for test in arena.problem.samples]
        self._examined: dict[tuple[Program, bytes], Outcome] = {}
        self._verified: dict[Program, Assessment] = {}
        self._equipping = threading.Lock()
        self._verifying: dict[Program, threading.Lock] = defaultdict(threading.Lock)

    def regression(self, program: Program) -> Assessment | None:
        """The program's failure on a sample or a kept counterexample, which costs no model call to find."""
        if self._tools is None:
            return None
        samples = (self._examine(program, input) for input in self._samples)
        kept = (self._examine(program, found.input) for found in list(self.kept))
        failed_sample = next((outcome for outcome in samples if outcome.status == "broken"), None)
        failure = failed_sample or next((outcome for outcome in kept if outcome.status != "survived"), None)
        return assessment_of(failure) if failure else None

    def verify(self, program: Program) -> Assessment:
        with self._equipping:
            if self._tools and not self._equipped:
                self._arena, self._equipped = self._tools(self._arena), True
        with self._verifying[program]:
            if program not in self._verified:
                self._verified[program] = self._verifier(self._arena, program)
                found = self._verified[program].counterexample
                if found and all(found.input != other.input for other in self.kept):
                    self.kept.append(found)
            return self._verified[program]

    def demerits(self, program: Program) -> tuple[int, int, int]:
        """How many samples it fails, and how many kept counterexamples, proven and then suspected."""
        samples = [self._examine(program, input).status for input in self._samples]
        kept = [self._examine(program, found.input).status for found in list(self.kept)]
        return samples.count("broken"), kept.count("broken"), kept.count("suspect")

    def _examine(self, program: Program, input: bytes) -> Outcome:
        if (program, input) not in self._examined:
            self._examined[program, input] = examine(self._arena, program, input)
        return self._examined[program, input]


def model_checks(arena: Arena, model: Model, verifier: str, *, budget: float, seed: int) -> Checks:
    if verifier == "arbiter":
        return Checks(arena, partial(by_arbiter, model=model, seed=seed))
    if verifier == "engine":
        attack = partial(by_engine, model=model, budget=budget, seed=seed)
        return Checks(arena, attack, lambda bare: equip_undisputed(bare, model, budget=budget, seed=seed)[0])
    raise UserError(f"unknown verifier {verifier!r}: choose engine or arbiter")


def judge_checks(arena: Arena, judge: CappedJudge, subtask: Subtask | None = None) -> Checks:
    return Checks(arena, partial(by_judge, judge=judge, subtask=subtask))
