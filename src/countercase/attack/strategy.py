"""What the explorer asks of a way of making inputs."""

import random
from collections.abc import Sequence

from countercase.attack.case import Case
from countercase.attack.feedback import Seen


class Strategy:
    name = ""
    share = 1.0
    """Of the budget, while it finds nothing new."""
    patient = False
    """Whether its inputs are meant to be slow."""
    is_serial = False
    """Whether it must hear of one turn before it can take the next."""
    owed_turns = 0
    """It takes these even if the budget has run out."""
    is_spent = False

    @property
    def is_ready(self) -> bool:
        """Whether it has anything to start from."""
        return True

    def draw(self, count: int, rng: random.Random, deadline: float) -> list[Case]:
        """As much work as `count` small inputs are."""
        raise NotImplementedError

    def learn(self, seen: Sequence[Seen]) -> None:
        """Hear how its own inputs did."""
