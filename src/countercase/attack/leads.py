"""Signs of a fault that need no oracle. Each is an observer, so a lead shrinks like any other finding."""

import time
from collections.abc import Iterator, Sequence
from copy import replace

from countercase.attack import trace
from countercase.attack.arena import Arena
from countercase.attack.case import Case, Observation, Observer
from countercase.evidence.legs import Leg
from countercase.evidence.oracle import GIVE_A_REFERENCE
from countercase.evidence.output_format import OutputFormat
from countercase.evidence.rules import Evidence
from countercase.judging.results import Run
from countercase.judging.sanitizers import sanitizer_complaint
from countercase.problem.model import Program, Verdict, read_data

_INPUTS_BETWEEN_LOOKS = 200
"""A look costs as much as tens of served runs."""
_SHARE_OF_TIME = 0.1
_LARGE_BYTES = 50_000


class Leads:
    def __init__(self, arena: Arena, candidate: Program) -> None:
        self._arena, self._judge, self._candidate = arena, arena.lenient_judge, candidate
        self._format = OutputFormat(arena.problem)
        self._since_look = 0
        self._seconds_in_hand = 0.0
        self._checked_build_ready = self._has_checked_large = False
        problem = arena.problem
        self._one_answer = problem.comparison.determined and not (problem.checker or problem.interactor)

    def follow(
        self, passed: Sequence[Observation], deadline: float, seconds: float | None
    ) -> Iterator[tuple[Observation, Observer]]:
        """Look again at some runs in which nothing was found. If they took `seconds`, looks keep to a share of that."""
        began = time.monotonic()
        self._seconds_in_hand += _SHARE_OF_TIME * (seconds or 0)
        has_time = seconds is None or self._seconds_in_hand > 0
        self._since_look += sum(1 + 5 * (not one.evidence.run.trace) for one in passed)
        if is_due := has_time and self._since_look >= _INPUTS_BETWEEN_LOOKS:
            self._since_look = 0
        unjudged = [one for one in passed if not one.evidence.compared]
        cases = [one.case for one in unjudged]
        # A reference whose answer is as strange says that the input is to blame.
        strange = [
            one.case
            for one in unjudged
            if self._format.fault(one.evidence.run.output) and not self._is_strange(one.evidence)
        ]
        looks: list[tuple[Observer, list[Case]]] = [(self.misformatted, strange[:1])]
        is_large = any(len(one.case.data) > _LARGE_BYTES for one in passed)
        # An array that is too short shows on the first large input.
        if self._checked_build_ready and (not self._has_checked_large if is_large else is_due):
            self._has_checked_large |= is_large
            broadest = max(reversed(passed), key=lambda one: trace.breadth(one.evidence.run.trace))
            looks.append((self.checked, [broadest.case]))
        if self._one_answer and is_due and not is_large:
            looks += [(self.unsteady, cases[-2:]), (self.leaky, cases[-2:])]
        for observe, chosen in looks:
            yield from ((one, observe) for one in (observe(chosen, deadline) if chosen else ()) if one.wrong)
        if not is_large:
            self._seconds_in_hand -= time.monotonic() - began

    def _is_strange(self, found: Evidence) -> bool:
        answer = found.answer
        return answer.failure == Verdict.RE or (
            answer.output is not None and self._format.is_unlikely(answer.output, found.input)
        )

    def build(self) -> None:
        if self._judge.runner.has_checked_build(self._candidate):
            self._checked_build_ready = self._judge.build(self._candidate, checked=True).error is None

    def is_undefined_on(self, cases: Sequence[Case]) -> bool:
        self.build()
        return self._checked_build_ready and any(one.wrong for one in self.checked(cases, None))

    def _runs(self, cases: Sequence[Case], deadline: float | None, *, checked: bool = False) -> list[Run]:
        return self._judge.run_many(self._candidate, [case.data for case in cases], checked=checked, deadline=deadline)

    def checked(self, cases: Sequence[Case], deadline: float | None) -> list[Observation]:
        """The sanitizers' complaints, and answers that change with the build."""
        observations = []
        for case, run, checked in zip(
            cases, self._runs(cases, deadline), self._runs(cases, deadline, checked=True), strict=False
        ):
            if checked.failure == Verdict.RE and (complaint := sanitizer_complaint(checked.stderr, self._candidate)):
                remedy = "fix that line: it may pass here and fail on the judge"
                leg = Leg("weak", f"a checked build reports {complaint}", remedy)
                observations.append(Observation.of(case, run, leg, Verdict.RE, "checked"))
            else:
                observations.append(self._compared(case, run, checked, "its answer changes with the compiler's flags"))
        return observations

    def unsteady(self, cases: Sequence[Case], deadline: float | None) -> list[Observation]:
        return [
            self._compared(
                case, run, self._judge.run(self._candidate, case.data, fresh=True), "its answer changes from run to run"
            )
            for case, run in zip(cases[:4], self._runs(cases[:4], deadline), strict=False)
        ]

    def leaky(self, cases: Sequence[Case], deadline: float | None) -> list[Observation]:
        """State that one test case leaves for the next."""
        spec, observations = self._arena.spec, []
        for case, run in zip(cases, self._runs(cases, deadline) if spec and spec.has_cases else (), strict=False):
            assert spec
            singles = spec.split(case.data) if len(case.data) < 5000 else []
            alone = self._runs(list(map(Case, singles)), deadline)
            outputs = [read_data(single.output) for single in alone]
            numbered = any(output.lstrip()[:4].lower() in (b"case", b"test", b"scen", b"data") for output in outputs)
            if len(singles) < 2 or len(alone) < len(singles) or numbered or any(single.failure for single in alone):
                observations.append(Observation.of(case, run))
                continue
            reason = "its answer to a test case changes when that case stands alone"
            observations.append(self._compared(case, run, replace(run, output=b"\n".join(outputs)), reason))
        return observations or [Observation.of(case, Run(None, b"")) for case in cases]

    def misformatted(self, cases: Sequence[Case], deadline: float | None) -> list[Observation]:
        return [
            _suspected(case, run, fault, "format")
            if not run.failure and (fault := self._format.fault(run.output))
            else Observation.of(case, run)
            for case, run in zip(cases, self._runs(cases, deadline), strict=False)
        ]

    def _compared(self, case: Case, run: Run, other: Run, reason: str) -> Observation:
        if run.failure or other.failure or not self._one_answer or self._judge.same(run.output, other.output):
            return Observation.of(case, run)
        other_answer = " ".join(read_data(other.output)[:60].decode(errors="replace").split())
        return _suspected(case, run, f"{reason}: it also prints {other_answer!r}", reason)


def _suspected(case: Case, run: Run, reason: str, kind: str) -> Observation:
    return Observation.of(case, run, Leg("weak", reason, GIVE_A_REFERENCE), kind=kind)
