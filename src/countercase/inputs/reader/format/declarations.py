"""Finds, in an input section written as prose, the phrases that place a line and those that declare values."""

import re
from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass, field
from typing import Any

from countercase.inputs.reader.format.layout import Place
from countercase.inputs.reader.format.phrases import NOUNS, count_at, format_phrases
from countercase.inputs.reader.sentences.expression import DOTS, ONE, Expr, name, number
from countercase.inputs.reader.sentences.phrases import Match
from countercase.inputs.reader.sentences.sentence import Sentence

_EXPLAINS = (
    "—",
    "-",
    "denot",
    "describ",
    "where",
    "which",
    "meaning",
    "indicat",
    "giving",
    "represent",
    "that",
    "such",
)
_LISTS = ("contain", "consist", "represents", "include")
_DEFINITE = frozenset(("the", "these", "those", "this", "all", "each", "of", "<th>", "first", "second", "last", "any"))
_RUNNING = ("i", "j", "#")


@dataclass
class Marker:
    """A phrase such as "the next line", "the following m lines" or "each test case"."""

    kind: str
    origin: Place
    words: list[str]
    count: Expr | None = None
    promises: bool = False
    """Whether it goes on to say that the line contains something."""
    tag: str = ""
    """For "a query of type 2", the 2."""


@dataclass
class Declaration:
    """A phrase such as "two integers n and m"."""

    kind: str
    origin: Place
    count: Expr | None = None
    width: int = 1
    """2 for "n pairs of integers"."""
    plural: bool = False
    likely: bool = True
    names: list[Expr] = field(default_factory=list)
    is_closed: bool = False
    """Whether the statement has moved on to another line."""

    @property
    def is_open_ended(self) -> bool:
        return self.plural and self.count is None

    @property
    def wants_name(self) -> bool:
        if self.is_closed or any(found.op == "list" for found in self.names):
            return False
        if self.count and self.count.op == "number" and self.kind != "characters":
            return len(self.names) < self.count.value * self.width
        return len(self.names) < self.width or self.is_open_ended


type Event = Marker | Declaration


def scan(sentences: Sequence[Sentence], constrained: set[str]) -> tuple[list[Event], set[Place]]:
    """Also the pieces that only describe the format. `constrained` holds the letters that the relations use."""
    scanner = _Scanner(constrained)
    for sentence in sentences:
        scanner.read(sentence)
    return scanner.events, scanner.used


def _captured(match: Match[str], kind: type) -> Any:
    return next((value for value in match.values if isinstance(value, kind)), None)


def _head(found: Expr) -> Expr:
    return found.args[0] if found.op == "list" else found


