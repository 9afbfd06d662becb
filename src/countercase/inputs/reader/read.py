"""From a problem's statement and samples to the source of its spec."""

import re
from collections.abc import Callable, Iterator
from itertools import islice

from countercase.inputs.reader.conditions.accounting import account_for
from countercase.inputs.reader.conditions.facts import Assertion
from countercase.inputs.reader.conditions.inference import with_long_numbers_as_digits
from countercase.inputs.reader.conditions.kind import all_kinds
from countercase.inputs.reader.format.arguments import read_arguments
from countercase.inputs.reader.format.blocks import read_blocks
from countercase.inputs.reader.format.choices import readings
from countercase.inputs.reader.format.declarations import scan
from countercase.inputs.reader.format.fitting import fit
from countercase.inputs.reader.format.layout import Layout, Loop, Node
from countercase.inputs.reader.format.prose import read_prose
from countercase.inputs.reader.format.queries import find_forms
from countercase.inputs.reader.format.sentinels import ended_by, find_sentinel, is_about_ending
from countercase.inputs.reader.kinds.spellings import notations
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.spec.emit import write_spec
from countercase.inputs.reader.spec.plan import Plan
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
    document = Document(problem.statement.sections, problem.parameters)
    layouts = (
        readings(lambda _: read_arguments(problem.parameters, texts)) if problem.function else _layouts(document, texts)
    )
    sources = (_spec_for(document, layout, samples) for layout in islice(layouts, _MOST_LAYOUTS))
    try:
        return next(filter(None, sources), None)
    except ArithmeticError, LookupError, ValueError, RecursionError:
        # Nonsense such as a division by zero makes a statement unreadable; it must not end the command.
        return None


def _layouts(document: Document, samples: list[str]) -> Iterator[Layout]:
    """The readings of the format that fit the samples, likeliest first."""
    if sentinel := find_sentinel(document.input, samples):
        document.forget(is_about_ending)
        samples = [sample.strip().rpartition("\n")[0] for sample in samples]
    starts = {line.split()[0] for sample in samples for line in sample.splitlines() if line.split()}
    tags = {word for word in starts if not word.lstrip("-").isdigit()}
    forms = find_forms(document.input, tags) or find_forms(document.listed_in_story(), tags)

    def fitted(body: list[Node]) -> Layout:
        if len(body) == 2 and isinstance(body[1], Loop) and not sentinel:
            body[1].cases = document.mentions_cases
        layout = Layout(ended_by(sentinel, body) if sentinel else body)
        fit(layout, samples)
        return layout

    if document.blocks:
        return readings(lambda choices: fitted(read_blocks(document.blocks, forms, choices)))
    events = scan(document.input, document.constrained)
    return readings(lambda choices: fitted(read_prose(events, forms, choices, document.mentions_spaces)))


def _spec_for(document: Document, layout: Layout, samples: list[bytes]) -> str | None:
    claims, skipped = account_for(document, layout)
    for claim, settles in notations(document, layout):
        claims = [claim, *(other for other in claims if other.fact[0] is not claim.fact[0])]
        skipped = [sentence for sentence in skipped if not re.search(settles, sentence)]
    claims = with_long_numbers_as_digits(claims, layout)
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
