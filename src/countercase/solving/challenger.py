"""What the default method adds: the engine's attacks, labels from executed oracles, and the withdrawal of tests."""

from countercase.agents.repair_verifiers import met_an_oracle
from countercase.agents.undisputed import equip_undisputed
from countercase.attack.arena import Arena
from countercase.attack.findings import examine
from countercase.attack.outcome import Counterexample, Outcome
from countercase.attack.search import attack
from countercase.evidence.legs import Leg
from countercase.llm.templates import SHOWN_CHARACTERS
from countercase.problem.model import Verdict
from countercase.solving.attacker import Probe
from countercase.solving.context import SearchContext, seconds_until
from countercase.solving.opinions import Opinion, opinions
from countercase.solving.record import FailedTest, FoundTest, Source
from countercase.solving.suite import Suite

PANEL = 3
"""How many of the arbiter's opinions are taken on one question."""
APPEALS = 2
"""How many times in a run the brute forces may be written again because a panel doubts them."""


class Challenger:
    def __init__(self, context: SearchContext, suite: Suite) -> None:
        self._context = context
        self._record = context.record
        self._suite = suite
        self._bare_arena = context.arena
        self._equipped = self._undisputed = False
        self._appeals = 0
        self._heard = len(context.record.programs)
        self._withstood: dict[int, bool] = {}
        """For each program that the engine has attacked, whether it survived with an oracle to compare with."""

    def review(self) -> None:
        """Withdraw the tests that the present spec and oracle contradict: either may be newer than the test."""
        arena, standing = self._context.arena, self._record.standing()
        if not standing:
            return
        inputs = [self._record.tests[index].input for index in standing]
        for index, legal, answer in zip(standing, arena.legality(inputs), arena.answers(inputs), strict=True):
            expected = self._record.tests[index].expected
            if legal.strength == "refuted":
                self._suite.withdraw(index, f"the input is not legal: {legal.reason}")
            elif answer is not None and expected is not None and not arena.lenient_judge.same(answer, expected):
                self._suite.withdraw(index, "the oracle gives another answer")

    def challenge(self) -> None:
        """Hear the new programs that fail a test, then attack every member of the pool not yet attacked."""
        if not self._equipped and any(not attempt.complaint for attempt in self._record.programs):
            self._adopt(*self._tools(self._record.edition))
        for index in range(self._heard, len(self._record.programs)):
            self._hear(index)
        self._heard = len(self._record.programs)
        while waiting := [index for index in self._record.pool if index not in self._withstood]:
            self._attack(waiting[0])

    def mark_survivors(self) -> None:
        """Called once the attacker too has had its turn at the pool."""
        for index in self._record.pool:
            attempt = self._record.programs[index]
            attempt.survived = self._withstood.get(index, False) and not attempt.failures

    def label(self, probe: Probe) -> FoundTest | None:
        """By what can be executed. Failing that, by a guess on which a whole panel agrees."""
        context = self._context
        for index in self._record.pool:
            outcome = examine(context.arena, context.program(index), probe.input, shrink=True)
            if outcome.status != "survived":
                return None if self._won_appeal(outcome) else self._test_from(outcome, probe.source)
        if len(probe.input) > SHOWN_CHARACTERS or context.arena.answers([probe.input])[0] is not None:
            return None
        panel = opinions(context, probe.input, probe.outputs, PANEL)
        expected = panel[0].output
        if expected is None or not all(self._backs(opinion, expected) for opinion in panel):
            return None
        (legal,) = context.arena.legality([probe.input])
        label = Leg("weak", f"{PANEL} opinions of the arbiter agree", "give a reference with --ref")
        return FoundTest(probe.input, expected, probe.source, "arbiter", legal, label)

    def _tools(self, edition: int) -> tuple[Arena, bool]:
        context, model = self._context, self._context.programmer.model
        context.report("writing a spec and oracles")
        return equip_undisputed(
            self._bare_arena, model, budget=context.budget, seed=context.seed, edition=edition, progress=context.report
        )

    def _adopt(self, arena: Arena, undisputed: bool) -> None:
        """What the old oracle said of tests and of programs no longer counts."""
        self._context.arena, self._undisputed, self._equipped = arena, undisputed, True
        self._withstood.clear()
        self.review()

    def _won_appeal(self, outcome: Outcome) -> bool:
        """Two brute forces can share a mistake. If a panel sides with the program, two new ones settle it."""
        arena, found = self._context.arena, outcome.counterexample
        by_brute_forces = outcome.verdict == Verdict.WA and arena.oracle.origin == "model" and not arena.problem.checker
        if not (found and by_brute_forces and outcome.status == "broken" and self._appeals < APPEALS):
            return False
        if len(found.input) > SHOWN_CHARACTERS or not arena.brute_forces:
            return False
        panel = self._panel_on(found.input, found.actual, found.expected)
        if 2 * sum(self._backs(opinion, found.actual) for opinion in panel) <= PANEL:
            return False
        self._appeals += 1
        edition = self._record.edition + self._appeals
        rival, undisputed = self._tools(edition)
        (answer,) = rival.answers([found.input])
        if answer is None or not rival.lenient_judge.same(answer, found.actual):
            return False
        self._record.edition = edition
        self._adopt(rival, undisputed)
        return True

    def _attack(self, index: int) -> None:
        context = self._context
        context.report(f"the engine attacks program {index + 1}")
        budget = min(context.budget, seconds_until(context.deadline))
        outcome = attack(context.arena, context.program(index), budget=budget, seed=context.seed)
        if self._won_appeal(outcome):
            return
        if test := self._test_from(outcome, "engine"):
            self._suite.add(test)
        compared = self._undisputed and met_an_oracle(context.arena, outcome)
        self._withstood[index] = outcome.status == "survived" and compared and budget == context.budget

    def _test_from(self, outcome: Outcome, source: Source) -> FoundTest | None:
        found = outcome.counterexample
        if found is None or self._voted_down(found, outcome.verdict):
            return None
        if outcome.verdict == Verdict.WA and found.expected is not None:
            return FoundTest(found.input, found.expected, source, "oracle", found.legal, found.wrong)
        # A crash proves nothing about the answer beside it, which may be a lone brute force's.
        trusted = None if found.expected is None else self._context.arena.answers([found.input])[0]
        return FoundTest(found.input, trusted, source, "run", found.legal, found.wrong)

    def _voted_down(self, found: Counterexample, verdict: Verdict) -> bool:
        """Whether a panel is against a weak leg of a finding."""
        weak_legality = found.legal.strength != "proven"
        weak_label = verdict == Verdict.WA and found.wrong.strength != "proven"
        if not (weak_legality or weak_label):
            return False
        outputs = (found.actual, found.expected) if weak_label else ()
        against = [
            (weak_legality and opinion.valid is False) or (weak_label and self._backs(opinion, found.actual))
            for opinion in self._panel_on(found.input, *outputs)
        ]
        # A crash on an input that no oracle could answer either is most often the input's fault.
        unvouched = weak_legality and verdict == Verdict.RE and found.expected is None
        return any(against) if unvouched else 2 * sum(against) > PANEL

    def _hear(self, index: int) -> None:
        """Two programs that fail a test in the same way are grounds to doubt it. One test that stands ends the case."""
        programs = self._record.programs
        for failure in list(programs[index].failures):
            seconded = any(failure in earlier.failures for earlier in programs[:index])
            if not (seconded and (reason := self._doubt(failure))):
                return
            self._suite.withdraw(failure.test, reason)

    def _doubt(self, failure: FailedTest) -> str:
        """Why the test should go, if a new panel is wholly against a weak leg."""
        test = self._record.tests[failure.test]
        weak_label = failure.verdict == Verdict.WA and test.label.strength != "proven"
        open_label = weak_label and len(test.input) <= SHOWN_CHARACTERS
        open_legality = test.legal.strength != "proven"
        if not (open_label or open_legality):
            return ""
        panel = self._panel_on(test.input, failure.output.encode(), test.expected)
        if open_legality and all(opinion.valid is False for opinion in panel):
            return "two programs fail it alike, and the arbiter finds the input invalid"
        if open_label and all(self._backs(opinion, failure.output.encode()) for opinion in panel):
            return "two programs agree on another answer, and so does the arbiter"
        return ""

    def _panel_on(self, input: bytes, *outputs: bytes | None) -> list[Opinion]:
        """The outputs are sorted, so that their order does not tell whose they are."""
        return opinions(self._context, input, sorted({output for output in outputs if output}), PANEL)

    def _backs(self, opinion: Opinion, output: bytes) -> bool:
        return opinion.output is not None and self._context.arena.lenient_judge.same(opinion.output, output)
