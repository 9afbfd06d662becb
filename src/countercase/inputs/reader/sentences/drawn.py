"""Tells a line of a drawn format, such as `A_1 … A_N`, from a line of prose."""

from typing import NamedTuple

from countercase.inputs.reader.sentences.expression import ONE, Expr
from countercase.inputs.reader.sentences.formulas import parse_name
from countercase.inputs.reader.sentences.tokens import Token, tokenise

_DOTS = frozenset("…⋮:.")


class DrawnItem(NamedTuple):
    """A name, a fixed word, dots, or a span: `body` for each `symbol` from `first` to `last`."""

    kind: str
    label: Expr = ONE
    body: tuple[DrawnItem, ...] = ()
    first: Expr = ONE
    last: Expr = ONE
    ends_line: bool = False
    across_lines: bool = False
    glued: bool = False

    @property
    def names(self) -> list[Expr]:
        return [self.label] if self.kind == "name" else [label for item in self.body for label in item.names]

    @property
    def depth(self) -> int:
        return 1 + max(item.depth for item in self.body) if self.body else 0


type Line = list[DrawnItem]


def drawn_line(text: str) -> Line | None:
    """The items of a line that is part of a drawn format; None for a line of prose."""
    tokens = tokenise(text.replace("“", "").replace("”", ""), frozenset())
    line: Line = []
    position = 0
    while position < len(tokens):
        token = tokens[position]
        if token.text in _DOTS and (
            token.text in "…⋮" or all(other.text in _DOTS for other in tokens) or text.count("..")
        ):
            item, position = DrawnItem("dots"), position + 1
        elif token.kind == "number" or (token.text in "+-?!" and not line):
            item, position = DrawnItem("word", Expr("quoted", text=token.text)), position + 1
        elif token.text in "{}":
            position += 1
            continue
        elif token.kind in ("name", "word") and (found := _name_at(tokens, position)):
            item, position = DrawnItem("name", found[0], glued=not token.spaced), found[1]
        else:
            return None
        if not (line and item.kind == line[-1].kind == "dots"):
            line.append(item)
    words = [item for item in line if item.kind == "name" and len(item.label.text) > 3 and not item.label.args]
    return line if line and len(words) <= 1 + len(line) // 4 and not (len(words) == 2 and len(line) > 4) else None


def _name_at(tokens: list[Token], position: int) -> tuple[Expr, int] | None:
    return parse_name([*tokens[:position], tokens[position]._replace(kind="name"), *tokens[position + 1 :]], position)
