"""The one ruling on a program and an input. Every command, experiment and reward takes it from here."""

import re
import time
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import compress
from typing import Literal

from countercase.evidence.legality import Legality, outside
from countercase.evidence.legs import Leg
from countercase.evidence.oracle import GIVE_A_REFERENCE, NO_ANSWER, Answer, Oracle
from countercase.evidence.output_check import WRITE_A_CHECKER, OutputCheck
from countercase.evidence.output_format import OutputFormat, denies_solution
from countercase.evidence.portability import on_any_toolchain
from countercase.evidence.regularities import Regularity
from countercase.evidence.settling import settled
from countercase.inputs.spec import Spec
from countercase.judging.execution import ASLEEP
from countercase.judging.judge import Judge
from countercase.judging.results import Ruling, Run
from countercase.judging.tools import ToolFault, compiler_complaint, last_line, own_error, uncaught_exception
from countercase.problem.model import Data, Program, Verdict, read_data

type Status = Literal["broken", "suspect", "survived"]

_TIME_MARGIN = 1.25
"""Machines differ, so a run is proven too slow only if it is still going at this many time limits."""
_FAR_OVER = 2.0
_MARGIN_OVER_A_DEFAULT = 5.0
_NEAR_LIMIT = 0.9
"""A warm interpreter hides start-up costs, so a run that used this share of a limit is repeated afresh."""
_LEAST_SECONDS_FOR_AN_ANSWER = 1.0
_PROBE_SECONDS, _FEWEST_PROBES = 0.5, 5
_ANSWERS_TO_VET, _SECONDS_TO_VET = 100, 5.0
_BY_FORMAT = "output"
_YES_OR_NO = re.compile(rb"(?m)^ *(?:yes|no) *$", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Evidence:
    """What one run shows."""

    input: bytes
    run: Run
    answer: Answer = NO_ANSWER
    verdict: Verdict = Verdict.AC
    wrong: Leg | None = None
    """Set if the run is wrong, or looks it."""
    kind: str = ""
    """Which failure it is, beside the verdict: the exception, the signal or the sort of lead."""
    compared: bool = False
    """Whether an answer, a checker or an interactor decided on its output."""
    legal: Leg | None = None
    """Set once the input has been weighed too."""

    @property
    def proven_wrong(self) -> bool:
        return self.wrong is not None and self.wrong.strength == "proven"

    @property
    def status(self) -> Status:
        if not self.wrong or (self.legal and self.legal.strength == "refuted"):
            return "survived"
        return "broken" if self.proven_wrong and self.legal and self.legal.strength == "proven" else "suspect"

    def fails_like(self, other: Evidence) -> bool:
        alike = self.wrong is not None and (self.verdict, self.kind) == (other.verdict, other.kind)
        return alike and self.proven_wrong >= other.proven_wrong


class Rules:
    """Safe to share between threads."""

    def __init__(self, judge: Judge, spec: Spec | None, references: Sequence[Program]) -> None:
        self.problem, self.judge = judge.problem, _lenient(judge)
        self.legality = Legality(judge, spec)
        self.oracle = Oracle(self.judge, references, self.legality.test_with)
        self.output = OutputCheck(self.problem)
        self._vet_output_spec = cache(self._try_output_spec)
        self.relied_on = lru_cache(maxsize=64)(self._relied_on)

    def rule(
        self, program: Program, input: bytes, expected: Answer = NO_ANSWER, *, known_wrong: bool = False
    ) -> Evidence:
        """Both legs. `known_wrong` says that the program fails an official test, so a wrong answer needs no replay."""
        [legal] = self.legality.legs([input])
        if legal.strength == "refuted":
            return Evidence(input, Run(None, b""), legal=legal)
        limits, run = self.problem.limits, self.judge.run(program, input)
        if run.failure == Verdict.CE:
            return Evidence(input, run, verdict=Verdict.CE, legal=legal)
        if expected is NO_ANSWER and run.failure != Verdict.TLE:
            [expected] = self.oracle.answers([input], 2 * limits.time)
        [first] = self.glance([input], [run], [expected])
        is_plain = not (run.failure or run.thread_crashed)
        is_plain &= max(run.time / limits.time, run.memory / limits.memory) <= _NEAR_LIMIT
        if is_plain and not first.proven_wrong:
            settled = first
        elif is_plain and known_wrong:
            [settled] = self.glance([input], [run], [self.oracle.vetted(input, expected)])
        else:
            settled = self.replay(program, first)
        return self.with_legality(program, self.unless_illegal(settled))

    def compile_error(self, program: Program) -> Leg | None:
        """That the program does not compile, which needs no input."""
        if (error := self.judge.build(program).error) is None:
            return None
        wrong = Leg("proven", f"it does not compile: {compiler_complaint(error)}")
        sample = next((test.input for test in self.problem.samples), b"")
        return on_any_toolchain(self.judge, program, sample, Run(Verdict.CE, b"", error), wrong, lambda _: True)

    def glance(self, inputs: Sequence[bytes], runs: Sequence[Run], answers: Sequence[Answer]) -> list[Evidence]:
        """The second leg as these runs show it. It nominates an input: only a `replay` can carry a verdict."""
        # A checker costs a run, and has nothing to say against the reference's very output.
        rows = list(zip(inputs, answers, runs, strict=False))
        asked = [at for at, (_, one, run) in enumerate(rows) if not self._is_copy(run, one)]
        given = [inputs[at] for at in asked], [answers[at].output for at in asked], [runs[at] for at in asked]
        rulings = dict(zip(asked, self.judge.rule_many(*given), strict=True))
        return [
            self._evidence(input, answer, rulings.get(at) or Ruling(Verdict.AC, run))
            for at, (input, answer, run) in enumerate(rows)
        ]

    def replay(self, program: Program, earlier: Evidence) -> Evidence:
        """The second leg from fresh processes, with all the time that they are due."""
        again = self.afresh(program, earlier)
        if again.wrong or not earlier.wrong or earlier.verdict == Verdict.TLE:
            return again
        reason = f"{earlier.wrong.reason}, but not in a second run"
        return replace(earlier, wrong=Leg("weak", reason, "look for randomness, hash order or uninitialised memory"))

    def afresh(self, program: Program, earlier: Evidence) -> Evidence:
        input, limits = earlier.input, self.problem.limits
        alone = earlier.run.failure == Verdict.TLE or earlier.run.time > _NEAR_LIMIT * limits.time
        run = self._timed(program, input, alone=alone)
        if run.failure == Verdict.TLE and not alone:
            return self.afresh(program, replace(earlier, run=run))
        found = self._too_slow(input, run) if run.failure == Verdict.TLE else self._ended(input, run, earlier.answer)
        if not found.wrong or not found.proven_wrong:
            return found

        def is_right(other: Run) -> bool:
            return not self._compared(input, other, found.answer, confirm=found.answer.output is None).wrong

        return replace(found, wrong=on_any_toolchain(self.judge, program, input, run, found.wrong, is_right))

    def unless_illegal(self, found: Evidence) -> Evidence:
        """Where nothing vouches for an input, the reference may show that it breaks a promise."""
        if not found.wrong or found.verdict == Verdict.TLE or self.legality.can_prove:
            return found
        answer = read_data(found.answer.output or b"")
        is_too_large = any(promise.fits(answer) is False for promise in self.legality.promises)
        is_illegal = is_too_large or self.oracle.objects_to(found.input, found.answer)
        return Evidence(found.input, found.run) if is_illegal else found

    def with_legality(self, program: Program, found: Evidence) -> Evidence:
        [legal] = self.legality.legs([found.input])
        if found.wrong and legal.awaits_answer:
            legal = settled(legal, self.legality.promises, found.input, found.answer, self.oracle, self.judge)
        is_ours = found.wrong and legal.strength != "refuted" and not self.legality.test_with(found.input)
        if is_ours and (broken := self.legality.regularities.broken_by(found.input, self.relied_on(program))):
            doubt = outside(broken, "; the program fails only on such inputs, so the statement probably promises it")
            legal = (
                doubt
                if self.legality.can_prove or legal.strength == "proven"
                else replace(legal, reason=f"{legal.reason}; and {doubt.reason}")
            )
        return replace(found, legal=legal)

    @property
    def patience(self) -> float:
        """The CPU seconds after which a run is proven too slow."""
        limits = self.problem.limits
        return limits.time * (_MARGIN_OVER_A_DEFAULT if "time" in limits.defaulted else _TIME_MARGIN)

    def _timed(self, program: Program, input: bytes, *, alone: bool) -> Run:
        """A busy machine slows a run by as much as the margin, so one that is not far over is timed twice."""
        limits = self.problem.limits
        for seconds in (max(self.patience, _FAR_OVER * limits.time * alone), self.patience):
            run = self.judge.run(program, input, limits=replace(limits, time=seconds), fresh=True, alone=alone)
            if run.failure == Verdict.TLE or run.time <= self.patience:
                break
        return run

    def _relied_on(self, program: Program) -> list[Regularity]:
        """The samples' regularities without which the program mostly fails, if it never fails with them all."""
        regularities = self.legality.regularities
        if not regularities.found:
            return []
        drawn = regularities.trial_inputs
        inside = list(dict.fromkeys(filter(None, regularities.imposed_on(drawn, regularities.found))))
        if len(inside) < _FEWEST_PROBES or any(self._failures(program, inside).values()):
            return []
        failures: dict[Regularity, list[bool]] = {}
        for input, failed in self._failures(program, [data for data in drawn if data not in inside]).items():
            for broken in regularities.broken_by(input, regularities.found):
                failures.setdefault(broken, []).append(failed)
        return [one for one, failed in failures.items() if _FEWEST_PROBES <= len(failed) < 2 * sum(failed)]

    def _failures(self, program: Program, inputs: list[bytes]) -> dict[bytes, bool]:
        limits = replace(self.problem.limits, time=min(self.problem.limits.time, _PROBE_SECONDS))
        runs: list[Run] = []
        while len(runs) < len(inputs) and not any(run.failure == Verdict.TLE for run in runs):
            runs += self.judge.run_many(program, inputs[len(runs) :], limits=limits, until_failure=True)
        try:
            seen = self.glance(inputs, runs, self.oracle.answers(inputs, _PROBE_SECONDS, quick=True))
        except ToolFault:
            return {}
        return {one.input: one.wrong is not None for one in seen}

    def _too_slow(self, input: bytes, run: Run) -> Evidence:
        limit = self.problem.limits.time
        wrong = Leg("proven", f"it was still running after {self.patience:g} s, and the limit is {limit:g} s")
        if run.detail == ASLEEP and self.problem.interactor:
            wrong = Leg("proven", "it waits for the judge, and the judge waits for it")
        # The user's reference may be slow on purpose. An accepted solution may not.
        [answer] = self.oracle.answers([input], self.patience) if self.oracle.origin == "package" else [NO_ANSWER]
        if answer.failure == Verdict.TLE:
            wrong = Leg("weak", f"{wrong.reason}, but the accepted solution is too slow too", "check the input's size")
        return Evidence(input, run, answer, Verdict.TLE, wrong)

    def _ended(self, input: bytes, run: Run, earlier: Answer) -> Evidence:
        found, limits = self._compared(input, run, earlier, confirm=True), self.problem.limits
        if found.wrong or run.time <= limits.time:
            return found
        reason, remedy = f"close to the limit of {limits.time:g} s", "run it on the judge's machine"
        if "time" in limits.defaulted:
            reason, remedy = "and the problem names no limit", "give --time-limit"
        return replace(found, verdict=Verdict.TLE, wrong=Leg("weak", f"it took {run.time:.2f} s, {reason}", remedy))

    def _compared(self, input: bytes, run: Run, answer: Answer, *, confirm: bool) -> Evidence:
        if not confirm:
            return self.glance([input], [run], [answer])[0]
        answered = answer.output is not None
        seconds = max(_LEAST_SECONDS_FOR_AN_ANSWER, 3 * run.time, 2 * self.problem.limits.time * answered)
        [found] = self.glance([input], [run], [self.oracle.confirmed(input, answer, seconds)])
        if found.proven_wrong and not run.failure:
            if found.kind == _BY_FORMAT:
                self._vet_output_spec()
            [found] = self.glance([input], [run], [self.oracle.vetted(input, found.answer)])
        return found

    def _is_copy(self, run: Run, answer: Answer) -> bool:
        return not (run.failure or self.problem.interactor) and answer.trusted and answer.output == run.output

    def _try_output_spec(self) -> None:
        """On more of the reference's answers than a quick finding has shown it."""
        if self.oracle.programs and self.legality.can_prove and (spec := self.legality.spec):
            drawn = [*spec.in_order(None, _ANSWERS_TO_VET // 2)[0], *spec.sample(_ANSWERS_TO_VET)]
            inputs = list(compress(drawn, self.judge.screen(drawn)))
            deadline = time.monotonic() + _SECONDS_TO_VET
            self.output.vet(inputs, self.oracle.answers(inputs, _PROBE_SECONDS, deadline, quick=True))

    def _evidence(self, input: bytes, answer: Answer, ruling: Ruling) -> Evidence:
        run, compared = ruling.run, ruling.certain and not ruling.run.failure
        if not (ruling.certain or run.failure or self._looks_illegal(input, answer)) and (
            wrong := self.output.leg(input, answer, run.output, is_legal=self.legality.can_prove)
        ):
            return Evidence(input, run, answer, Verdict.WA, wrong, _BY_FORMAT)
        if ruling.verdict == Verdict.AC:
            return Evidence(input, run, answer, compared=compared)
        if run.failure:
            kind = uncaught_exception(run) or run.detail if run.failure == Verdict.RE else ""
            return Evidence(input, run, answer, run.failure, self._failure_leg(run, answer), kind)
        wrong = None if self._looks_illegal(input, answer) else self._answer_leg(ruling, answer)
        return Evidence(input, run, answer, Verdict.WA if wrong else Verdict.AC, wrong, compared=compared)

    def _looks_illegal(self, input: bytes, answer: Answer) -> bool:
        """Where nothing can vouch for an input, a reference's strange answer says that it breaks an open promise."""
        if answer.output is None or answer.is_fixed or self.legality.can_prove:
            return False
        return self._format.is_unlikely(answer.output, input)

    @cached_property
    def _format(self) -> OutputFormat:
        return OutputFormat(self.problem)

    def _failure_leg(self, run: Run, answer: Answer) -> Leg:
        reason = last_line(run.stderr) if run.failure == Verdict.RE and uncaught_exception(run) else run.detail
        if run.failure == Verdict.TLE:
            return Leg("weak", reason, "give it the whole time limit")
        if answer.failure == run.failure and self.oracle.origin != "model":
            return Leg("weak", f"{reason}, but the reference fails too", "check that the input is legal")
        # A package's interactor may need an answer file, which a new input lacks.
        is_packaged = self.problem.interactor and self.problem.interactor.convention != "unstated"
        if is_packaged and answer.output is None and run.failure == Verdict.WA:
            return Leg("weak", reason, "give a program that the interactor accepts on this input with --ref")
        if run.failure == Verdict.MLE and "memory" in self.problem.limits.defaulted:
            return Leg("weak", f"{reason}, and the problem names no limit", "give --memory-limit")
        return Leg("proven", reason)

    def _answer_leg(self, ruling: Ruling, answer: Answer) -> Leg | None:
        reason = f"its output is not {answer.source}: {ruling.message}"
        if self.problem.checker:
            reason = f"the checker rejects its output: {ruling.message}"
        if ruling.run.thread_crashed:
            reason = f"{own_error(ruling.run)}, and {reason}"
        if not ruling.certain:
            # Among many right answers, only a claim that there is none can be weighed against another output. On an
            # input that is not proven legal, it more often means that a promise was broken.
            denies = any(map(denies_solution, (ruling.run.output, answer.output))) and self.legality.can_prove
            is_unplaced = bool(ruling.doubt) and not self.oracle.shows_other_answers
            doubt = ruling.doubt if is_unplaced else "many answers may be right" * denies
            return Leg("weak", f"{reason}; but {doubt}", WRITE_A_CHECKER) if doubt else None
        if not self.problem.checker and _differ_only_in_capitals(answer.output, ruling.run.output):
            return Leg("weak", f"{reason}; but many judges take YES and NO in any case", "print them as the samples do")
        return Leg("weak", f"{reason}; but {answer.doubt}", GIVE_A_REFERENCE) if answer.doubt else Leg("proven", reason)


def _differ_only_in_capitals(answer: Data | None, output: Data) -> bool:
    if not (isinstance(answer, bytes) and isinstance(output, bytes)):
        return False
    expected, found = (_YES_OR_NO.sub(lambda word: word[0].lower(), data).split() for data in (answer, output))
    return expected == found and answer.split() != output.split()


def _lenient(judge: Judge) -> Judge:
    """For comparing with a program's answer: it and the candidate may each be one tolerance from the truth."""
    comparison = judge.problem.comparison
    absolute, relative = comparison.absolute_tolerance, comparison.relative_tolerance
    if not absolute and not relative:
        return judge
    doubled = replace(
        comparison, absolute_tolerance=absolute and 2 * absolute, relative_tolerance=relative and 2 * relative
    )
    return Judge(replace(judge.problem, comparison=doubled), judge.runner)
