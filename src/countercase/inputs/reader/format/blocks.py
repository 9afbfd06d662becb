"""Reads a format that is drawn, as AtCoder's are.

    N
    A_1 B_1
    ⋮
    A_N B_N

Dots are folded into a loop by comparing what comes before them with what comes after: the subscript that differs is
the loop's index.
"""

import re
from collections.abc import Sequence
from copy import replace
from itertools import groupby
from typing import NamedTuple

from countercase.inputs.reader.format.choices import Choices
from countercase.inputs.reader.format.layout import Branch, Field, Loop, Node, Switch, Unreadable, as_row_of_characters
from countercase.inputs.reader.format.queries import Form
from countercase.inputs.reader.sentences.drawn import DrawnItem, Line
from countercase.inputs.reader.sentences.expression import Expr, minus, name, number, plus

_PLACEHOLDER = re.compile(r"query|queries|case|test|testcase|operation|event|op|dataset", re.IGNORECASE)


def read_blocks(blocks: Sequence[list[Line]], forms: Sequence[Form], choices: Choices) -> list[Node]:
    """The first block is the input. Later ones, or else `forms`, say what its `query_i` or `case_i` stands for."""
    builder = _Builder(list(blocks[1:]), forms, choices)
    body = builder.block(blocks[0])
    if builder.later and len(body) == 1 and isinstance(body[0], Field):
        # Only the count is drawn, and "then T test cases follow".
        body.append(Loop(body[0].label, builder.placeholder()))
    return body


class _Builder:
    def __init__(self, later: list[list[Line]], forms: Sequence[Form], choices: Choices) -> None:
        self.later, self.forms, self.choices = later, forms, choices
        self.spans = 0

    def block(self, lines: list[Line]) -> list[Node]:
        if any(number(11) in item.label.args for line in lines for item in line[:3]):
            lines = [[replace(item, label=_with_two_subscripts(item.label)) for item in line] for line in lines]
        items: Line = []
        for line in lines:
            if all(item.kind == "dots" for item in line):
                items += [] if items and items[-1].kind == "dots" else line[:1]
            else:
                *most, last = self.fold(self.join_glued(line), across_lines=False)
                items += [*most, replace(last, ends_line=True)]
        return self.nodes(self.fold(items, across_lines=True))

    def join_glued(self, line: Line) -> Line:
        """`c_1c_2c_3` is a row of characters, although it has no dots."""
        if len(line) > 1 and all(item.kind == "name" and item.label.args for item in line):
            one_letter = len({item.label.text for item in line}) == 1
            if one_letter and self.choices.whether("rows of characters", line[1].glued):
                return [line[0], DrawnItem("dots"), replace(line[-1], glued=True)]
        return line

    def fold(self, items: Line, across_lines: bool) -> Line:
        items = list(items)
        while (at := _innermost_dots(items)) is not None:
            period = _period(items, at, across_lines)
            start, end = at - period, at + 1 + period
            axis = _axis(items[start:at], items[at + 1 : end])
            while start >= period and _precedes(items[start - period : start], items[start : start + period], axis):
                start -= period
            while _precedes(items[end - period : end], items[end : end + period], axis):
                end += period
            head, tail = items[start : start + period], items[end - period : end]
            self.spans += 1
            index = _Index(name(f"#{self.spans}"), _subscript(head, axis), _subscript(tail, axis))
            body = tuple(index.generalise(one, other, axis) for one, other in zip(head, tail, strict=True))
            glued = any(item.glued for item in items[start + 1 : end])
            items[start:end] = [
                DrawnItem("span", index.symbol, body, index.first, index.last, tail[-1].ends_line, across_lines, glued)
            ]
        return items

    def nodes(self, items: Sequence[DrawnItem]) -> list[Node]:
        return [node for item in items for node in self.node(item)]

    def node(self, item: DrawnItem) -> list[Node]:
        if item.kind == "word":
            return [Switch(Field(name("word")), [Branch(item.label.text, [])], item.ends_line)]
        if item.kind == "name":
            stands_for_more = bool(_PLACEHOLDER.fullmatch(item.label.text) or (item.label.text in "Qq" and self.later))
            could = bool(self.later or self.forms) and item.ends_line and bool(item.label.args)
            if could and self.choices.whether(("placeholder", item.label.text), stands_for_more):
                return self.placeholder()
            return [Field(item.label, ends_line=item.ends_line)]
        count = plus(minus(item.last, item.first), 1)
        loop = Loop(count, self.nodes(item.body), item.first, item.label.text, item.across_lines, item.ends_line)
        is_row = not item.across_lines and len(loop.body) == len(loop.fields) == 1
        if is_row and self.choices.whether(("glued", item.names[0].text), item.glued):
            return [as_row_of_characters(loop)]
        return [loop]

    def placeholder(self) -> list[Node]:
        if not self.later:
            return [Switch(Field(name("kind")), [form.branch() for form in self.forms])]
        lines = [line for block in self.later for line in block]
        if lines[0][0].kind != "word" and self.choices.whether("one format", True):
            return self.block(self.later.pop(0))
        self.later = []
        branches = [Branch(_tag(line[0]), self.block([line[1:]]) if line[1:] else []) for line in lines]
        return [Switch(Field(name("kind")), branches)]


