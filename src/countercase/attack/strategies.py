"""The ways of coming up with the next inputs."""

import itertools
import math
import random
from collections.abc import Sequence
from typing import Any

from countercase.attack import trace
from countercase.attack.arena import Arena
from countercase.attack.case import Case, made_cases
from countercase.attack.corpus import KEPT_BYTES, Corpus
from countercase.attack.feedback import Seen, outline
from countercase.attack.largest import Largest, Scouts
from countercase.attack.strategy import Strategy
from countercase.errors import UserError
from countercase.inputs.engine.styles import Hints, Recipe
from countercase.inputs.freeform import tidy, varied
from countercase.inputs.spec import Spec
from countercase.judging.tools import TOOL_LIMITS, compiler_complaint, last_line
from countercase.problem.model import Program, Verdict, read_data

_PACKINGS = (1, 2, 3, 20, 100, 100, 400, 400)
"""Many cases in one input cost one run, and show state that leaks from a case to the next."""
_STYLES: dict[str, tuple[Sequence[int], Sequence[str | None]]] = {
    "small at random": ((3, 4, 5, 6, 8, 10), ("tiny", "medium", "few", None, None)),
    "boundaries": ((1, 2, 3, 5), ("ends", "ends", "top", "highest", "lowest")),
    "special values": ((2, 3, 5, 8), ("special", "related", "mixed", "any_magnitude")),
}
_CASES_PER_RUN = 10
"""Drawing this many small cases costs about as much as a run."""


class InOrder(Strategy):
    name, is_serial = "all small inputs", True

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._cursor: list[Any] | None = None

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        inputs, self._cursor = self._listed(count)
        self.is_spent = self._cursor is None
        return list(map(Case, inputs))

    def _listed(self, count: int) -> tuple[list[bytes], list[Any] | None]:
        return self._spec.in_order(self._cursor, count)


class CasesInOrder(InOrder):
    name = "all small test cases"

    def _listed(self, count: int) -> tuple[list[bytes], list[Any] | None]:
        return self._spec.cases_in_order(self._cursor, count * _CASES_PER_RUN)


class Styled(Strategy):
    """Small random inputs of some sizes and moods."""

    def __init__(self, name: str, spec: Spec, hints: Hints, packings: Sequence[int]) -> None:
        self.name, self._spec, self._hints, self._packings = name, spec, hints, packings
        self._sizes, self._moods = _STYLES[name]

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        recipes: list[Recipe] = []
        while count > 0:
            cases = rng.choice(self._packings)
            size, fill, mood = rng.choice(self._sizes), rng.random() < 0.4, rng.choice(self._moods)
            recipes.append(Recipe(rng.getrandbits(32), size, fill, cases, mood))
            count -= 1 + cases // _CASES_PER_RUN
        return made_cases(self._spec, recipes, self._hints, deadline)


class MiddleSizes(Strategy):
    """Stays with the sizes at which the reference still answers."""

    name = "middle sizes"
    _SMALLEST = 10

    def __init__(self, spec: Spec, hints: Hints) -> None:
        self._spec, self._hints, self._largest = spec, hints, 500.0

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        recipes: list[Recipe] = []
        while count > 0:
            size = int(self._SMALLEST * (self._largest / self._SMALLEST) ** (rng.random() ** 2))
            cases = rng.choice((1, 1, 10)) if self._spec.has_cases else 1
            recipes.append(Recipe(rng.getrandbits(32), size, rng.random() < 0.4, cases))
            count -= math.ceil(size * cases / self._SMALLEST / 4)
        return made_cases(self._spec, recipes, self._hints, deadline)

    def learn(self, seen: Sequence[Seen]) -> None:
        for one in seen:
            if one.stalled and one.case.making:
                self._largest = max(self._SMALLEST, min(self._largest, 0.8 * one.case.making.recipe.size))


class Mutation(Strategy):
    def __init__(self, name: str, spec: Spec, hints: Hints, corpus: Corpus) -> None:
        self.name, self._spec, self._hints, self._corpus = name, spec, hints, corpus

    @property
    def is_ready(self) -> bool:
        return bool(self._corpus)

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        parents = self._corpus.rare(count, rng)
        inputs, compared = [one.case.data for one in parents], [_compared_in(one, rng) for one in parents]
        mutants = self._spec.mutate(inputs, rng.getrandbits(32), self._hints, compared)
        return [Case(data) for data in mutants if data is not None]


def _compared_in(seen: Seen, rng: random.Random) -> tuple[int, int] | None:
    """Now and then, two values that a program compared on this input."""
    pairs = [pair for one in seen.traces for pair in trace.compared(one)] if rng.random() < 0.25 else []
    return rng.choice(pairs) if pairs else None


