"""The pool of programs and the global suite of tests: admission, eviction, penalties and the final ranking."""

from collections.abc import Sequence

from countercase.evidence.oracle import NO_ANSWER, Answer
from countercase.evidence.rules import Evidence
from countercase.judging.results import Run
from countercase.llm.templates import clip
from countercase.problem.model import Program, Test, Verdict
from countercase.solving.context import SearchContext
from countercase.solving.record import Attempt, FailedTest, FoundTest, SearchRecord
from countercase.solving.settings import SearchSettings

_KEPT_OUTPUT = 500


def reward(attempt: Attempt, settings: SearchSettings) -> float:
    """The public pass rate, less a penalty for each standing test that it fails, and for the gate."""
    return attempt.public_rate - settings.penalty * (len(attempt.failures) + attempt.gated)


def ranking(record: SearchRecord, settings: SearchSettings) -> list[int]:
    """The programs, best first. Of equals the earliest wins, as it has faced the most attacks."""

    def merit(index: int) -> tuple[float, ...]:
        attempt = record.programs[index]
        if not settings.hard_ranking:
            return (reward(attempt, settings),)
        proven = sum(record.tests[failure.test].proven for failure in attempt.failures)
        # Only programs with no complaint are run on the suite, so the others are ordered by their public rate.
        return not attempt.complaint, -proven, -len(attempt.failures), attempt.survived, attempt.public_rate

    return sorted(range(len(record.programs)), key=merit, reverse=True)


class Suite:
    """Each change runs programs first and alters the record last, so an interrupt leaves the record whole."""

    def __init__(self, context: SearchContext) -> None:
        self._context = context
        self._record = context.record
        self._settings = context.settings

    def test(self, attempt: Attempt) -> None:
        """Run a new program on the tests found so far."""
        standing = self._record.standing() if self._settings.keeps_suite else []
        tests = [(index, self._record.tests[index]) for index in standing]
        self._set_failures(attempt, self._run(attempt.source, tests))

    def admit(self, index: int) -> None:
        """Let a program into the pool unless something bars it. A full pool loses its lowest-scored, oldest member."""
        programs, pool = self._record.programs, self._record.pool
        if programs[index].complaint or programs[index].killed or index in pool:
            return
        if len(pool) >= self._settings.pool_size:
            pool.remove(min(pool, key=lambda member: reward(programs[member], self._settings)))
        pool.append(index)
        programs[index].admitted = True

    def holds(self, input: bytes) -> bool:
        """Whether this input has been a test already, even a withdrawn one."""
        return any(test.input == input for test in self._record.tests)

    def add(self, test: FoundTest) -> None:
        """Make a test global, and penalise the programs that fail it. An input comes back only with new evidence."""
        record = self._record
        if any(
            (old.input, old.expected, old.proven) == (test.input, test.expected, test.proven) for old in record.tests
        ):
            return
        contenders = [index for index, attempt in enumerate(record.programs) if not attempt.complaint]
        found = {
            index: self._run(record.programs[index].source, [(len(record.tests), test)])
            for index in (contenders if self._settings.keeps_suite else record.pool)
        }
        record.tests.append(test)
        for index, failures in found.items():
            self._set_failures(record.programs[index], record.programs[index].failures + failures)
        if self._settings.weighs_evidence:
            # A program known to be wrong would only draw the attacker back to the same bug.
            record.pool[:] = [index for index in record.pool if not record.programs[index].killed]

    def withdraw(self, test: int, reason: str) -> None:
        """Take back a test and its penalties, and admit the programs that only it had barred."""
        self._record.tests[test].withdrawn = reason
        for index, attempt in enumerate(self._record.programs):
            others = [failure for failure in attempt.failures if failure.test != test]
            if others != attempt.failures:
                self._set_failures(attempt, others)
                self.admit(index)

    def _set_failures(self, attempt: Attempt, failures: list[FailedTest]) -> None:
        tests, weighs = self._record.tests, self._settings.weighs_evidence
        attempt.failures = failures
        attempt.killed = any(tests[failure.test].proven or not weighs for failure in failures)
        for node in attempt.nodes:
            self._record.solver.revise(node, reward(attempt, self._settings))

    def _run(self, source: str, tests: Sequence[tuple[int, FoundTest]]) -> list[FailedTest]:
        if not tests:
            return []
        program = self._context.programmer.program(source)
        arena = self._context.arena
        rulings = arena.lenient_judge.test(
            program, [Test(f"found-{i}", test.input, test.expected) for i, test in tests]
        )
        failed = [
            (*entry, ruling) for entry, ruling in zip(tests, rulings, strict=True) if ruling.verdict != Verdict.AC
        ]
        return [
            FailedTest(index, ruling.verdict, ruling.run.detail or clip(ruling.run.output, _KEPT_OUTPUT))
            for index, test, ruling in failed
            if not self._settings.weighs_evidence or self._is_proven_wrong(program, test, ruling.run)
        ]

    def _is_proven_wrong(self, program: Program, test: FoundTest, run: Run) -> bool:
        """Taking the test at its word: how far it can be believed is in its own legs."""
        rules = self._context.arena.rules
        expected = NO_ANSWER if test.expected is None else Answer(test.expected, "the test's answer", is_fixed=True)
        return rules.replay(program, Evidence(test.input, run, expected)).proven_wrong
