"""Whole texts that are compared, and single characters of a text or a grid."""

from copy import replace

from countercase.inputs.reader.conditions.binding import pointer
from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.comparisons import PRINTABLE, BoundComparison, Unbound, is_character
from countercase.inputs.reader.conditions.facts import Condition, Fact
from countercase.inputs.reader.conditions.glossary import symbol_for
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.symbols import Symbols
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.kinds.alphabets import Alphabet
from countercase.inputs.reader.sentences.expression import ONE, Expr, number, plus


def _about_text(comparison: BoundComparison, left: Expr, sign: str, right: Expr) -> Fact | None:
    found, other = comparison.chosen.get(left), comparison.chosen.get(right)
    if not found or found.kind != "text" or sign not in "=≠":
        return None
    if is_character(left, found):
        return _character(comparison, left, found, sign, right.text if right.op != "number" else str(right.value))
    if right.op == "quoted":
        return Condition(Expr(sign, (found.value, right)))
    if other and other is not found and other.kind == "text" and not is_character(right, other):
        return Condition(Expr(sign, (found.value, other.value)))
    return None


def _character(comparison: BoundComparison, reference: Expr, found: Field, sign: str, symbol: str) -> Fact:
    """`s_1 ≠ 0`, or one cell of a grid."""
    if len(symbol) != 1 or len(comparison.chosen) > 1 or not all(map(comparison.is_fixed, reference.args)):
        raise Unbound
    if not found.loop and reference.args == (ONE,):
        return Alphabet(found, symbol if sign == "=" else PRINTABLE.replace(symbol, ""), "first")
    if len(reference.args) != (2 if found.loop else 1):
        raise Unbound
    row, column = (plus(comparison.subscript(reference.args[at]), -1) for at in (0, -1))
    text = Expr("item", (row,), found.ident) if found.loop else found.value
    return Condition(Expr(sign, (Expr("cell", (text, column)), Expr("quoted", text=symbol))))


def described_cell(clause: Clause, places: list[Expr], *_: object) -> bool:
    """As in "square (1, 1) is empty", where the story says which character is empty."""
    grids = [found for found in clause.declared("text") if found.loop]
    symbol = symbol_for(clause.words, set("".join(grids[0].seen)), clause.context.story) if len(grids) == 1 else None
    if not symbol or any(place.op != "tuple" or len(place.args) != 2 for place in places):
        return False
    cells = [replace(pointer(grids[0]), args=place.args) for place in places]
    return clause.compare(cells, "≠" if "not" in clause.words else "=", Expr("quoted", text=symbol))


def character_at(clause: Clause, place: Expr, named: list[Expr], symbol: Symbols) -> bool:
    cells = [replace(text, args=(*text.args, place)) for text in named if text.op == "name"]
    return clause.compare(cells, "≠" if "not" in clause.words else "=", Expr("quoted", text=symbol.characters))


def lexicographic(clause: Clause, one: list[Expr], other: list[Expr]) -> bool:
    texts = [found for named in (*one, *other) for found in clause.binder.find(named) if found.kind == "text"]
    if len(texts) != 2 or texts[0].scope != texts[1].scope:
        return False
    sign = "≤" if {"not", "no", "equal"} & set(clause.words) else "<"
    return clause.say([Condition(Expr("holds", (texts[0].value, texts[1].value, number(sign == "<")), "is_before"))])


_IS_BEFORE = "def is_before(one, other, strictly):\n    return one < other if strictly else one <= other"
_PHRASES: dict[str, Meaning] = {
    "[string] @things is lexicographically ($less than|$upper) [string] @things": lexicographic,
    "[the] @position character of @things $be [not] @symbol": character_at,
    "[the] [cell*|square*] @places $be [not] [a|an] @word [cell*|square*]": described_cell,
}
KIND = ConditionKind(_PHRASES, rank=11, from_comparison=_about_text, helpers={"is_before": _IS_BEFORE})
