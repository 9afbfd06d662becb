"""A spec as a validator: its methods parse the input, and record a draft of it."""

import json
import re
import string
from array import array
from collections import UserList
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any, cast

from .api import Api, Item, Rest, hashable
from .bag import Bag
from .cursor import Cursor
from .draft import Draft, Slot
from .rules import (
    ArrayRule,
    Edge,
    GraphRule,
    Predicate,
    Rejected,
    TextRule,
    brief,
    check_integer,
    check_sequence,
    parse_integer,
)

_NUMBER = r"(?:0|-?[1-9][0-9]*+)(?![0-9])"
INTEGER = re.compile(_NUMBER)
_DIGITS = re.compile(r"[0-9]+")
_REAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")
_WORD = re.compile(r"\S*")
_LONG = 1 << 16


@lru_cache(maxsize=64)
def _run_of(alphabet: str) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(alphabet)}]*")


def _letters_like(text: str) -> str:
    kin = [kind for kind in (string.digits, string.ascii_lowercase, string.ascii_uppercase) if set(kind) & set(text)]
    return "".join(sorted(set(text).union(*kin)))


class _LongList(UserList[int]):
    """Keeps its numbers packed until the spec looks at them, which most never do."""

    @cached_property
    def data(self) -> list[int]:  # type: ignore[override]
        return list(self.packed)

    packed: Sequence[int]


def _packed_store(lo: int, hi: int) -> Any:
    codes = [code for code in "bhiq" if max(hi, -lo).bit_length() < 8 * array(code).itemsize]
    return array(codes[0]) if codes else []


