"""The attacker's rollout: choose a strategy, write tests for it, and keep the one that splits the pool most."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from copy import replace
from dataclasses import dataclass

from countercase.agents.generators import BadGenerator, generated_input
from countercase.evidence.legs import Leg
from countercase.judging.results import Run
from countercase.llm.extract import json_objects
from countercase.llm.templates import clip
from countercase.problem.model import Data
from countercase.solving.context import SearchContext
from countercase.solving.opinions import as_lines, group_outputs, majority, opinions, printed
from countercase.solving.record import FoundTest, Source
from countercase.solving.suite import Suite


@dataclass(frozen=True)
class Probe:
    """An input that the attacker wrote, with what the pool did on it."""

    input: bytes
    source: Source
    runs: Sequence[Run]
    outputs: Sequence[Data | str]
    """One for each way in which the pool behaved: an output, or how a run failed."""
    divergence: float


type Labelling = Callable[[Probe], FoundTest | None]


def divergence(distinct: int, programs: int) -> float:
    return distinct / programs if distinct > 1 else 0.0


def label_as_published(context: SearchContext, probe: Probe) -> FoundTest | None:
    """One guess settles the test. None when the input is called invalid, or its answer is ambiguous."""
    if context.settings.labeller == "majority":
        expected, legal = majority(context.arena.judge, probe.runs), Leg("weak", "nothing checked the input")
    else:
        (opinion,) = opinions(context, probe.input, probe.outputs)
        expected, legal = opinion.output, Leg("weak", "the arbiter called the input valid")
    if expected is None:
        return None
    labeller = context.settings.labeller
    return FoundTest(probe.input, expected, probe.source, labeller, legal, Leg("weak", f"the {labeller}'s guess"))


class Attacker:
    def __init__(self, context: SearchContext, suite: Suite, label: Labelling) -> None:
        self._context = context
        self._record = context.record
        self._settings = context.settings
        self._suite = suite
        self._label = label

    def iteration(self) -> None:
        """Its rollouts for one rollout of the solver."""
        rollouts = self._settings.attacker_rollouts
        for batches in [rollouts] if self._settings.attacker == "best-of-n" else [1] * rollouts:
            if len(self._record.pool) >= (1 if self._settings.weighs_evidence else 2):
                self._rollout(batches)

    def _rollout(self, batches: int) -> None:
        self._context.report("attacking the pool")
        settings, tree = self._settings, self._record.attacker
        if settings.attacker == "tree":
            parent = tree.select(settings.exploration, settings.width)
            strategy = self._strategy(parent)
            best = self._best_probe([*tree.steps(parent), strategy], batches)
            node = tree.grow(parent, strategy, 1 / settings.width, best.divergence if best else 0.0)
        else:
            best, node = self._best_probe([], batches), None
        # In a large pool one dissenter falls below the threshold, but it is cheap to settle by running an oracle.
        worthwhile = best and (best.divergence >= settings.threshold or (settings.weighs_evidence and best.divergence))
        if best and worthwhile and (test := self._label(best)):
            self._suite.add(replace(test, node=node))

    def _shown_programs(self) -> list[str]:
        return [self._record.programs[index].source for index in self._record.pool if self._settings.shows_programs]

    def _strategy(self, parent: int) -> str:
        tree = self._record.attacker
        tried = [tree.nodes[child].step for child in tree.nodes[parent].children]
        (reply,) = self._context.ask(
            "solve_strategy", programs=self._shown_programs(), strategies=tree.steps(parent), tried=tried
        )
        return clip(reply.text.strip())

    def _best_probe(self, strategies: list[str], batches: int) -> Probe | None:
        replies = self._context.ask(
            "solve_tests",
            count=batches,
            programs=self._shown_programs(),
            strategies=strategies,
            settings=self._settings,
        )
        written = {input: source for reply in replies for input, source in self._inputs_in(reply.text)}
        inputs = [input for input in written if not self._suite.holds(input)]
        arena = self._context.arena
        answers: Sequence[bytes | None] = [None] * len(inputs)
        if inputs and self._settings.weighs_evidence:
            legs = arena.legality(inputs)
            inputs = [input for input, leg in zip(inputs, legs, strict=True) if leg.strength != "refuted"]
            answers = arena.answers(inputs)
        by_program = [arena.judge.run_many(self._context.program(index), inputs) for index in self._record.pool]
        probes = [
            self._probe(input, written[input], runs, answer)
            for input, answer, *runs in zip(inputs, answers, *by_program, strict=True)
        ]
        return max(probes, key=lambda probe: probe.divergence, default=None)

    def _probe(self, input: bytes, source: Source, runs: Sequence[Run], answer: bytes | None) -> Probe:
        """An oracle counts as one more program, which exposes a bug that the whole pool shares."""
        voices = printed(runs) if answer is None else [*printed(runs), answer]
        outputs: list[Data | str] = [group[0] for group in group_outputs(self._context.arena.judge, voices)]
        outputs += sorted({f"[no output: {run.failure}]" for run in runs if run.failure})
        if not voices and self._settings.weighs_evidence:
            return Probe(input, source, runs, outputs, 1.0)  # A right program would have finished.
        return Probe(input, source, runs, outputs, divergence(len(outputs), len(runs) + (answer is not None)))

    def _inputs_in(self, text: str) -> Iterator[tuple[bytes, Source]]:
        objects = [item for found in json_objects(text) for item in _listed(found)]
        for found in objects[: self._settings.batch]:
            if found.get("input") is not None:
                yield as_lines(found["input"]), "literal"
            elif self._settings.weighs_evidence and found.get("generator"):
                with suppress(BadGenerator):
                    yield generated_input(self._context.arena.judge.runner, str(found["generator"])), "generator"


def _listed(found: dict[str, object]) -> list[dict[str, object]]:
    tests = found.get("tests")
    return [test for test in tests if isinstance(test, dict)] if isinstance(tests, list) else [found]
