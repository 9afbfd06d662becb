"""Reads a list of symbols or words: "lowercase English letters and digits", "`#`, `.` or `S`", "Yes or No"."""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from countercase.inputs.reader.sentences.expression import DOTS
from countercase.inputs.reader.sentences.sentence import Sentence
from countercase.inputs.reader.sentences.tokens import word_set

_CASES = {
    **dict.fromkeys(("lowercase", "lower", "small"), string.ascii_lowercase),
    **dict.fromkeys(("uppercase", "upper", "capital", "large", "big"), string.ascii_uppercase),
}
_CLASSES = {
    **dict.fromkeys(("digit", "digits", "numerals"), string.digits),
    **dict.fromkeys(("spaces", "blanks"), " "),
    **dict.fromkeys(("zeros", "zeroes"), "0"),
    **dict.fromkeys(("dots", "periods"), "."),
    **dict.fromkeys(("underscores", "underscore"), "_"),
    **dict.fromkeys(("parentheses",), "()"),
    "ones": "1",
    "binary": "01",
    "commas": ",",
    "hyphens": "-",
    "asterisks": "*",
    "question": "?",
    "alphanumeric": string.ascii_letters + string.digits,
}
_LETTERS = ("letter", "letters", "alphabet", "alphabets", "alphabetic")
_QUALIFIERS = word_set("english latin character characters symbol symbols mark marks decimal only string case")
_JOINERS = frozenset((",", "and", "or", "/", "either", ":"))
_BETWEEN = frozenset(["of", "from", "the", "a", "an", "in", "to"])
_RANGE = re.compile(r"(\w) ?(?:-|…|, ?…,?) ?(\w)")


class Symbols(NamedTuple):
    classes: str
    """The characters of the classes that are named."""
    literals: tuple[str, ...]
    quoted: bool

    @property
    def characters(self) -> str:
        """Empty if the list has longer words."""
        if any(len(literal) != 1 for literal in self.literals):
            return ""
        return "".join(dict.fromkeys(self.classes + "".join(self.literals)))


def read_symbols(sentence: Sentence, start: int) -> Iterator[tuple[int, Symbols]]:
    reader = _Reader(sentence)
    position = end = start
    while position < len(sentence.words) and (after := reader.step(position)):
        position = after
        end = position if reader.is_whole else end
    if end > start:
        yield end, reader.result()


def _span(first: str, last: str) -> str:
    return (
        "".join(map(chr, range(ord(first), ord(last) + 1)))
        if len(first + last) == 2 and (first + last).isascii()
        else ""
    )


class _Reader:
    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.classes: list[str] = []
        self.literals: list[str] = []
        self.letters = self.cases = ""
        self.quoted = self.is_whole = self.after_dots = False
        self.expects = True
        """Whether an item may come next: at the start, and after a comma, "and" or a noun."""

    def result(self) -> Symbols:
        named = "".join(self.classes)
        listed = "".join(self.literals)
        # In "the letters A, B and C", the list says which letters.
        letters = "" if re.search("[A-Za-z]", listed + named) else self.cases or self.letters
        if re.search(r"\d", listed) or any(part != string.digits and part.isdigit() for part in self.classes):
            named = "".join(part for part in self.classes if part != string.digits)
        return Symbols(letters + named, tuple(self.literals), self.quoted)

    def step(self, position: int) -> int | None:
        sentence = self.sentence
        word, has_item = sentence.word(position), bool(self.literals or self.classes or self.letters or self.cases)
        word_is_item = sentence.pieces[position].text != "…" and sentence.word(position + 1) not in ("is", "are")
        if word == "(" and has_item and sentence.word(position + 1) not in (",", "and", "or", ")"):
            return self.aside(position)
        ends = [piece.text for piece in sentence.pieces[position + 1 : position + 4 : 2]]
        if (
            word == "between"
            and has_item
            and sentence.word(position + 2) == "and"
            and (span := _span(ends[0], ends[-1]))
        ):
            self.classes.append(span)
            return position + 4
        if word in _CASES or word in _LETTERS or word in _CLASSES:
            self.cases += _CASES.get(word, "")
            self.letters = string.ascii_letters if word in _LETTERS else self.letters
            self.classes += [_CLASSES[word]] if word in _CLASSES else []
            self.is_whole, self.expects = word not in ("large", "big", "small", "lower", "upper"), True
        elif word in _QUALIFIERS:
            self.is_whole = (
                has_item
                and (self.is_whole or word != "only")
                and sentence.word(position - 1) not in _JOINERS | _BETWEEN
            )
        elif self.expects and word_is_item and (after := self.item(position)):
            self.is_whole, self.expects = True, False
            return after
        elif word == "<formula>" and sentence.pieces[position].text == "…" and self.literals:
            self.is_whole, self.expects, self.after_dots = False, True, True
        elif word in _JOINERS or (word in _BETWEEN and (has_item or word in ("the", "a", "an"))):
            self.is_whole, self.expects = False, True
        else:
            return None
        return position + 1

    def aside(self, position: int) -> int | None:
        """Parentheses explain an item, or spell out a class."""
        words = self.sentence.words
        if ")" not in words[position:] or "<relations>" in words[position : words.index(")", position)]:
            return None
        inner = next(read_symbols(self.sentence, position + 1), None)
        end = words.index(")", position)
        if inner and inner[0] == end and not self.literals:
            self.literals += inner[1].literals
            self.classes.append(inner[1].classes)
        return end + 1

    def item(self, position: int) -> int | None:
        sentence = self.sentence
        piece, following = sentence.pieces[position], sentence.word(position + 1)
        text = piece.text
        if piece.formula and piece.formula.op == "set" and DOTS not in piece.formula.args:
            self.literals += [item.text or str(item.value) for item in piece.formula.args]
            return position + 1
        if (
            piece.formula
            and piece.formula.op == "list"
            and piece.formula.args[0].op == piece.formula.args[-1].op == "number"
        ):
            text = f"{piece.formula.args[0].value}-{piece.formula.args[-1].value}"
        if found := _RANGE.fullmatch(text):
            self.classes.append(_span(found[1], found[2]))
            return position + 1
        if len(text) == 1 and following in ("to", "-", "through", "…") and len(sentence.pieces) > position + 2:
            last = sentence.pieces[position + 2].text
            if len(last) == 1 and text.isalnum() and text.isdigit() == last.isdigit():
                self.classes.append(_span(text, last))
                return position + 3
        if piece.formula and sentence.word(position - 1) in ("string", "strings") and not text.isdigit():
            return None
        is_last = position == len(sentence.words) - 1
        is_word = text.isalpha() and text[0].isupper() and position > 0
        is_bare = (
            len(text) == 1 and piece.word not in (",", "—", ":", "a", ";") and not (is_last and text == ".")
        ) or is_word
        if piece.word == "a" and following in (",", "and", "or", "."):
            is_bare = True
        if piece.word == "<quoted>" or (
            (is_bare or re.fullmatch(r"-?\d+", text))
            and following not in ("<th>", *_CASES, *_LETTERS, "characters", "integers", "digits")
        ):
            self.literals += _span(self.literals[-1], text)[1:] if self.after_dots else [text]
            self.after_dots = False
            self.quoted |= piece.word == "<quoted>"
            return position + 1
        return None
