"""Values from a list: `t ∈ {1, 2}`, "YES or NO", powers of two."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from countercase.inputs.reader.conditions.binding import Binder, Sides
from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.comparisons import Unbound, is_character
from countercase.inputs.reader.conditions.facts import Assertion, Condition, Fact
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.subjects import part_meant
from countercase.inputs.reader.conditions.symbols import Symbols
from countercase.inputs.reader.format.layout import Field, Layout
from countercase.inputs.reader.kinds.alphabets import Alphabet, alphabet
from countercase.inputs.reader.kinds.query_types import TypeOccurs
from countercase.inputs.reader.kinds.state import InState
from countercase.inputs.reader.sentences.expression import DOTS, Expr, number
from countercase.inputs.reader.sentences.sentence import ORDINALS
from countercase.inputs.reader.spec.code import call
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import python, quote
from countercase.inputs.reader.spec.values import ValueWriter


class OneOf(NamedTuple):
    field: Field
    values: tuple[str, ...]

    def describe(self) -> str:
        return f"one of {' '.join(self.values[:8])}{' ...' * (len(self.values) > 8)}"


def options(clause: Clause, symbols: Symbols) -> bool:
    if set(symbols.characters) == set("01") and {found.kind for found in clause.fields()} == {"int"}:
        symbols = Symbols("", ("0", "1"), False)
    if not symbols.literals:
        return alphabet(clause, symbols)
    if len(symbols.literals) == 1 and not symbols.classes:
        return _single_option(clause, symbols.literals[0])
    are_numbers = all(literal.removeprefix("-").isdecimal() for literal in symbols.literals) and not symbols.classes
    fields = clause.fields() or clause.latest("text") or (clause.latest("int") if are_numbers else [])
    if clause.linked and any(item.op != "name" for item in clause.subject):
        return False
    for found in fields:
        is_long = bool(found.length) or clause.is_about_characters() or any(len(token) > 1 for token in found.seen)
        if found.kind == "text" and symbols.characters and is_long:
            clause.say([Alphabet(found, symbols.characters, part_meant(clause))])
        elif found.kind == "text" or (found.kind == "int" and are_numbers):
            clause.say([OneOf(found, (*symbols.classes, *symbols.literals))])
        else:
            return False
    return bool(fields)


def _single_option(clause: Clause, literal: str) -> bool:
    if {"can", "may"} & set(clause.before(1)):
        return False
    if len(literal) == 1 and part_meant(clause) in ("first", "last"):
        return clause.say(Alphabet(found, literal, part_meant(clause)) for found in clause.texts())
    value = clause.sentence.amount(clause.end - 1) or Expr("quoted", text=literal)
    is_whole_claim = clause.linked and clause.strict and clause.after(2) in ([], ["."])
    return is_whole_claim and clause.compare(clause.subject, "=", value)


def flags(clause: Clause, *_: object) -> bool:
    """ "0 for no and 1 for yes"."""
    pieces = clause.sentence.pieces[clause.start : clause.end]
    values = tuple(piece.text for piece in pieces if piece.text.isdecimal())
    unbounded = [found for found in clause.latest("int") if found not in clause.context.bounded]
    return clause.say(OneOf(found, values) for found in unbounded)


def word_options(clause: Clause, words: list[str]) -> bool:
    """Words in lower case and without quotation marks are options only if the samples show one."""
    fields = [found for found in clause.fields() if found.kind == "text"]
    return any(set(found.seen) & set(words) for found in fields) and clause.say(
        OneOf(found, tuple(words)) for found in fields
    )


def power(clause: Clause, base: Expr) -> bool:
    fields = [found for found in clause.fields() or clause.named_earlier() if found.kind == "int"]
    if base.op != "number" or not 2 <= base.value <= 10 or not clause.strict:
        return False
    values = tuple(str(base.value**exponent) for exponent in range(64) if base.value**exponent < 2**64)
    return clause.say(OneOf(found, values) for found in fields)


_TYPE = re.compile(r"(first|second|third|fourth|fifth)[- ](?:type|kind)|type[- ]“?(\d)", re.IGNORECASE)


def _from_chain(binder: Binder, sides: Sides, signs: list[str]) -> Iterator[Fact]:
    """`a_i = 0, 1` and `t ∈ {1, 2}`."""
    if signs == ["="] and len(sides[1]) > 1:
        items = tuple(sides[1])
    elif signs == ["∈"] and len(sides[1]) == 1 and sides[1][0].op != "range":
        items = sides[1][0].args if sides[1][0].op == "set" else (sides[1][0],)
    else:
        return
    if DOTS in items:
        return
    if any(item.op not in ("number", "quoted", "name") or item.args for item in items):
        raise Unbound
    values = tuple(str(item.value) if item.op == "number" else item.text for item in items)
    for element in sides[0]:
        if not binder.find(element):
            raise Unbound
        for found in binder.find(element):
            if found.kind != "text" and any(item.op != "number" or item.value.denominator > 1 for item in items):
                raise Unbound
            is_spelled = found.kind == "text" and max(map(len, values)) < max(map(len, found.seen), default=0)
            is_cell = is_character(element, found) or (is_spelled and bool(element.args))
            yield Alphabet(found, "".join(values)) if is_cell else OneOf(found, values)
    signs[0] = ""


def _other_queries(layout: Layout, assertions: list[Assertion], text: str) -> Iterator[Fact]:
    """Leaves out the types of query that are legal only in some states, unless one of them has to occur."""
    risky = {ORDINALS.get(word.lower(), digit) for word, digit in _TYPE.findall(text)}
    tests = [assertion.fact.expr for assertion in assertions if isinstance(assertion.fact, Condition)]
    risky -= {str(test.args[0].value) for test in tests if test.op == "∈"}
    risky -= {one.fact.branch.tag for one in assertions if isinstance(one.fact, TypeOccurs | InState)}
    for switch in layout.switches:
        if (
            0
            < len(safe := [branch.tag for branch in switch.branches if branch.tag not in risky])
            < len(switch.branches)
        ):
            yield OneOf(switch.tag, tuple(safe))


def _prepare(plan: Plan) -> None:
    tags = [switch.tag for switch in plan.layout.switches]
    for fact in plan.ledger.facts(OneOf):
        plan.settled.add(found := fact.field)
        plan.tokens[found] = [
            value for value in plan.tokens.get(found, dict.fromkeys(fact.values)) if value in fact.values
        ]
        if found in tags:
            plan.ledger.enforce(fact)
        if found.kind == "int":
            values = list(map(int, fact.values))
            plan.confine(found, number(min(values)), number(max(values)))


def _choice(writer: ValueWriter, found: Field) -> list[str] | None:
    """None also for integers with no gaps, which their bounds describe."""
    if found.kind == "real" or not writer.ledger.take(OneOf, found):
        return None
    values = writer.plan.tokens[found]
    if found.kind == "text":
        writer.ledger.take(Alphabet, found)
        return [call("choice", quote(found.ident), f"[{', '.join(map(quote, values))}]")]
    (low, high), (least, most) = writer.limits(found), writer.plan.solver.intervals[found.term]
    numbers = [value for value in map(int, values) if least <= value <= most]
    if len(numbers) == max(numbers, default=0) - min(numbers, default=0) + 1:
        return None
    within = f"[value for value in {numbers} if {python(low, 4)} <= value <= {python(high, 4)}]"
    return [call("choice", quote(found.ident), str(numbers) if low.op == high.op == "number" else within)]


_PHRASES: dict[str, Meaning] = {
    "($be|equals|equal|being|each|either) [either|only] [[equal] to] [$one_of] @symbols": options,
    "LEFT @symbols [each] RIGHT": lambda clause, symbols: clause.is_declaring and options(clause, symbols),
    "@value (for|if|means) @gap [,] (and|or) @value (for|if|means|otherwise)": flags,
    "$be [either|one of] @words": word_options,
    "(power|powers) of [number] @value": power,
}
KIND = ConditionKind(
    _PHRASES, rank=43, from_chain=_from_chain, precautions=_other_queries, prepares=_prepare, reads=_choice
)
