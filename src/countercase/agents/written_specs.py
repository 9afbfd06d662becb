"""A spec that a model writes, where the statement reader gave up.

A model's word that its spec is complete is only an opinion. So two are written apart, and an input is proven legal
only if both claim to be complete, and both accept it, and so does what the reader could read.
"""

import re
from collections.abc import Sequence
from functools import partial

from countercase.agents.drafting import write_checked
from countercase.attack.arena import Arena
from countercase.inputs.manual import MANUAL
from countercase.inputs.spec import Spec, SpecError
from countercase.judging.runner import Runner
from countercase.llm.model import Model
from countercase.llm.parallel import concurrently
from countercase.llm.templates import prompt, render
from countercase.problem.model import read_data

TRIAL_INPUTS = 200
UNCONFIRMED = "whatever the model's spec overlooks: no second spec confirms that it is complete"


class WrittenSpec(Spec):
    """Draws from the first source, and validates with all of them and with the reader's spec."""

    def __init__(self, sources: Sequence[str], read: Spec | None, runner: Runner) -> None:
        first, *others = (Spec(source, runner) for source in sources)
        doubts = [sentence for other in others for sentence in other.skipped if sentence not in first.skipped]
        if not others or any(map(_guesses, sources)):
            doubts.append(UNCONFIRMED)
        # In the source, so that they stay with a copy that the user saves.
        assign = "+=" if re.search(r"^SKIPPED\b.*= *\[", first.source, re.MULTILINE) else "="
        super().__init__(first.source + (f"\nSKIPPED {assign} {doubts!r}\n" if doubts else ""), runner, "model")
        self._witnesses = [*others, read] if read else others

    @property
    def is_trusted(self) -> bool:
        """Unless a second spec confirms the first, it is not complete."""
        return self.complete

    def validate(self, inputs: Sequence[bytes], *, strict: bool = False) -> list[str | None]:
        opinions = [super().validate(inputs, strict=strict)]
        opinions += [witness.validate(inputs, strict=strict) for witness in self._witnesses]
        return [next(filter(None, reasons), None) for reasons in zip(*opinions, strict=True)]


def read_spec_of(arena: Arena) -> Spec | None:
    """Its spec, unless that is only a guess from the samples' shape."""
    return None if arena.spec_origin == "samples" else arena.spec


def write_specs(arena: Arena, model: Model, seed: int) -> list[str]:
    """Up to two sources that accept the samples and draw inputs that nothing known refutes."""
    read = read_spec_of(arena)

    def write(number: int) -> str | None:
        opening = prompt("spec", problem=arena.problem, manual=MANUAL, read=read, second=number == 1)
        return write_checked(model, opening, partial(spec_objection, arena), seed=seed, defines="spec")

    # The problem's own validator settles legality, so one spec to draw from is enough.
    wanted = 1 if arena.problem.validators else 2
    sources = [source for source in concurrently(write, range(wanted)) if source]
    if read and not _guesses(read.source):
        # Emptying SKIPPED enforces nothing: a spec completes the reader's only if it refuses more.
        drawn = read.sample(TRIAL_INPUTS, seed)
        sources = [source for source in sources if _refuses_any(source, drawn, arena.judge.runner)]
    return sources


def spec_objection(arena: Arena, source: str) -> str | None:
    """Why this cannot be the problem's spec, as far as running it can tell."""
    samples = [read_data(test.input) for test in arena.problem.samples]
    try:
        spec = Spec(source, arena.judge.runner)
        for sample, reason in zip(samples, spec.validate(samples), strict=True):
            if reason:
                return render("failed_spec", input=sample, reason=reason, sample=True)
        drawn = spec.sample(TRIAL_INPUTS) + spec.sample(1, size="max")
    except SpecError as error:
        return str(error)
    for input, legality in zip(drawn, arena.legality(drawn), strict=True):
        if legality.strength == "refuted":
            return render("failed_spec", input=input, reason=legality.reason, sample=False)
    return None


def _refuses_any(source: str, inputs: Sequence[bytes], runner: Runner) -> bool:
    try:
        return any(Spec(source, runner).validate(inputs))
    except SpecError:
        return False


def _guesses(source: str) -> bool:
    """`s.guess` stands for a bound that the reader did not find, and draws well inside it."""
    return ".guess(" in source