class _Scanner:
    def __init__(self, constrained: set[str]) -> None:
        self.constrained = constrained
        self.events: list[Event] = []
        self.used: set[Place] = set()
        self.declared: list[Expr] = []
        self.last: Declaration | None = None
        self.listing = False
        """Whether we are in the part of a sentence that lists values, and not in the part that explains them."""
        self.beside_noun = False

    @property
    def is_owed(self) -> bool:
        """Whether a line has been announced, and nothing yet said to be on it."""
        latest = next((event for event in reversed(self.events) if getattr(event, "kind", "") != "each"), None)
        return latest is None or isinstance(latest, Marker)

    @property
    def wants_name(self) -> bool:
        return self.last is not None and self.last.wants_name

    def read(self, sentence: Sentence) -> None:
        self.listing = self.beside_noun = False
        if {"guaranteed", "assume"} & set(sentence.words[:4]) or sentence.words[0] in ("note", "please"):
            return
        self.query_type(sentence)
        position = 0
        while position < len(sentence.words):
            match = None if sentence.pieces[position].depth else format_phrases().longest(sentence, position)
            if match and match.meaning in NOUNS:
                position = self.noun(sentence, position, match)
            elif match:
                position = self.marker(sentence, position, match)
            else:
                self.piece(sentence, position)
                position += 1

    def query_type(self, sentence: Sentence) -> None:
        """A sentence about one type of query is about it from its start, wherever it names the type."""
        matches = [
            format_phrases().longest(sentence, position)
            for position, word in enumerate(sentence.words)
            if word in ("if", "type", "first", "second", "third", "fourth") and not sentence.pieces[position].depth
        ]
        tags = {_captured(match, str) for match in matches if match and match.meaning == "type"}
        if len(tags) == 1:
            self.events.append(Marker("type", (sentence.order, -1), [], tag=tags.pop()))
            self.release_names(sentence, 0, keep_last=False)

    def marker(self, sentence: Sentence, position: int, match: Match[str]) -> int:
        words, kind = sentence.words[position : match.end], match.meaning
        self.beside_noun = False
        if kind in ("more", "type"):
            self.listing = self.listing or position < 3 or words[0] != "next"
            return match.end
        if sentence.word(position - 1) in ("over", "all", "across", "per") or "guaranteed" in sentence.words[:position]:
            return match.end
        promises = any(word.startswith(_LISTS) for word in sentence.words[match.end - 1 : match.end + 6])
        self.listing = kind != "each thing" or promises or self.is_owed
        self.events.append(Marker(kind, (sentence.order, position), words, _captured(match, Expr), promises))
        if self.last and kind in ("line", "lines") and {"next", "following", "last", "second", "third"} & set(words):
            self.last.is_closed = True
        if promises or kind in ("lines", "each", "each thing"):
            self.release_names(sentence, match.end)
        if kind.startswith(("line", "block")):
            self.used.update((sentence.order, at) for at in range(position, match.end))
        if sentence.words[match.end : match.end + 2] == ["of", "length"] and (width := sentence.formula(match.end + 2)):
            self.declare(Declaration("characters", (sentence.order, match.end), width, plural=True))
        return match.end - (kind == "each thing")

    def release_names(self, sentence: Sentence, start: int, *, keep_last: bool = True) -> None:
        """A name that a later line bounds afresh is a new value."""
        chains = [chain for position, chain in sentence.chains() if position >= start]
        bounded = {item for chain in chains for side in chain.args[1:-1] for item in side.args}
        if self.last and not self.last.wants_name:
            self.declared = [
                found for found in self.declared if found not in bounded or (keep_last and found in self.last.names)
            ]

    def noun(self, sentence: Sentence, position: int, match: Match[str]) -> int:
        words, count = sentence.words[position : match.end], _captured(match, Expr)
        if words[0] == "," or (sentence.word(match.end) == "of" and match.meaning == "number"):
            self.piece(sentence, position)
            return position + 1
        after = match.end + (sentence.word(match.end) in (",", ":", "—"))
        named = any(map(self.is_new, _names_at(sentence, after)))
        likely = self.is_declaration(sentence, position, match, named)
        if likely is None:
            return match.end
        width = _captured(match, int) or 1
        if width > 1 and count in (None, ONE):
            count, width = number(width), 1
        plural = any(word.endswith("s") for word in words) or "of" in words
        self.declare(Declaration(match.meaning, (sentence.order, position), count, width, plural, likely))
        self.beside_noun = True
        for at in range(position, match.end):
            if (formula := sentence.formula(at)) and formula != count and formula.op != "relations":
                self.offer(formula, is_listed=True)
            elif likely and (sentence.word(at) == "exactly" or next(count_at(sentence, at), None)):
                self.used.add((sentence.order, at))
        return match.end

    def is_declaration(self, sentence: Sentence, position: int, match: Match[str], named: bool) -> bool | None:
        """Whether the noun probably declares values, or only might; None if it speaks of those already declared."""
        last, before = self.last, sentence.word(position - 1)
        counted = _captured(match, Expr) is not None
        if re.search(r"\b(lengths?|sizes?) of( the| each| both)?$", " ".join(sentence.words[:position])):
            return None if last and not self.is_owed else True
        if match.meaning == "characters" and not counted and last and last.kind == "text" and "each" in sentence.words:
            return False
        is_another = named or before in ("by", "then") or (before == "and" and match.meaning != "characters")
        if last and last is self.events[-1] and not is_another and {last.kind, match.meaning} <= {"text", "characters"}:
            return None
        if last and last.is_open_ended and not last.names and named and not counted and before in ("first", "an"):
            # "Several integers. The first integer k ..."
            last.likely = False
            return True
        is_definite = before in _DEFINITE or "<th>" in sentence.words[max(0, position - 4) : position]
        if named and self.wants_name and last and (not self.listing or is_definite) and not self.is_owed:
            return None
        if self.is_owed or (self.listing and (counted or named or not is_definite)) or (named and counted):
            return True
        return False if named or (counted and before != "of") else None

    def declare(self, declaration: Declaration) -> None:
        self.events.append(declaration)
        self.last = declaration

    def piece(self, sentence: Sentence, position: int) -> None:
        piece, word = sentence.pieces[position], sentence.word(position)
        if not piece.depth:
            is_apposition = word == "," and sentence.word(position + 1) == "the" and not self.is_owed
            if word.startswith(_EXPLAINS) or is_apposition:
                self.listing = False
            elif word.startswith(_LISTS) and self.is_owed:
                self.listing = True
            self.beside_noun &= not word.isalpha() or word == "and"
        is_length = (
            sentence.word(position - 1) in ("length", "size") and self.last is not None and self.last.kind == "text"
        )
        if sentence.word(position + 1) == "<th>" or is_length:
            self.declared += _names_at(sentence, position) if is_length else []
            return
        for found in _names_at(sentence, position):
            is_listed = self.beside_noun and not piece.depth and word == "<formula>"
            if not self.offer(found, is_listed=is_listed) and self.is_new(found) and not piece.depth:
                self.declare_alone(sentence, position, found)

    def is_new(self, found: Expr) -> bool:
        head = _head(found)
        if head in self.declared or head in (name("i"), name("j")):
            return False
        siblings = [other for other in self.declared if other.text == head.text and head.op == "name"]
        if not siblings or not head.args:
            return not siblings
        # `x_2` is new after `x_1`, and `a_i` after `a`; but neither `a_1` nor `a_j` is after `a_i`.
        are_fixed = all(other.args and other.args[-1].text not in _RUNNING for other in siblings)
        return (are_fixed and head.args[-1].text not in _RUNNING) or not any(other.args for other in siblings)

    def offer(self, found: Expr, *, is_listed: bool) -> bool:
        """Gives the name to the last declaration, if that is still short of one."""
        last, head = self.last, _head(found)
        if not last or not last.wants_name or found in last.names or head.op not in ("name", "abs"):
            return False
        if not is_listed:
            if head.op == "abs":
                return last.kind == "text" and self.offer(head.args[0], is_listed=False)
            is_element = found.op == "list" or any(subscript.op == "name" for subscript in head.args)
            is_variable = head.text in self.constrained or is_element or (last.kind == "text" and head.text.islower())
            if (last.is_open_ended and last.names) or not self.is_new(found) or not is_variable:
                return False
        last.names.append(found)
        self.declared.append(replace(head, args=(name("#"),)) if found.op == "list" else head)
        return True

    def declare_alone(self, sentence: Sentence, position: int, found: Expr) -> None:
        """A name with no noun, as in "the first line contains the number of cities n"."""
        head, before = _head(found), sentence.word(position - 1)
        if head.op != "name":
            return
        bounds = sentence.formula(position + 2) if sentence.word(position + 1) == "(" else None
        is_bounded = bounds is not None and any(other.text == head.text for other in bounds.names())
        is_listed = self.listing and sentence.word(position) != "<relations>"
        continues = before in ("and", ",", "<formula>") and self.last is not None and not self.last.kind
        likely = self.is_owed or (is_listed and (head.text in self.constrained or continues))
        if likely or is_bounded or is_listed:
            self.declare(Declaration("", (sentence.order, position), likely=likely or (is_bounded and before == "and")))
            self.offer(found, is_listed=True)


def _names_at(sentence: Sentence, position: int) -> list[Expr]:
    """The variables that a formula could be declaring."""
    formula = sentence.formula(position)
    if formula is None:
        return []
    groups = [side for chain in formula.args for side in chain.args] if formula.op == "relations" else [formula]
    if Expr("list", (DOTS,)) in groups[1:-1] and all(len(group.args) == 1 for group in groups):
        groups = [Expr("list", tuple(item for group in groups if (item := group.args[0]).args or item == DOTS))]
    found: list[Expr] = []
    for group in groups:
        if group.op in ("list", "tuple") and DOTS in group.args[1:-1]:
            found += [Expr("list", group.args)] if group.args[0].op == "name" and group.args[0].args else []
        else:
            found += group.args if group.op in ("list", "tuple") else [group]
    return [item for item in found if item.op in ("name", "abs", "list")]
