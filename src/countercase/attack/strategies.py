"""The ways of coming up with the next inputs."""

import itertools
import random
from collections import Counter, deque
from collections.abc import Hashable, Sequence
from typing import Any

from countercase.attack.arena import Arena
from countercase.attack.behaviour import Seen, behaviour, outline
from countercase.attack.case import Case, made_cases
from countercase.attack.largest import Largest
from countercase.attack.strategy import Strategy
from countercase.errors import UserError
from countercase.inputs.engine.styles import Hints, Recipe
from countercase.inputs.freeform import tidy, varied
from countercase.inputs.spec import Spec
from countercase.judging.tools import TOOL_LIMITS, compiler_complaint, last_line
from countercase.problem.model import Data, Program, Verdict, read_data

_KEPT_BYTES = 3000
_KEPT_PER_BEHAVIOUR = 8
_DEAR_BATCH = 8
"""Batches are this small when the program is slow to start."""


class Memory:
    """A few inputs for each behaviour seen so far."""

    def __init__(self) -> None:
        self.counts = Counter[Hashable]()
        self.outputs: dict[bytes, Data | None] = {}
        self._kept: dict[Hashable, deque[bytes]] = {}

    def add(self, seen: Seen, key: Hashable = None) -> bool:
        """Whether the behaviour is new."""
        key, data = key or behaviour(seen), seen.case.data
        self.counts[key] += 1
        if len(data) <= _KEPT_BYTES and not seen.stalled and seen.output is not None:
            self._kept.setdefault(key, deque(maxlen=_KEPT_PER_BEHAVIOUR)).append(data)
            if len(data) <= 200 and isinstance(seen.output, bytes) and len(seen.output) <= 200:
                self.outputs[data] = seen.output
        return self.counts[key] == 1

    def rare(self, count: int, rng: random.Random) -> list[bytes]:
        """Inputs drawn so that the rarer a behaviour, the more often it comes up."""
        keys = list(self._kept)
        chosen = rng.choices(keys, [self.counts[key] ** -0.5 for key in keys], k=count) if keys else []
        return [rng.choice(self._kept[key]) for key in chosen]


class InOrder(Strategy):
    name, weight = "all small inputs", 1.5

    def __init__(self, spec: Spec) -> None:
        self._spec = spec
        self._cursor: list[Any] | None = None

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        inputs, self._cursor = self._spec.in_order(self._cursor, count)
        if self._cursor is None:
            self.weight = 0
        return list(map(Case, inputs))