def _tag(item: DrawnItem) -> str:
    if item.kind == "dots" or item.label.args:
        raise Unreadable
    return item.label.text


class _Index(NamedTuple):
    symbol: Expr
    first: Expr
    last: Expr

    def generalise(self, head: DrawnItem, tail: DrawnItem, axis: int) -> DrawnItem:
        """What the first and last rounds are both cases of."""
        if head.kind == tail.kind != "span":
            subscripts = head.label.args
            at = axis if axis < len(subscripts) and subscripts[axis] == self.first else 0
            return replace(head, label=replace(head.label, args=(*subscripts[:at], self.symbol, *subscripts[at + 1 :])))
        # A triangle's shortest row has one element and no dots.
        head, tail = _as_span(head, tail), _as_span(tail, head)
        if len(head.body) != len(tail.body):
            raise Unreadable
        body = tuple(self.generalise(one, other, axis) for one, other in zip(head.body, tail.body, strict=True))
        return replace(head, body=body, first=self.limit(head.first, tail.first), last=self.limit(head.last, tail.last))

    def limit(self, head: Expr, tail: Expr) -> Expr:
        if head == tail:
            return head
        if minus(head, self.first) == minus(tail, self.last):
            return plus(self.symbol, minus(head, self.first))
        if plus(head, self.first) == plus(tail, self.last):
            return minus(plus(head, self.first), self.symbol)
        if head.op != tail.op or len(head.args) != len(tail.args) or not head.args:
            raise Unreadable
        return replace(head, args=tuple(map(self.limit, head.args, tail.args, strict=False)))


def _as_span(item: DrawnItem, model: DrawnItem) -> DrawnItem:
    if item.kind == "span":
        return item
    if not item.label.args:
        raise Unreadable
    *outer, only = item.label.args
    cell = replace(item, label=replace(item.label, args=(*outer, model.label)))
    return replace(model, body=(cell,), first=only, last=only)


def _innermost_dots(items: Line) -> int | None:
    """Dots between two spans of different depths have to wait until the shallower has been folded."""
    places = [at for at, item in enumerate(items) if item.kind == "dots"]
    level = [at for at in places if 0 < at < len(items) - 1 and items[at - 1].depth == items[at + 1].depth]
    return next(iter(level or places), None)


def _period(items: Line, dots: int, across_lines: bool) -> int:
    """How many items each round has."""
    for period in range(1, dots + 1):
        tail = items[dots + 1 : dots + 1 + period]
        if _shape(items[dots - period : dots]) == _shape(tail) and (tail[-1].ends_line or not across_lines):
            return period
    raise Unreadable


def _with_two_subscripts(label: Expr) -> Expr:
    """`a_{11}`, `a_{1W}`, `a_{H1}` and `a_{HW}`, written without commas."""
    if len(label.args) != 1:
        return label
    [both] = label.args
    if both.op == "number" and both.value > 10:
        return replace(label, args=tuple(map(number, divmod(both.value, 10))))
    if both.op == "×":
        return replace(label, args=both.args)
    if both.op == "name" and len(both.text) == 2:
        return replace(label, args=(name(both.text[0]), name(both.text[1], *both.args)))
    if both.op == "name" and len(both.text) + len(both.args) == 2:
        return replace(label, args=(*map(name, both.text), *both.args))
    return label


def _shape(items: Sequence[DrawnItem]) -> list[list[str]]:
    return [[text for text, _ in groupby(label.text for label in item.names)] for item in items]


def _subscript(items: Sequence[DrawnItem], axis: int) -> Expr:
    names = [label for item in items for label in item.names]
    return names[0].args[axis] if names and axis < len(names[0].args) else number(-2)


def _axis(head: Sequence[DrawnItem], tail: Sequence[DrawnItem]) -> int:
    for axis in range(4):
        if _subscript(head, axis) != _subscript(tail, axis):
            return axis
    raise Unreadable


def _precedes(earlier: Sequence[DrawnItem], later: Sequence[DrawnItem], axis: int) -> bool:
    same_outer = all(_subscript(earlier, outer) == _subscript(later, outer) for outer in range(axis))
    is_next = plus(_subscript(earlier, axis), 1) == _subscript(later, axis)
    return _shape(earlier) == _shape(later) and same_outer and is_next
