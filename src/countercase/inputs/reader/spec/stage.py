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
    kept = _agreeing(said, is_accepted)
    if kept is None:
        return None
    # A sentence that a sample contradicts was misread, so the rest of what it seemed to say is only a hint.
    misread = [one.source for one in said if not one.hint and not any(one is other for other in kept)]
    kept = [one._replace(hint=True) if one.source in misread else one for one in kept]
    skipped = [entry.sentence for entry in ledger if entry.standing is Standing.OPEN] + misread
    precautions = [fact for kind in all_kinds() for fact in kind.precautions(layout, kept, " ".join(skipped))]
    drawn = kept + [Assertion(fact, "", hint=True) for fact in precautions]
    stated = [one for one in kept if not one.hint]
    return write_spec(plan(stated), skipped, plan(drawn) if len(drawn) > len(stated) else None)


def _agreeing(said: list[Assertion], is_accepted: Callable[[list[Assertion]], bool]) -> list[Assertion] | None:
    """As many of the assertions as the samples allow: one may have been misread, or the statement may be wrong."""
    if is_accepted(said):
        return said
    if not is_accepted([]):
        return None
    kept: list[Assertion] = []
    waiting = [[one for one in said if one.hint], [one for one in said if not one.hint]]
    for _ in range(_MOST_TRIALS):
        if not waiting:
            break
        group = waiting.pop()
        if len(group) < len(said) and is_accepted(kept + group):
            kept += group
        elif len(group) > 1:
            waiting += [group[len(group) // 2 :], group[: len(group) // 2]]
    return kept
