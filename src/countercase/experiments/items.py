"""Which of a data set's problems and programs a task runs on."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from countercase.experiments.data.read import read_rows
from countercase.experiments.data.row import BadRow, Candidate, Row
from countercase.experiments.settings import Settings

_SMALLEST_POOL = 3


@dataclass(frozen=True)
class Item:
    id: str
    row: Row
    candidates: tuple[Candidate, ...] = ()
    """One to verify or repair, or a pool to select from. None where the model writes the programs."""


class _PassedOver(Exception):
    """Why a task has no use for a row."""


def chosen_items(data: str, settings: Settings, passed_over: Counter[str]) -> Iterator[Item | BadRow]:
    """The items within the limits, and every bad row met on the way. Reading stops as soon as it can."""
    limit, wanted = settings.limit, None
    if limit and settings.spread:
        total = sum(isinstance(item, Item) for item in _items(data, settings, Counter()))
        wanted = {step * total // limit for step in range(limit)}
    seen = taken = 0
    for item in _items(data, settings, passed_over):
        if isinstance(item, BadRow):
            yield item
            continue
        if wanted is None or seen in wanted:
            taken += 1
            yield item
        if taken == limit:
            return
        seen += 1


def _items(data: str, settings: Settings, passed_over: Counter[str]) -> Iterator[Item | BadRow]:
    taken = Counter[str]()
    for row in read_rows(data):
        if isinstance(row, BadRow):
            yield row
        elif taken[row.split] != settings.per_split:
            try:
                items = _items_of(row, settings)
            except _PassedOver as reason:
                passed_over[f"rows {reason}"] += 1
                continue
            taken[row.split] += 1
            if row.left_out:
                passed_over["programs without a known language or a clear label"] += row.left_out
            yield from items


def _items_of(row: Row, settings: Settings) -> list[Item]:
    if settings.reference and not row.accepted:
        raise _PassedOver("without an accepted program to be the reference")
    if settings.task in ("repair", "solve", "contest") or settings.draw:
        if not row.hidden_tests:
            raise _PassedOver("without hidden tests")
        if settings.task != "repair" or settings.draw:
            return [Item(row.id, row)]
    # The first accepted program is the reference, so it is never also under test.
    reference = row.accepted[:1] if settings.reference else ()
    candidates = [candidate for candidate in row.candidates if candidate not in reference]
    if settings.task == "select":
        return [Item(row.id, row, _pool(candidates, settings.pool))]
    chosen = _singles(row, candidates, settings)
    return [Item(f"{row.id}/{candidate.id}", row, (candidate,)) for candidate in chosen]


def _pool(candidates: Sequence[Candidate], size: int) -> tuple[Candidate, ...]:
    pool = tuple(islice((candidate for candidate in candidates if candidate.passes_samples is not False), size))
    if len(pool) < min(size, _SMALLEST_POOL) or len({candidate.accepted for candidate in pool}) < 2:
        raise _PassedOver("without a pool of both accepted and wrong programs (--draw has the model write one)")
    return pool


def _singles(row: Row, candidates: Sequence[Candidate], settings: Settings) -> list[Candidate]:
    accepted = [one for one in candidates if one.accepted and settings.task == "verify"]
    wrong = [one for one in candidates if not one.accepted]
    if settings.candidates == "accepted":
        wrong = []
    if settings.candidates == "pseudo-correct":
        if settings.task == "verify" and not can_judge_hacks(row):
            raise _PassedOver("without an accepted program, or with many right answers and no checker")
        accepted, wrong = [], [one for one in wrong if one.passes_samples is not False]
    if not (chosen := accepted[: settings.per_problem] + wrong[: settings.per_problem]):
        raise _PassedOver("without a program of the kind asked for")
    return chosen


def can_judge_hacks(row: Row) -> bool:
    problem = row.problem
    return bool(row.accepted and (problem.checker or problem.interactor or problem.comparison.determined))
