"""What the explorer asks of a way of making inputs."""

import random
from collections.abc import Sequence

from countercase.attack.behaviour import Seen
from countercase.attack.case import Case


class Strategy:
    name = ""
    weight = 1.0
    """Its share of the work while it finds nothing new; 0 once it has nothing left."""
    patient = False
    """Whether its inputs are meant to be slow."""

    @property
    def is_ready(self) -> bool:
        """Whether it has anything to start from."""
        return True

    @property
    def urgent(self) -> bool:
        """Whether it has a lead that should not wait for its turn."""
        return False

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        raise NotImplementedError

    def learn(self, seen: Sequence[Seen]) -> None:
        """Hear how its own inputs did."""
