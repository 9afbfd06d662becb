"""Walks a layout over the samples: the test of a reading, and where line breaks and kinds of values come from."""

import re
from collections.abc import Sequence
from itertools import accumulate

from countercase.inputs.reader.format.layout import Field, Layout, Loop, Node, Switch, Unreadable
from countercase.inputs.reader.sentences.expression import Expr, number

_INTEGER = re.compile(r"0|-?[1-9]\d*")
_REAL = re.compile(r"-?\d+(\.\d+)?")
_Gap = tuple[Node, str]
"""A node, and which of its attributes says whether a line ends there."""
type Known = dict[tuple[str, str], int]
"""The latest value and length of each field, and the index of each loop."""


def fit(layout: Layout, samples: Sequence[str]) -> None:
    """Raises `Unreadable` unless the layout takes every token, and each gap is always a space or always a break."""
    breaks: dict[_Gap, bool] = {}
    for sample in samples:
        _Walk(sample, breaks).whole(layout.body)
    for (node, attribute), is_break in breaks.items():
        setattr(node, attribute, is_break)
    _settle_kinds(layout, layout.fields)


def values_in_rounds(layout: Layout, sample: str, last: Loop | None) -> list[Known]:
    """What is known after each round of the layout's last loop, or with None at the end of the sample."""
    walk = _Walk(sample, None)
    walk.body(layout.body[: -1 if last else None])
    if not last or not last.count:
        return [walk.values]
    rounds = []
    for index in range(walk.evaluate(last.count)):
        walk.values["index", last.ident] = index
        walk.body(last.body)
        rounds.append(dict(walk.values))
    return rounds


def fit_answers(layout: Layout, answers: Sequence[tuple[list[Known], str]], affirmation: str, denial: str) -> None:
    """As `fit` for an output, in which line breaks mean nothing. Each answer comes with its `values_in_rounds`."""
    unseen = [found for found in layout.fields if not found.seen]
    is_shown = False
    for rounds, answer in answers:
        walk = _Walk(answer, None)
        for known in rounds:
            if denial and walk.skips(denial):
                continue
            if not walk.skips(affirmation):
                raise Unreadable
            walk.values, is_shown = dict(known), True
            walk.body(layout.body)
        walk.whole([])
    if not is_shown:
        raise Unreadable
    _settle_kinds(layout, unseen)


def _settle_kinds(layout: Layout, fields: Sequence[Field]) -> None:
    for found in fields:
        found.is_called_number = found.kind in ("int", "real")
        is_padded = found.kind == "int" and all(re.fullmatch("[0-9]{2}", token) for token in found.seen)
        found.padding = 2 if is_padded and any(token[0] == "0" for token in found.seen) else 0
        found.kind = "int" if found.padding else _kind(found)
    if any(found.kind != "int" for found in layout.counters):
        raise Unreadable


def _kind(found: Field) -> str:
    if found.kind == "text":
        return "text"
    if all(map(_INTEGER.fullmatch, found.seen)):
        return found.kind or "int"
    if all(map(_REAL.fullmatch, found.seen)) and any("." in token for token in found.seen):
        return "real"
    if found.kind and not all(map(str.isdigit, found.seen)):
        raise Unreadable
    return "text"


class _Walk:
    def __init__(self, sample: str, breaks: dict[_Gap, bool] | None) -> None:
        lines = [line.split() for line in sample.splitlines()]
        self.tokens = [(token, place == len(line)) for line in lines for place, token in enumerate(line, 1)]
        starts = accumulate(map(len, lines))
        self.after_empty_lines = {start for start, line in zip(starts, lines, strict=True) if start and not line}
        self.position = 0
        self.breaks = breaks
        self.values: Known = {}
        self.gap: _Gap | None = None

    def whole(self, body: list[Node]) -> None:
        self.body(body)
        if self.position != len(self.tokens):
            raise Unreadable

    def body(self, body: list[Node]) -> None:
        for node in body:
            start = self.position
            if isinstance(node, Field):
                self.field(node)
            elif isinstance(node, Loop):
                self.loop(node)
            else:
                self.switch(node)
            # After a loop of no rounds, the samples cannot show where the line would have ended.
            self.gap = (node, "ends_line") if self.position > start else None

    def take(self) -> tuple[str, bool]:
        if self.position == len(self.tokens):
            raise Unreadable
        if self.gap and self.breaks is not None:
            is_break = self.tokens[self.position - 1][1]
            if self.breaks.setdefault(self.gap, is_break) != is_break:
                raise Unreadable
        self.gap = None
        self.position += 1
        return self.tokens[self.position - 1]

    def skips(self, phrase: str) -> bool:
        words = phrase.split()
        is_next = [token.lower() for token, _ in self.tokens[self.position : self.position + len(words)]] == words
        self.position += len(words) * is_next
        return is_next

    def field(self, found: Field) -> str:
        is_set_apart = self.position in self.after_empty_lines and self.breaks is not None
        found.follows_empty_line = is_set_apart and (found.follows_empty_line or not found.seen)
        token, ends_line = self.take()
        while found.whole_line and not ends_line:
            more, ends_line = self.take()
            token += " " + more
        if found.length and len(token) != self.evaluate(found.length):
            raise Unreadable
        self.values.pop(("value", found.ident), None)
        value = int(token) if len(token) < 19 and _INTEGER.fullmatch(token) else None
        self.observe(found, token, value)
        self.values["length", found.ident] = len(token)
        if value is not None:
            self.values["value", found.ident] = value
        return token

    def observe(self, found: Field, token: str, value: int | None) -> None:
        earlier = {ident: known for (kind, ident), known in self.values.items() if kind == "value"}
        above = {ident for ident, known in earlier.items() if known >= (len(token) if value is None else value)}
        as_long = {ident for ident, known in earlier.items() if known == len(token)}
        found.never_above = above & found.never_above if found.seen else above
        found.always_as_long = as_long & found.always_as_long if found.seen else as_long
        found.seen.append(token)

    def loop(self, loop: Loop) -> None:
        count = self.evaluate(loop.count) if loop.count else len(self.tokens)
        if count > len(self.tokens):
            raise Unreadable
        done = 0
        while done < count and (loop.count or self.position < len(self.tokens)):
            self.values["index", loop.ident] = done
            start = self.position
            self.body(loop.body)
            if self.position == start:
                raise Unreadable
            self.gap = (loop, "across_lines")
            done += 1
        loop.rounds.append(done)

    def switch(self, switch: Switch) -> None:
        tag = self.field(switch.tag)
        branch = next((branch for branch in switch.branches if branch.tag == tag), None)
        if branch is None:
            raise Unreadable
        self.gap = (switch.tag, "ends_line")
        self.body(branch.body)

    def evaluate(self, count: Expr) -> int:
        def known(part: Expr) -> Expr | None:
            value = self.values.get((part.op, part.text))
            return None if value is None else number(value)

        result = count.replace(known)
        if result.op != "number" or result.value.denominator != 1 or result.value < 0:
            raise Unreadable
        return int(result.value)
