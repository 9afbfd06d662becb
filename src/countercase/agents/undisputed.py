"""Written brute forces that can vouch for a program.

Where two of them differ the oracle is silent, and that is just where a program that shares one's bug goes wrong. Their
agreed answers can still convict a program, but surviving them means little until they have been tried on each other.
"""

from countercase.agents.authors import equip
from countercase.agents.programmer import nth_seed
from countercase.attack.arena import Arena
from countercase.attack.search import attack
from countercase.llm.model import Model
from countercase.problem.model import Verdict
from countercase.progress import Progress, silent

WRITINGS = 3


def equip_undisputed(
    arena: Arena, model: Model, *, budget: float, seed: int, edition: int = 0, progress: Progress = silent
) -> tuple[Arena, bool]:
    """As `equip`, with the brute forces written afresh while they differ. False if the last of them still do.

    Editions share no brute forces, and the first begins with those that `equip` keeps for this seed.
    """
    for number in range(edition * WRITINGS, (edition + 1) * WRITINGS):
        equipped = equip(arena, model, seed=nth_seed(seed + 1, number - 1) if number else seed, progress=progress)
        if len(equipped.brute_forces) < 2:
            return equipped, True
        progress("trying the brute forces on each other")
        first, second, *_ = equipped.brute_forces
        between = equipped.changed(references=[first])
        if attack(between, second, budget=budget, seed=seed, until_difference=True).verdict != Verdict.WA:
            return equipped, True
    return equipped, False
