"""Phrases about the border of a grid."""

from collections.abc import Iterator

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.facts import Filled
from countercase.inputs.reader.conditions.glossary import symbol_for
from countercase.inputs.reader.conditions.symbols import Symbols
from countercase.inputs.reader.sentences.expression import ONE, Expr
from countercase.inputs.reader.sentences.phrases import Slot
from countercase.inputs.reader.sentences.sentence import Sentence


def border(clause: Clause, *values: object) -> bool:
    grids = [found for found in clause.declared("text") if found.loop]
    if len(grids) != 1:
        return False
    symbol = next((value.characters for value in values if isinstance(value, Symbols)), None)
    words = next(([word.removesuffix("s")] for word in values if isinstance(word, str)), [])
    symbol = symbol or symbol_for(words, set("".join(grids[0].seen)), clause.context.story)
    return symbol is not None and clause.say([Filled(grids[0], "border", symbol)])


def _listed(sentence: Sentence, position: int, kind: str) -> tuple[int, list[Expr]]:
    """A run of formulas or relations, joined by commas, "and" and "or"; and where it ends."""
    end = position
    found: list[Expr] = []
    for at in range(position, len(sentence.words)):
        if sentence.word(at) not in (kind, ",", "and", "or"):
            break
        if formula := sentence.formula(at):
            end, found = at + 1, [*found, formula]
    return end, found


def _border(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    """As in "i = 1, i = h, j = 1 or j = w"."""
    end, relations = _listed(sentence, position, "<relations>")
    equations = [chain.args for relation in relations for chain in relation.args if chain.text == "="]
    ends = sorted((index.args[0].text, value == ONE) for index, values in equations for value in values.args)
    if ends == [("i", False), ("i", True), ("j", False), ("j", True)]:
        yield end, None


def _sides(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    """As in "c_{1,j}, c_{h,j}, c_{i,1} and c_{i,w}"."""
    end, cells = _listed(sentence, position, "<formula>")
    places = [cell.args for cell in cells if cell.op == "name" and len(cell.args) == 2]
    if len(cells) == sum((row.text == "i") != (column.text == "j") for row, column in set(places)) == 4:
        yield end, None


def _noun(sentence: Sentence, position: int) -> Iterator[tuple[int, str]]:
    if sentence.word(position).isalpha():
        yield position + 1, sentence.word(position)


SLOTS: dict[str, Slot] = {"border": _border, "sides": _sides, "noun": _noun}
_FILLING = "[all] (@symbol|[a|an] @noun [cell*|square*])"
_CELL = "(@things|(square|cell) @index)"
RULES: dict[str, Meaning] = {
    f"{_CELL} $be {_FILLING} if @border": border,
    f"if @border [,] [then] {_CELL} $be {_FILLING}": border,
    f"@sides $be {_FILLING}": border,
    f"(cell*|square*) (on|of|along) the (border*|boundary|perimeter) [of the @word] $be {_FILLING}": border,
    f"(border|boundary|outermost) (cell*|square*) $be {_FILLING}": border,
    f"[the] (grid|maze|map|field|board) is surrounded (by|with) {_FILLING}": border,
}
