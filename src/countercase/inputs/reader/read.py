"""From a problem's statement and samples to the source of its spec."""

import re
from collections.abc import Callable
from itertools import islice

from countercase.inputs.reader.conditions.accounting import account_for
from countercase.inputs.reader.conditions.facts import Assertion
from countercase.inputs.reader.conditions.kind import all_kinds
from countercase.inputs.reader.format.stage import InputFormat, read_formats
from countercase.inputs.reader.kinds.spellings import notations
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.spec.emit import write_spec
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.text.sections import read_text
from countercase.inputs.spec import Spec, SpecError
from countercase.problem.model import Problem, read_data

LARGEST_SAMPLE = 100_000
"""Bytes. A larger sample is checked against the finished spec, but does not help to choose the reading."""
_MOST_LAYOUTS = 4
_MOST_TRIALS = 40


def read_spec(problem: Problem) -> str | None:
    """The source of a spec that accepts every sample, or None if the format cannot be read."""
    samples = [read_data(test.input) for test in problem.samples]
    texts = [sample.decode("utf-8-sig", errors="replace") for sample in samples if len(sample) <= LARGEST_SAMPLE]
    document = Document(read_text(problem.statement.sections, problem.parameters))
    formats = read_formats(document, texts, is_call=bool(problem.function))
    sources = (_spec_for(form, samples) for form in islice(formats, _MOST_LAYOUTS))
    try:
        return next(filter(None, sources), None)
    except ArithmeticError, LookupError, ValueError, RecursionError:
        # Nonsense such as a division by zero makes a statement unreadable; it must not end the command.
        return None


def _spec_for(form: InputFormat, samples: list[bytes]) -> str | None:
    document, layout, _ = form
    claims, skipped = account_for(form)
    for claim, settles in notations(document, layout):
        claims = [claim, *(other for other in claims if other.fact[0] is not claim.fact[0])]
        skipped = [sentence for sentence in skipped if not re.search(settles, sentence)]
    claims += [
        Assertion(fact, "", hint=True) for kind in all_kinds() for fact in kind.suggests(document, layout, claims)
    ]
    skipped += ["The statement is too long to be read whole."] if document.is_cut else []

    def plan(chosen: list[Assertion]) -> Plan:
        return Plan(layout, chosen, document.is_directed)

    kept = _agreeing(claims, lambda chosen: _accepts(write_spec(plan(chosen), []), samples))
    if kept is None:
        return None
    skipped += [claim.source for claim in claims if not claim.hint and not any(claim is other for other in kept)]
    cautious = [
        Assertion(fact, "", hint=True)
        for kind in all_kinds()
        for fact in kind.precautions(layout, kept, " ".join(skipped))
    ]
    return write_spec(plan(kept), skipped, plan(kept + cautious) if cautious else None)


def _agreeing(claims: list[Assertion], is_accepted: Callable[[list[Assertion]], bool]) -> list[Assertion] | None:
    """As many of the claims as the samples allow: one may have been misread, or the statement may be wrong."""
    if is_accepted(claims):
        return claims
    if not is_accepted([]):
        return None
    kept: list[Assertion] = []
    waiting = [[claim for claim in claims if claim.hint], [claim for claim in claims if not claim.hint]]
    for _ in range(_MOST_TRIALS):
        if not waiting:
            break
        group = waiting.pop()
        if len(group) < len(claims) and is_accepted(kept + group):
            kept += group
        elif len(group) > 1:
            waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
    return kept


def _accepts(source: str, samples: list[bytes]) -> bool:
    try:
        return not any(Spec(source, None).validate(samples))
    except SpecError:
        return False
