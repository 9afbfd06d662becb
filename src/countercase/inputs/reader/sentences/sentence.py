"""A statement as sentences of words and parsed formulas."""

import re
from collections.abc import Iterable, Iterator, Sequence
from copy import replace
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from countercase.inputs.reader.sentences.expression import Expr, number
from countercase.inputs.reader.sentences.formulas import parse_formula
from countercase.inputs.reader.sentences.tokens import Token, tokenise
from countercase.inputs.reader.text.markup import VARIABLE

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen"
NUMBER_WORDS = {word: number(value) for value, word in enumerate(_NUMBER_WORDS.split())}
ORDINALS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5"}
_JOINED = {"non negative", "non empty", "non zero", "non decreasing", "non increasing", "lower case", "upper case"}
_JOINED |= {"test case", "test cases", "self loop", "self loops", "can not", "non positive", "non descending"}
_JOINED |= {"as many"}


class Piece(NamedTuple):
    word: str
    """A word in lower case, a sign, or the kind of piece: `<formula>`, `<relations>`, `<quoted>` or `<th>`."""
    text: str
    """As written, without quotation marks."""
    formula: Expr | None = None
    depth: int = 0
    """How many parentheses are open around it."""


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    pieces: list[Piece]
    section: str
    is_item: bool = False
    """Whether it is in a list. A story lists rules, and conditions on the answer."""
    order: int = 0
    """Its place among the sentences of the input section."""
    used: frozenset[int] = frozenset()
    """The pieces that describe the format, and so restrict nothing more."""

    @cached_property
    def words(self) -> list[str]:
        return [piece.word for piece in self.pieces]

    def chains(self) -> Iterator[tuple[int, Expr]]:
        """Its chains of comparisons, each with its position."""
        for position, piece in enumerate(self.pieces):
            if piece.word == "<relations>" and piece.formula:
                yield from ((position, chain) for chain in piece.formula.args)

    def word(self, position: int) -> str:
        return self.words[position] if 0 <= position < len(self.words) else ""

    def formula(self, position: int) -> Expr | None:
        return self.pieces[position].formula if 0 <= position < len(self.pieces) else None

    def amount(self, position: int) -> Expr | None:
        """The number or expression at the position, in digits, letters or words."""
        word, formula = self.word(position), self.formula(position)
        if word == "<formula>" and formula and formula.op not in ("list", "tuple", "set", "range", "dots"):
            return formula if self.word(position + 1) != "<th>" else None
        if word == "<quoted>" and re.fullmatch("[1-9][0-9]{1,20}", self.pieces[position].text):
            return number(int(self.pieces[position].text))
        return NUMBER_WORDS.get(word)

    def indices(self) -> set[Expr]:
        """The letters that it uses as subscripts."""
        names = [found for piece in self.pieces if piece.formula for found in piece.formula.names()]
        return {index for found in names for subscript in found.args for index in subscript.names() if not index.args}

    def end_of_aside(self, position: int) -> int:
        """Where the parentheses around the position close, or else where the sentence ends."""
        depth = self.pieces[position].depth
        return next((at for at in range(position, len(self.pieces)) if self.pieces[at].depth < depth), len(self.pieces))


def split(paragraph: str) -> list[str]:
    """The sentences of one normalised paragraph."""
    paragraph = re.sub(r"^ ?[-*•] (?=\S)", "", paragraph)
    stop = r"(?<!i\.e\.|e\.g\.|Div\.)(?<!Mr\.|Dr\.)(?:(?<=[^ “]\.)|(?<= \.)(?= [A-Z][a-z])|(?<=[a-z]{2}[?!])|(?<=\.\)))"
    # A sentence may start with a variable in lower case.
    ends = stop + r"(?: (?=[^ ,a-z”]|[a-z]{1,2}(?:\b|_)(?<!or|if|is))|(?=[A-Z][a-z]))"
    return [sentence.strip() for sentence in re.split(ends, paragraph) if sentence.strip()]


def parse(text: str, section: str, variables: frozenset[str], flattened: bool) -> Sentence:
    pieces = list(_pieces(text, tokenise(text, variables), flattened and "^" not in text))
    for position in range(len(pieces) - 1, 0, -1):
        first, second = pieces[position - 1 : position + 1]
        if f"{first.word} {second.word}" in _JOINED:
            pieces[position - 1 : position + 1] = [first._replace(word=first.word + second.word)]
    return Sentence(text.replace(VARIABLE, ""), pieces, section)


def _pieces(text: str, tokens: Sequence[Token], flattened: bool) -> Iterator[Piece]:
    position = depth = 0
    while position < len(tokens):
        token = tokens[position]
        is_dash = _is_dash(tokens, position)
        if token.kind != "word" and not is_dash and (found := parse_formula(tokens, position, flattened=flattened)):
            formula, position = found
            written = text[token.start : tokens[position - 1].end].replace(VARIABLE, "")
            yield Piece("<relations>" if formula.op == "relations" else "<formula>", written, formula, depth)
            continue
        position += 1
        depth = max(0, depth - (token.text == ")"))
        if token.kind == "quoted":
            yield Piece("<quoted>", token.text[1:-1].replace(VARIABLE, ""), None, depth)
        elif token.kind == "suffix":
            yield Piece("'s" if token.text.endswith("s") else "<th>", token.text, None, depth)
        elif token.text not in "{}\\$":
            yield Piece(token.text.lower(), token.text, None, depth)
        depth += token.text == "("


def _is_dash(tokens: Sequence[Token], position: int) -> bool:
    """A minus after a word or a bracket, and before a space, is punctuation."""
    if tokens[position].text != "-" or not 0 < position < len(tokens) - 1:
        return False
    before, after = tokens[position - 1], tokens[position + 1]
    return after.spaced and (before.text == ")" or (before.kind == "word" and after.kind != "number"))


def numbered(sentences: Iterable[Sentence]) -> list[Sentence]:
    return [replace(sentence, order=order) for order, sentence in enumerate(sentences)]