class Styled(Strategy):
    """Random inputs of some sizes and moods."""

    def __init__(
        self, name: str, weight: float, spec: Spec, hints: Hints, sizes: Sequence[int], moods: Sequence[str | None]
    ) -> None:
        self.name, self.weight = name, weight
        self._spec, self._hints, self._sizes, self._moods = spec, hints, sizes, moods

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        size = rng.choice(self._sizes)
        # Many cases in one input cost one run, and show state that leaks from a case to the next.
        packings = (1, 2, 3, 20, 40, 200) if count > _DEAR_BATCH else (3, 100, 400)
        cases = rng.choice(packings) if self._spec.has_cases and size <= 20 else 1
        count = max(2, count * 20 // max(20, size, 4 * cases))
        recipes = [
            Recipe(rng.getrandbits(32), size, rng.random() < 0.4, cases, rng.choice(self._moods)) for _ in range(count)
        ]
        return made_cases(self._spec, recipes, self._hints, deadline)


class Mutation(Strategy):
    def __init__(self, name: str, weight: float, spec: Spec, hints: Hints, memory: Memory) -> None:
        self.name, self.weight = name, weight
        self._spec, self._hints, self._memory = spec, hints, memory

    @property
    def is_ready(self) -> bool:
        return bool(self._memory.counts)

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        mutants = self._spec.mutate(self._memory.rare(count, rng), rng.getrandbits(32), self._hints)
        return [Case(data) for data in mutants if data is not None]


class Frontier(Strategy):
    """Halves the way between inputs with different answers, to reach the places where the answer changes."""

    name = "where the answer changes"
    _PAIRS = 12

    def __init__(self, spec: Spec, memory: Memory) -> None:
        self._spec, self._memory = spec, memory
        self._pairs: list[tuple[bytes, bytes]] = []
        self._middles: list[bytes | None] = []

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        outputs = self._memory.outputs
        known = [data for data in self._memory.rare(4 * self._PAIRS, rng) if data in outputs]
        fresh = [(a, b) for a, b in itertools.pairwise(known) if outputs[a] != outputs[b]]
        fresh.sort(key=lambda pair: outline(outputs[pair[0]]) == outline(outputs[pair[1]]))
        self._pairs = (self._pairs + fresh)[: min(count, self._PAIRS)]
        self._middles = self._spec.between(self._pairs)
        return [Case(data) for data in self._middles if data is not None]

    def learn(self, seen: Sequence[Seen]) -> None:
        outputs, narrowed = self._memory.outputs, []
        for (a, b), middle in zip(self._pairs, self._middles, strict=True):
            if middle in (a, b):
                for end in (a, b):
                    self._memory.add(Seen(Case(end), outputs[end]), (self.name, outline(outputs[end])))
            elif middle is not None and middle in outputs:
                coarse = outline(outputs[a]) != outline(outputs[b])
                like_a = outline(outputs[middle]) == outline(outputs[a]) if coarse else outputs[middle] == outputs[a]
                narrowed.append((middle, b) if like_a else (a, middle))
        self._pairs = narrowed


class Variation(Strategy):
    name = "varied samples"

    def __init__(self, weight: float, hints: Hints, memory: Memory, samples: Sequence[bytes], drift: bool) -> None:
        """Without a validator to keep them legal, variations of variations drift into nonsense."""
        self.weight = weight if samples else 0
        self._hints, self._memory, self._samples, self._drift = hints, memory, samples, drift

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        parents = [*self._samples, *(self._memory.rare(count, rng) if self._drift else ())]
        return [Case(varied(rng.choice(parents), self._hints, rng)) for _ in range(count)]


class OwnGenerator(Strategy):
    name, weight = "your generator", 12.0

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
        self._count = count if max(len(case.data) for case in cases) <= _KEPT_BYTES else 2
        return cases


def strategies_for(
    arena: Arena, hints: Hints, memory: Memory, paths: Memory, aimed_shapes: Sequence[str]
) -> list[Strategy]:
    """In the order of their first turns. `paths` has the inputs that reached new parts of the program."""
    spec, problem = arena.spec, arena.problem
    chosen: list[Strategy] = [OwnGenerator(arena, arena.generator)] if arena.generator else []
    # A user who brings a generator to a problem that we cannot read wants no guesses beside it.
    if arena.generator and not problem.validators and arena.spec_origin in ("samples", "none"):
        return chosen
    if spec:
        chosen += [
            InOrder(spec),
            Styled("small at random", 2, spec, hints, (3, 4, 5, 6, 8, 10), ("tiny", "medium", "few", None, None)),
            Styled("boundaries", 0.7, spec, hints, (1, 2, 3, 5), ("ends", "ends", "top", "highest", "lowest")),
            Styled("special values", 2, spec, hints, (2, 3, 5, 8), ("special", "related", "mixed", "any_magnitude")),
            Mutation("near rare answers", 3, spec, hints, memory),
            Mutation("near new paths", 3, spec, hints, paths),
            Styled("medium at random", 1.5, spec, hints, (15, 20, 30, 70, 120, 400, 2000), (None,)),
            Frontier(spec, memory),
            Largest(spec, hints, aimed_shapes),
        ]
    if spec is None or (problem.validators and not spec.complete):
        samples = [
            data[:_KEPT_BYTES] for test in problem.samples or problem.tests[:5] if (data := read_data(test.input))
        ]
        chosen.append(Variation(3, hints, memory, samples, drift=bool(problem.validators)))
    return chosen
