"""Grids whose border or diagonal has one symbol."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.comparisons import BoundComparison, is_character
from countercase.inputs.reader.conditions.facts import Assertion, Fact
from countercase.inputs.reader.conditions.glossary import symbol_for
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.conditions.symbols import Symbols
from countercase.inputs.reader.format.layout import Field, Layout
from countercase.inputs.reader.kinds.alphabets import allowed_symbols
from countercase.inputs.reader.kinds.occurrences import Occurs
from countercase.inputs.reader.sentences.expression import ONE, Expr, name, plus
from countercase.inputs.reader.sentences.sentence import Sentence
from countercase.inputs.reader.spec.code import call, character_class
from countercase.inputs.reader.spec.printing import python, quote
from countercase.inputs.reader.spec.values import ValueWriter


class Filled(NamedTuple):
    """Every cell of a grid's border, or of its diagonal, has this symbol."""

    field: Field
    part: Literal["border", "diagonal"]
    symbol: str

    def describe(self) -> str:
        return f"{quote(self.symbol)} on the {self.part}"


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


def _named(sentence: Sentence, position: int) -> Iterator[tuple[int, str]]:
    if sentence.word(position).isalpha():
        yield position + 1, sentence.word(position)


_FILLING = "[all] (@symbol|[a|an] @filler [cell*|square*])"
_CELL = "(@things|(square|cell) @index)"


def _diagonal(comparison: BoundComparison, left: Expr, sign: str, right: Expr) -> Fact | None:
    found, symbol = comparison.chosen.get(left), right.text if right.op != "number" else str(right.value)
    is_diagonal = found and found.loop and is_character(left, found) and left.args == (name("i"), name("i"))
    is_fixed = sign == "=" and len(symbol) == len(comparison.chosen) == 1
    return Filled(found, "diagonal", symbol) if found and is_diagonal and is_fixed else None


def _kept_for_diagonal(layout: Layout, _: list[Assertion], text: str) -> Iterator[Fact]:
    """A symbol that the samples have on the diagonal of a grid and nowhere else."""
    for found in layout.fields if text else ():
        grids = found.sample_lists if found.kind == "text" else []
        on = {row[at : at + 1] for grid in grids for at, row in enumerate(grid)}
        off = {symbol for grid in grids for at, row in enumerate(grid) for symbol in row[:at] + row[at + 1 :]}
        if len(on) == 1 and off and not on & off and all(len(row) == len(grid) for grid in grids for row in grid):
            yield Filled(found, "diagonal", on.pop())


def _filling(writer: ValueWriter, found: Field) -> str | None:
    """Code for the pattern of a grid's row, if its border or diagonal is fixed. Patterns cannot count symbols."""
    facts, loop = set(writer.ledger.facts(Filled, found)), found.loop
    if len(facts) != 1 or not loop or not loop.count or writer.ledger.has(Occurs, found):
        return None
    if not (symbols := allowed_symbols(writer, found)):
        return None
    [(_, part, symbol)] = facts
    writer.ledger.enforce(*facts)
    fixed, free = character_class(symbol), character_class(symbols)
    if part == "border":
        is_outer = f"{loop.ident} in (0, {python(plus(loop.count, -1))})"
        return f"{quote(fixed + '+')} if {is_outer} else {quote(f'{fixed}{free}*{fixed}')}"
    # A third symbol that the samples keep for the diagonal means "itself".
    if len(symbols) > 2 and all(row.count(symbol) == 1 for row in found.seen):
        free = character_class(symbols.replace(symbol, ""))
    return f"{quote(free + '{')} + str({loop.ident}) + {quote(f'}}{fixed}{free}*')}"


def _filled_row(writer: ValueWriter, found: Field) -> list[str] | None:
    row = _filling(writer, found)
    return [call("pattern", quote(found.ident), row, *map(python, writer.limits(found)))] if row else None


_PHRASES: dict[str, Meaning] = {
    f"{_CELL} $be {_FILLING} if @border": border,
    f"if @border [,] [then] {_CELL} $be {_FILLING}": border,
    f"@sides $be {_FILLING}": border,
    f"(cell*|square*) (on|of|along) the (border*|boundary|perimeter) [of the @word] $be {_FILLING}": border,
    f"(border|boundary|outermost) (cell*|square*) $be {_FILLING}": border,
    f"[the] (grid|maze|map|field|board) is surrounded (by|with) {_FILLING}": border,
}
KIND = ConditionKind(
    _PHRASES,
    slots={"border": _border, "sides": _sides, "filler": _named},
    rank=10,
    from_comparison=_diagonal,
    precautions=_kept_for_diagonal,
    reads=_filled_row,
)
