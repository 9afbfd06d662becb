"""Choosing judged candidates in the published proportions of score, with a cap for each problem."""

import random
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

PERCENT = {"100": 15, "76-99": 40, "1-75": 36, "0": 9}


@dataclass(frozen=True)
class Band:
    name: str
    wanted: int
    found: int


def band_of(score: float, *, accepted: bool) -> str:
    """A rejected program is never in the top band, even if it fails only a test that carries no points."""
    if accepted:
        return "100"
    return "76-99" if score > 75 else "1-75" if score > 0 else "0"


def quotas(size: int) -> dict[str, int]:
    """Each band's share of `size`, by largest remainder."""
    wanted = {band: size * percent // 100 for band, percent in PERCENT.items()}
    by_remainder = sorted(PERCENT, key=lambda band: -(size * PERCENT[band] % 100))
    for band in by_remainder[: size - sum(wanted.values())]:
        wanted[band] += 1
    return wanted


def choose(offered: Mapping[str, Mapping[str, str]], *, size: int, cap: int, seed: int) -> tuple[list[str], list[Band]]:
    """As many tasks as the quotas and the cap allow, from the band of each task of each problem."""
    rng = random.Random(seed)
    shelves = [_Shelf(offered[problem], cap, rng) for problem in sorted(offered)]
    rng.shuffle(shelves)
    wanted, found = quotas(size), Counter[str]()
    # One task a problem in each pass spreads the set over as many problems as there are.
    for _ in range(cap):
        for shelf in shelves:
            open_bands = [band for band in PERCENT if shelf.spare[band] and found[band] < wanted[band]]
            if open_bands:
                band = min(open_bands, key=lambda band: found[band] / wanted[band])
                shelf.take(band)
                found[band] += 1
    for band in PERCENT:
        while found[band] < wanted[band] and _make_room(shelves, band, {band}):
            found[band] += 1
    tasks = [task for shelf in shelves for taken in shelf.taken.values() for task in taken]
    rng.shuffle(tasks)
    return tasks, [Band(band, wanted[band], found[band]) for band in PERCENT]


class _Shelf:
    """One problem's tasks."""

    def __init__(self, bands: Mapping[str, str], cap: int, rng: random.Random) -> None:
        tasks = rng.sample(sorted(bands), len(bands))
        self.spare = {band: [task for task in tasks if bands[task] == band] for band in PERCENT}
        self.taken: dict[str, list[str]] = {band: [] for band in PERCENT}
        self.room = cap

    def take(self, band: str) -> None:
        self.taken[band].append(self.spare[band].pop())
        self.room -= 1


def _make_room(shelves: list[_Shelf], band: str, visited: set[str]) -> bool:
    """Take one more task of a band, where a full problem's other band can move elsewhere: an augmenting path."""
    offering = [shelf for shelf in shelves if shelf.spare[band]]
    if free := next((shelf for shelf in offering if shelf.room), None):
        free.take(band)
        return True
    for other in PERCENT:
        full = next((shelf for shelf in offering if shelf.taken[other]), None)
        if full and other not in visited:
            visited.add(other)
            swapped = full.taken[other].pop(), full.spare[band].pop()
            moved = _make_room(shelves, other, visited)
            (full.spare if moved else full.taken)[other].append(swapped[0])
            (full.taken if moved else full.spare)[band].append(swapped[1])
            if moved:
                return True
    return False