class Reading(Api):
    def __init__(self, text: str, json: bool, strict: bool, *, records: bool = True) -> None:
        """Unless it `records` a draft, it holds little more than the text."""
        super().__init__(json)
        separator = " *, *" if json else " " if strict else "[ \t]+"
        self._cursor = Cursor(text, separator, strict)
        self._integers = re.compile(f"{_NUMBER}(?:{separator}{_NUMBER})*+")
        self._strict, self._records = strict, records
        self.draft: Draft = []

    @property
    def place(self) -> str:
        return f"line {self._cursor.blamed_row + 1}"

    def finish(self) -> None:
        cursor = self._cursor
        cursor.newline()
        cursor.blamed_row = cursor.row
        if cursor.lines_left > 0:
            raise Rejected("the input goes on after its end")
        if self._strict and cursor.lines_left < 0:
            raise Rejected("an empty last line is missing")

    def newline(self) -> None:
        self._cursor.newline()

    def glue(self) -> None:
        self._cursor.spaced = False

    def guess(self, narrow: Item, wide: Item) -> Item:
        return wide

    def literal(self, text: object) -> None:
        if text == "":
            self._cursor.started = True
        else:
            self._cursor.token(repr(text), re.compile(re.escape(str(text))))

    def more(self, name: str, lo: int, hi: int) -> int:
        self.newline()
        return self._recorded_size(name, max(0, self._cursor.lines_left), lo, hi)

    def array(self, name: str, lo: int, hi: int, items: Callable[[int], Item]) -> Item:
        self._cursor.begin(name)
        value, end = self._json_value(name, list)
        self._cursor.at = self._cursor.text.index("[", self._cursor.at) + 1
        self._cursor.skip_spaces()
        self.glue()
        result = items(self._recorded_size(f"the length of {name}", len(value), lo, hi, name))
        self._cursor.skip_spaces()
        self.require(self._cursor.at == end - 1, f"{name} ends here")
        self._cursor.at, self._cursor.spaced = end, True
        return result

    def pattern(self, name: str, regex: str, lo: int = 1, hi: int = 100) -> str:
        self._cursor.begin(name)
        if self._json:
            text, self._cursor.at = self._json_value(name, str)
        else:
            rest = self._cursor.rest
            # A regex's first match need not be its longest, so whole tokens are tried first.
            options = rest, rest.split(" ")[0]
            found = re.match(regex, rest)
            text = next((option for option in options if re.fullmatch(regex, option)), found[0] if found else rest)
            self._cursor.at += len(text)
        if not re.fullmatch(regex, text):
            raise Rejected(f"{name} is {brief(text)}, which does not match {regex}")
        check_integer(f"the length of {name}", len(text), lo, hi)
        self.draft.append(Slot("string", name, text, alphabet=_letters_like(text)))
        return str(text)

    def parents(self, name: str, n: int, *, first: int = 1, ordered: bool = True, sep: str = " ") -> list[int]:
        values = list(chain.from_iterable(self._numbers(name, n - 1, sep)))
        for child, parent in enumerate(values, first + 1):
            check_integer(f"the parent of {child}", parent, first, child - 1 if ordered else first + n - 1)
        from_zero = [parent - first for parent in values]
        GraphRule(n, n - 1, acyclic=True).check(name, list(enumerate(from_zero, 1)))
        self.draft.append(Slot("parents", name, from_zero, 0, n - 1))
        return values

    def _json_value(self, name: str, kind: type) -> tuple[Any, int]:
        cursor = self._cursor
        try:
            value, length = json.JSONDecoder().raw_decode(cursor.rest)
        except (ValueError, RecursionError):
            raise cursor.missing(name) from None
        if not isinstance(value, kind):
            raise cursor.missing(name)
        return value, cursor.at + length

    def _recorded_size(self, what: str, value: int, lo: int, hi: int, name: str | None = None) -> int:
        check_integer(what, value, lo, hi)
        self.draft.append(Slot("size", name or what, value, lo, hi))
        return value

    def _integer(self, name: str, lo: int, hi: int, step: int, where: Predicate | None, digits: int | None) -> int:
        token = self._cursor.token(name, _DIGITS if digits else INTEGER)[0]
        value = parse_integer(token)
        if digits and token != str(value).zfill(digits):
            raise Rejected(f"{name} is {brief(token)}, not written with {digits} digits")
        check_integer(name, value, lo, hi, step, where)
        self.draft.append(Slot("int", name, value, lo, hi))
        return value

    def _size(self, name: str, lo: int, hi: int, step: int, total: int | None) -> int:
        value = self._integer(name, lo, hi, step, None, None)
        self.draft[-1].kind = "size"
        return value

    def _scaled_real(self, name: str, lo: int, hi: int, decimals: int, exact: bool) -> int:
        found = self._cursor.token(name, _REAL)
        written = len(found[1] or "")
        if written > decimals or (exact and written < decimals) or len(found[0]) > 1000:
            raise Rejected(
                f"{name} is {brief(found[0])}, but has {'exactly' if exact else 'at most'} {decimals} decimals"
            )
        value = int(Fraction(found[0]) * 10**decimals)
        if not lo <= value <= hi:
            raise Rejected(f"{name} is {found[0]}, outside {lo / 10**decimals:g}..{hi / 10**decimals:g}")
        self.draft.append(Slot("int", name, value, lo, hi))
        return value

    def _option(self, name: str, options: Sequence[object]) -> int:
        self._cursor.begin(name)
        spelled = [json.dumps(option) if self._json else str(option) for option in options]
        matching = [
            index
            for index, word in enumerate(spelled)
            if self._cursor.text.startswith(word, self._cursor.at, self._cursor.end)
        ]
        if not matching:
            raise self._cursor.missing(f"{name} (one of {', '.join(spelled[:12])})")
        index = max(matching, key=lambda index: len(spelled[index]))
        self._cursor.at += len(spelled[index])
        self.draft.append(Slot("option", name, index, 0, len(options) - 1))
        return index

    def _member(self, names: tuple[str, ...], bag: Bag) -> tuple[Any, ...]:
        first, values = bag[0], list[Any]()
        for name, like in zip(names, first if isinstance(first, tuple) else (first,), strict=True):
            if isinstance(like, int):
                values.append(value := parse_integer(self._cursor.token(name, INTEGER)[0]))
                self.draft.append(Slot("int", name, value, value, value))
            else:
                values.append(word := self._cursor.token(name, _WORD)[0])
                self.draft.append(Slot("string", name, word, alphabet=_letters_like(word)))
        if (item := tuple(values) if isinstance(first, tuple) else values[0]) not in bag:
            raise Rejected(f"{', '.join(names)} is {brief(item)}, which is not in {bag.name}")
        return tuple(values)

    def _numbers(self, name: str, count: int, sep: str) -> Iterator[list[int]]:
        """In stretches, so that the tokens of a long line are never all held at once."""
        cursor, done = self._cursor, 0
        if sep == "\n":
            cursor.newline()
        elif count <= 0:
            cursor.started = True
        while done < count:
            if sep == "\n":
                values = [self._alone(name) for _ in range(min(count - done, _LONG))]
            else:
                values = self._stretch(f"{count} values of {name}, and after {done}" if done else name, count - done)
            done += len(values)
            yield values

    def _alone(self, name: str) -> int:
        value = parse_integer(self._cursor.token(name, INTEGER)[0])
        self._cursor.newline()
        return value

    def _stretch(self, what: str, most: int) -> list[int]:
        cursor = self._cursor
        cursor.begin(what)
        gap = cursor.text.find("," if self._json else " ", cursor.at + _LONG, cursor.end)
        if not (found := cursor.match(self._integers, gap if gap >= 0 else None)):
            raise cursor.missing(what)
        tokens, cursor.at = found[0].replace(",", " ").split(None, most), found.end()
        if len(tokens) > most:
            cursor.at = found.start() + len(found[0][: -len(tokens.pop())].rstrip(", \t"))
        return list(map(parse_integer, tokens))

    def _array(self, name: str, rule: ArrayRule, sep: str) -> list[int]:
        if rule.count > _LONG and not self._records:
            return self._long_array(name, rule, sep)
        values = list(chain.from_iterable(self._numbers(name, rule.count, sep)))
        rule.check(name, values)
        self.draft.append(Slot("array", name, values, rule.lo, rule.hi))
        return values.copy()

    def _long_array(self, name: str, rule: ArrayRule, sep: str) -> list[int]:
        packed = _packed_store(rule.lo, rule.hi)
        for values in self._numbers(name, rule.count, sep):
            ArrayRule(len(values), rule.lo, rule.hi).check(name, values)
            packed.extend(values)
        rule.check(name, packed)
        result = _LongList.__new__(_LongList)
        result.packed = packed
        return cast("list[int]", result)

    def _string(self, name: str, rule: TextRule, total: int | None) -> str:
        if self._json:
            self._cursor.begin(name)
            text, self._cursor.at = self._json_value(name, str)
        elif rule.lo == 0 and self._cursor.at == self._cursor.end:
            text, self._cursor.started = "", True
        else:
            text = self._cursor.token(name, _run_of(rule.alphabet))[0]
            if len(text) < rule.lo and (stray := self._cursor.match(_WORD)):
                text += stray[0]
        rule.check(name, text)
        self.draft.append(Slot("string", name, text, alphabet=rule.alphabet))
        return str(text)

    def _grid(self, name: str, height: int, width: int, rule: TextRule, sep: str) -> list[str]:
        self.newline()
        lines = []
        for _ in range(height):
            self._cursor.blamed_row, self._cursor.started = self._cursor.row, True
            cells = self._cursor.rest.split(sep) if sep else self._cursor.rest
            line = "".join(cells)
            if len(line) != width or (sep and len(cells) != width):
                raise self._cursor.missing(f"{width} cells of {name}")
            lines.append(line)
            self._cursor.at = self._cursor.end
            self.newline()
        rule.check(name, "".join(lines))
        self.draft.append(Slot("grid", name, lines, alphabet=rule.alphabet))
        return lines.copy()

    def _graph(self, name: str, rule: GraphRule, first: int, rest: Rest | None) -> list[tuple[Any, ...]]:
        edges: list[Edge] = []
        what, last = f"a vertex of {name}", first + rule.n - 1

        def ends(_index: int) -> Edge:
            u, v = (parse_integer(self._cursor.token(what, INTEGER)[0]) for _ in range(2))
            check_integer(what, u, first, last)
            check_integer(what, v, first, last)
            edges.append((u - first, v - first))
            return u, v

        self.draft.append(Slot("edges", name, edges, 0, rule.n - 1))
        result = self._edge_rows(rule.m, ends, rest)
        rule.check(name, edges)
        if not rest:
            self.draft.pop()
        return result

    def _rows(
        self, count: int, row: Callable[[int], Item], distinct: bool, order: str | None, sep: str, cases: bool
    ) -> list[Item]:
        outer, results = self.draft, []
        outer.append(block := Slot("cases" if cases else "rows", "", []))
        if sep == "\n":
            self.newline()
        else:
            self._cursor.started = True
        for index in range(count):
            self.draft = []
            if self._records:
                block.value.append(self.draft)
            results.append(row(index))
            self._journal.clear()
            if sep == "\n":
                self.newline()
            if self._cursor.lines_left < -1:
                raise self._cursor.missing(f"{count} rows")
        self.draft = outer
        if distinct or order:
            check_sequence("the list of rows", [hashable(result) for result in results], distinct, order)
        return results
