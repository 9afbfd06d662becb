"""A type of query that has to occur, or to come first."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Branch, Field, Loop
from countercase.inputs.reader.sentences.expression import ZERO, Expr, number
from countercase.inputs.reader.spec.code import call
from countercase.inputs.reader.spec.printing import quote
from countercase.inputs.reader.spec.values import ValueWriter


class TypeOccurs(NamedTuple):
    loop: Loop
    branch: Branch
    is_first: bool

    def describe(self) -> str:
        return f"{self.branch.tag} {'comes first' if self.is_first else 'occurs'}"


def _has_type(is_first: bool, clause: Clause, *values: list[str] | None) -> bool:
    tag = next(value for value in values if value)[-1]
    for switch in clause.layout.switches[:1]:
        # Where the tags are signs, "the third type" is the third that was listed.
        are_numbered = all(branch.tag.isdecimal() for branch in switch.branches)
        named = [one for at, one in enumerate(switch.branches, 1) if tag == (one.tag if are_numbered else str(at))]
        loop = switch.tag.loop
        return loop is not None and clause.say(TypeOccurs(loop, branch, is_first) for branch in named)
    rows = [loop for loop in clause.layout.loops[-1:] if len(loop.fields) > 1]
    return clause.say(_on_column(loop, loop.fields[0], number(int(tag)), is_first) for loop in rows)


def _on_column(loop: Loop, tags: Field, tag: Expr, is_first: bool) -> Condition:
    if is_first:
        return Condition(Expr("=", (tags.value, tag)), Expr("=", (loop.counter, ZERO)))
    return Condition(Expr("∈", (tag, Expr("all", text=tags.ident))))


def _with_checks(writer: ValueWriter, loop: Loop, lines: list[str]) -> list[str]:
    facts = writer.ledger.take(TypeOccurs, loop)
    tags = dict.fromkeys(fact.branch.tag for fact in facts if not fact.is_first)
    checks = [call("require", f"{quote(tag)} in _types.values()", quote(f"a query has type {tag}")) for tag in tags]
    return ["_types = {}", *lines, *checks] if tags else lines


def _noted(writer: ValueWriter, branch: Branch) -> Iterator[str]:
    """A row that is drawn again overwrites its note."""
    facts = writer.ledger.facts(TypeOccurs)
    for fact in facts:
        if fact.is_first and fact.branch is not branch:
            yield call("require", f"{fact.loop.ident} > 0", quote(f"the first query has type {fact.branch.tag}"))
    for fact in [fact for fact in facts if not fact.is_first][:1]:
        yield f"_types[{fact.loop.ident}] = {quote(branch.tag)}"


_OF_TYPE = "[is|will be] [always] [of|with|has] [the] (type @types|@types (type|kind))"
_PHRASES: dict[str, Meaning] = {
    f"at least one [of the] $queries {_OF_TYPE}": partial(_has_type, False),
    "[there (is|exists)] at least one (type @types|@types type) $queries": partial(_has_type, False),
    f"[the] first $queries (is|will be|has) {_OF_TYPE}": partial(_has_type, True),
}
KIND = ConditionKind(_PHRASES, rank=41, wraps=_with_checks, after_branch=_noted)
