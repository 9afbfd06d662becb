"""A small phrase grammar, matched against the pieces of a sentence.

A pattern is words with `a|b` for alternatives, `( )` to group, `[ ]` for what is optional, `{ }` for what may repeat
(or be absent), `stem*` for any ending, `$name` for another pattern and `@name` for a slot whose value is captured. A
bracket that is meant as itself is written `LEFT` or `RIGHT`.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from countercase.inputs.reader.sentences.sentence import Sentence

type Slot = Callable[[Sentence, int], Iterator[tuple[int, Any]]]
"""Each way to fill the slot at a position: where it ends, and its value."""
_Ways = Iterator[tuple[int, tuple[Any, ...]]]
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_MOST_REPEATS = 12


class _Node(NamedTuple):
    kind: str
    text: str = ""
    options: tuple[tuple[_Node, ...], ...] = ()


class Match[Meaning](NamedTuple):
    meaning: Meaning
    end: int
    values: tuple[Any, ...]


class Grammar[Meaning]:
    def __init__(self, rules: Mapping[str, Meaning], parts: Mapping[str, str], slots: Mapping[str, Slot]) -> None:
        self._sources, self._slots = parts, slots
        self._parts: dict[str, _Node] = {}
        self._rules = [(self._compile(pattern), meaning) for pattern, meaning in rules.items()]
        self._openers = [_openers(node)[0] for node, _ in self._rules]

    def matches(self, sentence: Sentence, position: int) -> list[Match[Meaning]]:
        """The longest match of each rule at the position, longest first; of two as long, the earlier rule."""
        word, found = sentence.word(position), []
        for (node, meaning), openers in zip(self._rules, self._openers, strict=True):
            if word in openers or word[:3] + "*" in openers or "@" in openers:
                end, values = max(self._match(node, sentence, position), key=lambda way: way[0], default=(0, ()))
                found += [Match(meaning, end, values)] if end > position else []
        return sorted(found, key=lambda match: -match.end)

    def longest(self, sentence: Sentence, position: int) -> Match[Meaning] | None:
        return next(iter(self.matches(sentence, position)), None)

    def _compile(self, pattern: str) -> _Node:
        return self._group(iter(re.findall(r"[()\[\]{}|]|[^\s()\[\]{}|]+", pattern)), "(")

    def _group(self, words: Iterator[str], opener: str) -> _Node:
        options: list[list[_Node]] = [[]]
        for word in words:
            if word == _CLOSERS[opener]:
                break
            if word == "|":
                options.append([])
            else:
                options[-1].append(self._group(words, word) if word in _CLOSERS else self._leaf(word))
        return _Node(opener, "", tuple(map(tuple, options)))

    def _leaf(self, word: str) -> _Node:
        if word[0] == "$":
            if word not in self._parts:
                self._parts[word] = self._compile(self._sources[word[1:]])
            return self._parts[word]
        if word[0] == "@":
            return _Node("slot", word[1:])
        return (
            _Node("stem", word[:-1]) if word[-1] == "*" else _Node("word", {"LEFT": "(", "RIGHT": ")"}.get(word, word))
        )

    def _match(self, node: _Node, sentence: Sentence, position: int, repeats: int = 0) -> _Ways:
        word = sentence.word(position)
        if node.kind == "slot":
            if word:
                yield from ((end, (value,)) for end, value in self._slots[node.text](sentence, position))
            return
        if node.kind in ("word", "stem"):
            if word == node.text or (node.kind == "stem" and word.startswith(node.text)):
                yield position + 1, ()
            return
        for option in node.options:
            if option[0].kind == "word" and option[0].text != word:
                continue
            for end, values in self._sequence(option, sentence, position):
                if node.kind == "{" and end > position and repeats < _MOST_REPEATS:
                    yield from ((last, values + more) for last, more in self._match(node, sentence, end, repeats + 1))
                else:
                    yield end, values
        if node.kind != "(":
            yield position, ()

    def _sequence(self, nodes: tuple[_Node, ...], sentence: Sentence, position: int) -> _Ways:
        if len(nodes) == 1:
            yield from self._match(nodes[0], sentence, position)
            return
        for end, values in self._match(nodes[0], sentence, position):
            yield from ((last, values + more) for last, more in self._sequence(nodes[1:], sentence, end))


def any_word(sentence: Sentence, position: int) -> Iterator[tuple[int, None]]:
    if sentence.word(position).isalpha():
        yield position + 1, None


def _openers(node: _Node) -> tuple[set[str], bool]:
    """What a match can start with (`@` for anything), and whether it can be empty."""
    if not node.options:
        return {{"slot": "@", "stem": node.text[:3] + "*"}.get(node.kind, node.text)}, False
    found: set[str] = set()
    may_be_empty = node.kind != "("
    for option in node.options:
        for part in option:
            openers, is_optional = _openers(part)
            found |= openers
            if not is_optional:
                break
        else:
            may_be_empty = True
    return found, may_be_empty
