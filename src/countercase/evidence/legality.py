"""The first leg of a finding: that the input is legal."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from countercase.evidence.legs import Leg
from countercase.evidence.promises import Promise, promise_in
from countercase.evidence.regularities import Regularities, Regularity
from countercase.inputs.origin import find_spec
from countercase.inputs.spec import Spec, SpecError
from countercase.judging.judge import Judge
from countercase.problem.model import Test, read_data

_FINISH_THE_SPEC = "finish the spec (`countercase spec` prints it) and pass it with --spec, or give --validator"
_CHECK_THE_STORY = "check the story; if it promises no such thing, pass what `countercase spec` prints with --spec"
_PROMISE = re.compile(r"guarant|assume", re.IGNORECASE)
_INPUTS_TO_TRY_A_VALIDATOR = 200


def outside(regularities: Sequence[Regularity], because: str = "") -> Leg:
    """The leg of an input that the spec accepts, and that lacks what all the samples have."""
    shared = " and ".join(map(str, regularities))
    return Leg("weak", f"in every sample {shared}, but not in this input{because}", _CHECK_THE_STORY)


class Legality:
    def __init__(self, judge: Judge, spec: Spec | None = None) -> None:
        """With no `spec`, the problem's own is found when it is first needed."""
        self._judge, self._problem, self._given = judge, judge.problem, spec
        # One finding is asked about several times, and parsing a large input takes seconds.
        self._leg = lru_cache(maxsize=2)(lambda data: self._legs([data])[0])

    @cached_property
    def spec(self) -> Spec | None:
        return self._given or find_spec(self._problem, self._judge.runner)

    @cached_property
    def regularities(self) -> Regularities:
        """A validator, and a spec that somebody wrote, were made with the story in mind. The reader's was not."""
        is_ours = not self._problem.validators and self.spec and self.spec.origin in ("statement", "samples")
        return Regularities(self._problem, self.spec if is_ours else None)

    @property
    def can_prove(self) -> bool:
        return not self.open_sentences and bool(self._problem.validators or (self.spec and self.spec.proves_legality))

    @cached_property
    def open_sentences(self) -> tuple[str, ...]:
        """What the statement says of the input, and nothing here checks."""
        if not self._problem.validators:
            return self.spec.skipped if self.spec else ()
        if not _PROMISE.search(self._problem.statement.text) or not (read := self._readers_spec):
            return ()
        promises = tuple(filter(_PROMISE.search, read.skipped))
        try:
            drawn = read.sample(_INPUTS_TO_TRY_A_VALIDATOR) if promises else []
        except SpecError:
            return ()
        # These inputs are drawn with no regard to the promises, so a validator that checks any will refuse some.
        return promises if all(self._judge.screen(drawn)) else ()

    @cached_property
    def promises(self) -> list[Promise]:
        """Those of the open sentences that an answer can settle."""
        return list(filter(None, map(promise_in, self.open_sentences)))

    @property
    def awaits_answers(self) -> bool:
        return 0 < len(self.promises) == len(self.open_sentences)

    def test_with(self, data: bytes) -> Test | None:
        return next((test for test in self._tests_by_size.get(len(data), ()) if read_data(test.input) == data), None)

    def legs(self, inputs: Sequence[bytes]) -> list[Leg]:
        return [self._leg(inputs[0])] if len(inputs) == 1 else self._legs(inputs)

    def _legs(self, inputs: Sequence[bytes]) -> list[Leg]:
        legs = self._by_validators(inputs) if self._problem.validators else self._by_spec(inputs)
        return [
            self._of_official(test, leg) if (test := self.test_with(data)) and test.official else leg
            for data, leg in zip(inputs, legs, strict=True)
        ]

    def _of_official(self, test: Test, leg: Leg) -> Leg:
        if leg.strength != "refuted":
            return Leg("proven", f"it is the problem's test {test.name}")
        if self._problem.validators:
            return Leg("refuted", f"it is the problem's test {test.name}, but {leg.reason}")
        assert self.spec
        # A judge's own file may have stray spaces, and a guess from the samples refutes nothing.
        if self.spec.origin == "samples" or not (why := self.spec.validate([read_data(test.input)])[0]):
            return Leg("proven", f"it is the problem's test {test.name}")
        reason = f"it is the problem's test {test.name}, but the spec refuses it: {why}"
        return Leg("weak", reason, "check that test against the statement, or give --validator")

    def _by_validators(self, inputs: Sequence[bytes]) -> list[Leg]:
        refusals = self._judge.validate(inputs) if inputs else []
        return [
            Leg("refuted", f"the validator refuses it: {why}") if why else self._accepted_by_validators(data)
            for data, why in zip(inputs, refusals, strict=True)
        ]

    def _accepted_by_validators(self, data: bytes) -> Leg:
        if self.open_sentences:
            reason = f"the validator accepts it, but seems not to check: {_quoted(self.open_sentences)}"
            return Leg("weak", reason, "check that by hand, or add it to the validator", self.awaits_answers)
        read = self._readers_spec
        if read and read.complete and (why := read.validate([data])[0]):
            reason = f"the validator accepts it, but the statement does not: {why}"
            return Leg("weak", reason, "check it against the statement")
        return Leg("proven", "the validator accepts it")

    def _by_spec(self, inputs: Sequence[bytes]) -> list[Leg]:
        spec = self.spec
        if spec is None or spec.origin == "samples":
            reason = "the statement could not be read, so it only resembles the samples"
            return [Leg("weak", reason, _FINISH_THE_SPEC)] * len(inputs)
        refusals = spec.validate(inputs, strict=True)
        return [
            Leg("refuted", why) if why else self._accepted_by(spec, data)
            for data, why in zip(inputs, refusals, strict=True)
        ]

    def _accepted_by(self, spec: Spec, data: bytes) -> Leg:
        if spec.complete:
            return self._apart_from_open_sentences(spec, data)
        reason = f"the spec accepts it, but does not enforce: {_quoted(spec.skipped)}"
        awaits_answer = self.awaits_answers and self._apart_from_open_sentences(spec, data).strength == "proven"
        return Leg("weak", reason, f"check those by hand, or {_FINISH_THE_SPEC}", awaits_answer)

    def _apart_from_open_sentences(self, spec: Spec, data: bytes) -> Leg:
        if not spec.is_trusted:
            return Leg("weak", "only a spec that a model wrote accepts it", "read that spec, and pass it with --spec")
        if spec.cautious and (why := spec.cautious.validate([data])[0]):
            reason = f"the spec accepts it, but the story or the samples suggest a condition that it breaks: {why}"
            return Leg("weak", reason, _CHECK_THE_STORY)
        if broken := self.regularities.broken_by(data, self.regularities.beyond_chance):
            return outside(broken)
        return Leg("proven", "the spec accepts it, and enforces every constraint in the statement")

    @cached_property
    def _readers_spec(self) -> Spec | None:
        """The statement as it was read, unless an official test shows that it was misread."""
        if not self.spec or self.spec.origin != "statement":
            return None
        small = [test.input for test in self._problem.tests if test.official and isinstance(test.input, bytes)]
        return None if any(self.spec.validate(small)) else self.spec

    @cached_property
    def _tests_by_size(self) -> dict[int, list[Test]]:
        by_size: dict[int, list[Test]] = {}
        for test in self._problem.tests:
            size = test.input.stat().st_size if isinstance(test.input, Path) else len(test.input)
            by_size.setdefault(size, []).append(test)
        return by_size


def _quoted(sentences: Sequence[str]) -> str:
    return "; ".join(f'"{sentence}"' for sentence in sentences)
