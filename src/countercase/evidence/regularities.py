"""What all of a problem's tests have in common, which its story may have promised."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

from countercase.inputs.spec import Spec
from countercase.problem.model import Problem

_BEYOND_CHANCE = 0.02
_WORTH_A_TEST = 0.5
_TESTS_READ, _BYTES_READ = 50, 20_000
_TRIAL_INPUTS = 60


class _Words(NamedTuple):
    claim: str
    denial: str
    """How a statement says that it promises no such thing."""


_MAY = r"\b(?:may|might|can|could)\b(?! ?not|'t)[^.]{0,50}?\b"
_NEED_NOT = r"(?:not? necessar\w+|need not|n[o']t (?:have|need|required|guaranteed)|(?:may|might) not)\b[^.]{0,50}?\b"
_REPEATS = rf"{_NEED_NOT}(?:distinct|different|unique)|{_MAY}(?:coincide|equal|same|repeat|duplicate|more than once)"
_UNSORTED = rf"{_NEED_NOT}(?:sorted|order|increasing)|(?:given|listed) in (?:any|(?:an )?arbitrary|no particular) order"
_WORDS = {
    "permutation": _Words("{} is a permutation", _REPEATS),
    "distinct": _Words("the values of {} are distinct", _REPEATS),
    "paired": _Words("the values of {} come in pairs, but for one at most", "(?!)"),
    "rising": _Words("{} is sorted", _UNSORTED),
    "falling": _Words("{} is sorted in decreasing order", _UNSORTED),
    "connected": _Words("the pairs ({}) form a connected graph", rf"{_NEED_NOT}connected|{_MAY}disconnected"),
    "acyclic": _Words("the pairs ({}) form no cycle", rf"{_MAY}(?:cycles?|loops?)"),
    "no loops": _Words("no pair ({}) has two equal ends", rf"{_MAY}(?:loops?|itself)|{_REPEATS}"),
    "no repeats": _Words("no pair ({}) comes twice", rf"{_MAY}(?:multi|several|parallel|more than one)|{_REPEATS}"),
    "low first": _Words("each pair ({}) has its smaller number first", _UNSORTED),
}


@dataclass(frozen=True)
class Regularity:
    trait: str
    series: str
    chance: float
    """That the tests would all have it if nothing were promised."""

    @property
    def is_beyond_chance(self) -> bool:
        return self.chance <= _BEYOND_CHANCE

    def __str__(self) -> str:
        return _WORDS[self.trait].claim.format(self.series)


def traits_of(regularities: Sequence[Regularity]) -> list[tuple[str, str]]:
    return [(one.trait, one.series) for one in regularities]


class Regularities:
    def __init__(self, problem: Problem, spec: Spec | None) -> None:
        """With no spec there are none."""
        self._problem, self._spec = problem, spec
        # One finding is asked about several times, and parsing a large input takes seconds.
        self._lacked_by = lru_cache(maxsize=2)(self._lacks)

    @cached_property
    def found(self) -> list[Regularity]:
        """Those that are not likelier than not, that the statement does not deny, and that the spec does not keep."""
        if self._spec is None:
            return []
        tests = [test.input for test in self._problem.tests if test.official][:_TESTS_READ]
        shared = self._spec.shared_traits(
            [data for data in tests if isinstance(data, bytes) and len(data) < _BYTES_READ]
        )
        sections = self._problem.statement.sections
        text = " ".join(sections.get(name, "") for name in ("story", "input", "constraints")).lower()
        unlikely = [one for one in (Regularity(*found) for found in shared) if one.chance <= _WORTH_A_TEST]
        undenied = [one for one in unlikely if not re.search(_WORDS[one.trait].denial, text)]
        if not undenied:
            return []
        lacked = {
            place for places in self._spec.lacked_traits(self.trial_inputs, traits_of(undenied)) for place in places
        }
        return [one for place, one in enumerate(undenied) if place in lacked]

    @property
    def beyond_chance(self) -> list[Regularity]:
        return [one for one in self.found if one.is_beyond_chance]

    @cached_property
    def trial_inputs(self) -> list[bytes]:
        """Small legal inputs, drawn with no regard to any regularity."""
        assert self._spec
        return list(dict.fromkeys(self._spec.sample(_TRIAL_INPUTS)))

    def broken_by(self, input: bytes, among: Sequence[Regularity]) -> list[Regularity]:
        return [one for one in among if one in self._lacked_by(input)]

    def _lacks(self, input: bytes) -> list[Regularity]:
        assert self._spec
        return [self.found[place] for place in self._spec.lacked_traits([input], traits_of(self.found))[0]]

    def imposed_on(self, inputs: Sequence[bytes], kept: Sequence[Regularity]) -> list[bytes | None]:
        """For each input, one like it that keeps the regularities; None where none was found."""
        return self._spec.with_traits(inputs, traits_of(kept)) if kept and self._spec else list(inputs)
