"""Tries the ledger's assertions against the samples, and writes the spec for those that hold."""

from collections.abc import Callable

from countercase.inputs.reader.conditions.facts import Assertion
from countercase.inputs.reader.conditions.kind import all_kinds
from countercase.inputs.reader.conditions.ledger import LedgerEntry, Standing
from countercase.inputs.reader.format.stage import InputFormat
from countercase.inputs.reader.spec.emit import write_spec
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.spec import Spec

_MOST_TRIALS = 40


def spec_source(form: InputFormat, ledger: list[LedgerEntry], samples: list[bytes]) -> str | None:
    """None if the format itself rejects a sample."""
    document, layout, _ = form

    def plan(chosen: list[Assertion]) -> Plan:
        return Plan(layout, chosen, document.is_directed)

    def is_accepted(chosen: list[Assertion]) -> bool:
        return not any(Spec(write_spec(plan(chosen), []), None).validate(samples))

    said = [assertion for entry in ledger for assertion in entry.assertions]
    said += [Assertion(fact, "", hint=True) for kind in all_kinds() for fact in kind.suggests(document, layout, said)]
    stated = _agreeing([], [one for one in said if not one.hint], is_accepted)
    if not stated and not is_accepted([]):
        return None
    # A sentence that a sample contradicts was misread, so the rest of what it seemed to say is only a hint.
    misread = [one.source for one in said if not one.hint and not any(one is other for other in stated)]
    hints = [one._replace(hint=True) for one in stated if one.source in misread] + [one for one in said if one.hint]
    if misread:
        stated = _agreeing([], [one for one in stated if one.source not in misread], is_accepted)
    skipped = [entry.sentence for entry in ledger if entry.standing is Standing.OPEN] + misread
    precautions = [fact for kind in all_kinds() for fact in kind.precautions(layout, said, " ".join(skipped))]
    drawn = _agreeing(stated, hints, is_accepted) + [Assertion(fact, "", hint=True) for fact in precautions]
    return write_spec(plan(stated), skipped, plan(drawn) if len(drawn) > len(stated) else None)


def _agreeing(
    kept: list[Assertion], more: list[Assertion], holds: Callable[[list[Assertion]], bool]
) -> list[Assertion]:
    """Adds as many as the samples allow: one may have been misread, or the statement may be wrong."""
    waiting = [more] if more else []
    for _ in range(_MOST_TRIALS):
        if not waiting:
            break
        if holds(kept + (group := waiting.pop())):
            kept = kept + group
        elif len(group) > 1:
            waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
    return kept
