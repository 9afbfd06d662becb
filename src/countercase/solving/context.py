"""What the solver and the attacker share during one search."""

import time
from copy import replace
from dataclasses import dataclass

from countercase.agents.programmer import Programmer, nth_seed
from countercase.attack.arena import Arena
from countercase.llm.model import Model, Reply, Request
from countercase.problem.model import Program
from countercase.progress import Progress
from countercase.solving.record import SearchRecord
from countercase.solving.settings import SearchSettings


class Timed:
    """A model that nobody waits for past a deadline."""

    def __init__(self, model: Model, deadline: float) -> None:
        self.name = model.name
        self._model = model
        self._deadline = deadline

    def sample(self, request: Request) -> list[Reply]:
        seconds_until(self._deadline)
        return self._model.sample(replace(request, deadline=min(self._deadline, request.deadline or self._deadline)))


def seconds_until(deadline: float) -> float:
    if (left := deadline - time.monotonic()) <= 0:
        raise TimeoutError("the time limit is reached: raise --max-seconds")
    return left


@dataclass
class SearchContext:
    settings: SearchSettings
    record: SearchRecord
    arena: Arena
    """Holds only the public part of the problem. It is replaced once the model has written its tools."""
    programmer: Programmer
    budget: float
    """Seconds for each of the engine's attacks."""
    deadline: float
    seed: int
    progress: Progress

    @property
    def rollout_seed(self) -> int:
        """Differs between rollouts, so that a resumed search is not served the replies that it has already used."""
        return nth_seed(self.seed, self.record.rollouts)

    def ask(self, template: str, *, count: int = 1, logprobs: bool = False, **values: object) -> list[Reply]:
        request = self.programmer.request(template, self.rollout_seed, **values)
        return self.programmer.model.sample(replace(request, count=count, logprobs=logprobs))

    def program(self, index: int) -> Program:
        return self.programmer.program(self.record.programs[index].source)

    def report(self, doing: str) -> None:
        record = self.record
        self.progress(
            f"rollout {record.rollouts + 1}/{self.settings.rollouts}: {doing} "
            f"(programs {len(record.programs)}, pool {len(record.pool)}, tests {len(record.standing())})"
        )