class Frontier(Strategy):
    """Halves the way between inputs with different answers, to reach the places where the answer changes."""

    name, is_serial = "where the answer changes", True

    def __init__(self, spec: Spec, corpus: Corpus) -> None:
        self._spec, self._corpus = spec, corpus
        self._pairs: list[tuple[Seen, Seen]] = []
        self._middles: list[bytes | None] = []

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        known = [one for one in self._corpus.rare(count, rng) if len(one.case.data) <= 200]
        fresh = [(a, b) for a, b in itertools.pairwise(known) if a.output != b.output]
        fresh.sort(key=lambda pair: outline(pair[0].output) == outline(pair[1].output))
        self._pairs = (self._pairs + fresh)[: 1 + count // 4]
        self._middles = self._spec.between([(a.case.data, b.case.data) for a, b in self._pairs])
        return [Case(data) for data in self._middles if data is not None]

    def learn(self, seen: Sequence[Seen]) -> None:
        answered, narrowed = {one.case.data: one for one in seen if one.output is not None}, []
        for (a, b), data in zip(self._pairs, self._middles, strict=True):
            if data in (a.case.data, b.case.data):
                for end in (a, b):
                    self._corpus.add(end, (self.name, outline(end.output)))
            elif data is not None and (middle := answered.get(data)):
                coarse = outline(a.output) != outline(b.output)
                like_a = outline(middle.output) == outline(a.output) if coarse else middle.output == a.output
                narrowed.append((middle, b) if like_a else (a, middle))
        self._pairs = narrowed


class Variation(Strategy):
    name, share = "varied samples", 2.0

    def __init__(self, hints: Hints, corpus: Corpus, samples: Sequence[bytes], drift: bool) -> None:
        """Without a validator to keep them legal, variations of variations drift into nonsense."""
        self.is_spent = not samples
        self._hints, self._corpus, self._samples, self._drift = hints, corpus, samples, drift

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        parents = [*self._samples, *(one.case.data for one in self._corpus.rare(count * self._drift, rng))]
        return [Case(varied(rng.choice(parents), self._hints, rng)) for _ in range(count)]


class OwnGenerator(Strategy):
    name, share = "your generator", 8.0

    def __init__(self, arena: Arena, generator: Program) -> None:
        self._runner, self._generator = arena.judge.runner, generator
        self._count = 2

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        cases = []
        for _ in range(min(count, self._count)):
            seed = str(rng.getrandbits(30))
            run = self._runner.run(self._generator, b"", TOOL_LIMITS, arguments=[seed])
            if run.failure:
                words = compiler_complaint(run.stderr) if run.failure == Verdict.CE else last_line(run.stderr)
                raise UserError(f"the generator {self._generator.name} fails on seed {seed}: {words or run.detail}")
            cases.append(Case(tidy(read_data(run.output))))
        self._count = count if max(len(case.data) for case in cases) <= KEPT_BYTES else 2
        return cases


def strategies_for(
    arena: Arena, spec: Spec | None, hints: Hints, answers: Corpus, paths: Corpus, aimed_shapes: Sequence[str]
) -> list[Strategy]:
    """In the order of their first turns. The corpora have inputs with rare answers, and with new paths."""
    problem = arena.problem
    chosen: list[Strategy] = [OwnGenerator(arena, arena.generator)] if arena.generator else []
    # A user who brings a generator to a problem that we cannot read wants no guesses beside it.
    if arena.generator and not problem.validators and arena.spec_origin in ("samples", "none"):
        return chosen
    if spec:
        largest = Largest(spec, hints, aimed_shapes)
        # Of an output that is partly free, and whose format is unknown, only the first case's answer can be found.
        is_judged = problem.comparison.determined or problem.checker or problem.interactor
        packs = spec.has_cases and bool(is_judged or arena.rules.output.splits_cases)
        packings = _PACKINGS if packs else (1, 1, 1, 1, 1, 1, 1, 3) if spec.has_cases else (1,)
        chosen += [
            InOrder(spec),
            *([CasesInOrder(spec)] if packs else []),
            *(Styled(name, spec, hints, packings) for name in _STYLES),
            Mutation("near rare answers", spec, hints, answers),
            MiddleSizes(spec, hints),
            largest,
            Scouts(spec, hints, largest),
            Mutation("near new paths", spec, hints, paths),
            Frontier(spec, answers),
        ]
    if spec is None or (problem.validators and not spec.complete):
        samples = [
            data[:KEPT_BYTES] for test in problem.samples or problem.tests[:5] if (data := read_data(test.input))
        ]
        chosen.append(Variation(hints, answers, samples, drift=bool(problem.validators)))
    return chosen
