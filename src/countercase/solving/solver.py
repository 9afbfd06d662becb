"""The solver's rollout: select a chain of thought, extend it, and complete each extension into a program."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from countercase.agents.programmer import Feedback
from countercase.judging.results import Ruling
from countercase.llm.parallel import concurrently
from countercase.llm.replies import priors
from countercase.llm.templates import clip, render
from countercase.problem.model import Program, Test, Verdict
from countercase.solving.context import SearchContext
from countercase.solving.gate import Gate
from countercase.solving.record import Attempt
from countercase.solving.suite import Suite, reward
from countercase.solving.tree import ROOT

_SHOWN_COUNTEREXAMPLES = 3
_UNDECIDED_CREDIT = 0.5
"""For an output that differs from a sample's where many are right: it may be wrong, so a match ranks above it."""


class Solver:
    def __init__(self, context: SearchContext, suite: Suite, tests: Sequence[Test], gate: Gate | None) -> None:
        """`tests` give the reward. They are the public ones, except in the upper-bound baseline."""
        self._context = context
        self._record = context.record
        self._settings = context.settings
        self._suite = suite
        self._tests = tests
        self._gate = gate

    def rollout(self) -> None:
        tree = self._record.solver
        parent = tree.select(self._settings.exploration) if self._settings.thinks else ROOT
        shown = {"lessons": self._lessons(parent), "gate": self._gate and self._gate.command}
        thoughts = self._think(parent, shown)
        written: dict[int, Program | None] = {}

        def complete(position: int) -> None:
            chain = [step for step in (*tree.steps(parent), thoughts[position][0]) if step]
            written[position] = self._context.programmer.write(
                "solve_program", self._context.rollout_seed, thoughts=chain, **shown
            )

        self._context.report("writing programs")
        try:
            concurrently(complete, range(len(thoughts)))
        finally:  # Programs that were paid for count, even if a limit stopped their siblings.
            for position, program in sorted(written.items()):
                self._simulate(parent, *thoughts[position], program)

    def _think(self, parent: int, shown: dict[str, Any]) -> list[tuple[str, float]]:
        width = self._settings.width
        if not self._settings.thinks:
            return [("", 1 / width)] * width
        self._context.report("thinking")
        thoughts = self._record.solver.steps(parent)
        replies = self._context.ask("solve_thought", count=width, logprobs=True, thoughts=thoughts, **shown)
        return [(clip(reply.text.strip()), prior) for reply, prior in zip(replies, priors(replies), strict=True)]

    def _simulate(self, parent: int, thought: str, prior: float, program: Program | None) -> None:
        tree, programs = self._record.solver, self._record.programs
        if program is None:
            tree.grow(parent, thought, prior, 0.0)
            return
        attempt = next((known for known in programs if known.source == program.source), None)
        if attempt is None:
            attempt = self._try(program)
            programs.append(attempt)
            self._suite.admit(len(programs) - 1)
        attempt.nodes.append(tree.grow(parent, thought, prior, reward(attempt, self._settings)))

    def _try(self, program: Program) -> Attempt:
        rulings = self._context.arena.judge.test(program, self._tests)
        attempt = Attempt(program.source, [], fmean(map(self._credit, rulings)))
        for test, ruling in zip(self._tests, rulings, strict=True):
            if not self._credit(ruling):
                attempt.complaint = _complaint(test, ruling)
                return attempt
        if self._gate and (complaint := self._gate.complaint(program)):
            attempt.complaint, attempt.gated = complaint, True
        else:
            self._suite.test(attempt)
        return attempt

    def _credit(self, ruling: Ruling) -> float:
        if ruling.verdict == Verdict.AC:
            return 1.0
        return _UNDECIDED_CREDIT if self._settings.weighs_evidence and not ruling.certain else 0.0

    def _lessons(self, node: int) -> dict[str, object]:
        """What goes back to the solver: the program at this node with its fault, and the latest counterexamples."""
        record, informed = self._record, self._settings.weighs_evidence
        latest_first = record.programs[::-1]
        own = [attempt for attempt in latest_first if node in attempt.nodes]
        faulty = [attempt for attempt in own if informed and (attempt.complaint or attempt.killed)]
        faulty += [attempt for attempt in latest_first if attempt.gated]
        tests = [record.tests[index] for index in record.standing() if informed]
        return {
            "program": faulty[0].source if faulty else "",
            "fault": faulty and (faulty[0].complaint or self._describe(faulty[0])),
            "tests": [test for test in tests if test.proven][-_SHOWN_COUNTEREXAMPLES:],
        }

    def _describe(self, killed: Attempt) -> str:
        tests = self._record.tests
        failure = next(failure for failure in killed.failures if tests[failure.test].proven)
        test = tests[failure.test]
        feedback = Feedback(failure.verdict, input=test.input, expected=test.expected, actual=failure.output.encode())
        return render("feedback", feedback=feedback)


def _complaint(test: Test, ruling: Ruling) -> str:
    if not test.sample:
        return f"{ruling.verdict} on a hidden test"
    diagnosis = f"{ruling.message}\n{ruling.run.stderr}".strip()
    feedback = Feedback(ruling.verdict, diagnosis, input=test.input, expected=test.answer, actual=ruling.run.output)
    return render("feedback", feedback=feedback)
