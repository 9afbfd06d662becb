"""How often a symbol occurs in a text or a grid."""

from typing import NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.facts import Condition
from countercase.inputs.reader.conditions.glossary import symbol_for
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.symbols import Symbols
from countercase.inputs.reader.conditions.vocabulary import UNITS
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.sentences.expression import ONE, ZERO, Expr
from countercase.inputs.reader.spec.code import Option, requirement
from countercase.inputs.reader.spec.printing import python, quote
from countercase.inputs.reader.spec.values import ValueWriter


class Occurs(NamedTuple):
    """How often a symbol occurs in a text or in a whole grid."""

    field: Field
    symbol: str
    least: Expr
    most: Expr | None
    in_each: bool = False
    """In each row of a grid, rather than in all of them together."""

    def describe(self) -> str:
        most = f"to {python(self.most)}" if self.most else "or more"
        return f"{quote(self.symbol)} occurs {python(self.least)} {most} times"


def _times(clause: Clause, count: Expr | None) -> tuple[Expr, Expr | None]:
    times, words = clause.binder.value(count or ONE), set(clause.words)
    return ZERO if words & {"most", "more", "up", "exceed", "exceeds", "greater"} else times, None if words & {
        "least",
        "less",
        "fewer",
    } else times


def occurs(clause: Clause, *values: object) -> bool:
    symbol = next(value for value in values if isinstance(value, Symbols)).characters
    least, most = _times(clause, next((value for value in values if isinstance(value, Expr)), None))
    texts = [found for found in clause.texts() if symbol in "".join(found.seen)]
    in_each = clause.linked and not clause.is_about_characters() and any(item.args for item in clause.subject)
    in_each = in_each or bool({"each", "every"} & set(clause.sentence.words))
    return clause.say(Occurs(found, symbol, least, most, in_each) for found in texts)


def number_of_symbols(clause: Clause, symbols: Symbols, *values: object) -> bool:
    return len(symbols.characters) == 1 and occurs(clause, symbols, *values)


def occurs_each(clause: Clause, symbols: Symbols) -> bool:
    least, most = (ONE, ONE if "exactly" in clause.words else None)
    return clause.say(Occurs(found, symbol, least, most) for found in clause.texts() for symbol in symbols.characters)


def described_cells(clause: Clause, count: Expr, *_: object) -> bool:
    """As in "at least one black square", where the story says which character is black."""
    least, most = _times(clause, count)
    names_cells = any(word.startswith(("cell", "square")) for word in clause.words)
    for found in clause.declared("text"):
        symbol = symbol_for(clause.words, set("".join(found.seen)), clause.context.story)
        if symbol and (names_cells or (found.loop and count == ONE and clause.words[-1] not in UNITS)):
            clause.say([Occurs(found, symbol, least, most)])
    return bool(clause.facts)


def _counts(writer: ValueWriter, found: Field, *, in_each: bool) -> str | None:
    facts = [fact for fact in writer.ledger.facts(Occurs, found) if fact.in_each == in_each or not found.loop]
    visible = [fact for fact in facts if writer.layout.precede(found, fact.least, fact.most or fact.least)]
    by_symbol = {fact.symbol: fact for fact in visible}
    writer.ledger.enforce(*(fact for fact in visible if fact[1:4] == by_symbol[fact.symbol][1:4]))
    entries = [f"{quote(f.symbol)}: ({python(f.least)}, {f.most and python(f.most)})" for f in by_symbol.values()]
    return f"{{{', '.join(entries)}}}" if entries else None


def _count_checks(writer: ValueWriter, found: Field, method: str) -> list[str]:
    """A pattern cannot count symbols, so a text that misses a least count is drawn again."""
    facts = [fact for fact in writer.ledger.facts(Occurs, found) if fact[2:4] == (ONE, None) and not found.loop]
    facts = facts if method == "pattern" else []
    writer.ledger.enforce(*facts)
    return [requirement(Condition(Expr("∈", (Expr("quoted", text=fact.symbol), found.value)))) for fact in facts]


def _options(writer: ValueWriter, found: Field, method: str) -> dict[str, Option]:
    return {"counts": _counts(writer, found, in_each=method == "string")} if method in ("string", "grid") else {}


_PHRASES: dict[str, Meaning] = {
    "[contain*|has|have] ($upper|$lower|exactly) @value [occurrence* of|$units] @symbol ['s]": occurs,
    "[the] number of @symbols [in (each (line|row|string)|@things)] [is] $upper @value": number_of_symbols,
    "@value occurrence* of @symbol": occurs,
    "@symbol (occurs|appears) [in @things] ($upper|$lower|exactly) (once|@value times)": occurs,
    "contain* (all|each|both) [of] @symbols [at least once]": occurs_each,
    "[each of] @symbols [each] (occur*|appear*|exist*) [in @things] (exactly|at least) once": occurs_each,
    "($upper|$lower|exactly) @value (@word [cell*|square*]|(cell*|square*) [that|which] $be @gap)": described_cells,
}
KIND = ConditionKind(_PHRASES, rank=44, options=_options, checks=_count_checks)
