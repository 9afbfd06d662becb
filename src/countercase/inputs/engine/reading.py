"""A spec as a validator: its methods parse the input, and record a draft of it."""

import json
import re
import string
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from .api import Api, Item, Rest, hashable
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
_INTEGER = re.compile(_NUMBER)
_DIGITS = re.compile(r"[0-9]+")
_REAL = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")
_WORD = re.compile(r"\S*")


@lru_cache(maxsize=64)
def _run_of(alphabet: str) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(alphabet)}]*")


def _letters_like(text: str) -> str:
    kin = [kind for kind in (string.digits, string.ascii_lowercase, string.ascii_uppercase) if set(kind) & set(text)]
    return "".join(sorted(set(text).union(*kin)))


class Reading(Api):
    def __init__(self, text: str, json: bool, strict: bool) -> None:
        """Unless `strict`, line ends and runs of spaces are taken as people save them."""
        super().__init__(json)
        self._lines = text.removesuffix("\n").split("\n")
        if not strict:
            self._lines = [line.rstrip() for line in text.removeprefix("\ufeff").rstrip().split("\n")]
        separator = " *, *" if json else " " if strict else "[ \t]+"
        self._separator = re.compile(separator)
        self._integers = re.compile(f"{_NUMBER}(?:{separator}{_NUMBER})*+")
        self._strict = strict
        self._row = self._column = 0
        self._line = self._lines[0]
        self._started = self._spaced = False
        self._blamed_row = 0
        self.draft: Draft = []

    @property
    def place(self) -> str:
        return f"line {self._blamed_row + 1}"

    def finish(self) -> None:
        self.newline()
        self._blamed_row = self._row
        if self._row < len(self._lines):
            raise Rejected("the input goes on after its end")
        if self._strict and self._row > len(self._lines):
            raise Rejected("an empty last line is missing")

    def newline(self) -> None:
        if not self._started:
            return
        if self._column < len(self._line):
            raise Rejected(f"expected the end of the line, found {brief(self._line[self._column :])}")
        self._row += 1
        self._line = self._lines[self._row] if self._row < len(self._lines) else ""
        self._column = 0
        self._started = self._spaced = False

    def glue(self) -> None:
        self._spaced = False

    def guess(self, narrow: Item, wide: Item) -> Item:
        return wide

    def literal(self, text: object) -> None:
        if text == "":
            self._started = True
        else:
            self._token(repr(text), re.compile(re.escape(str(text))))

    def more(self, name: str, lo: int, hi: int) -> int:
        self.newline()
        return self._recorded_size(name, max(0, len(self._lines) - self._row), lo, hi)

    def array(self, name: str, lo: int, hi: int, items: Callable[[int], Item]) -> Item:
        self._begin(name)
        value, end = self._json_value(name, list)
        self._column = self._line.index("[", self._column) + 1
        self._skip_spaces()
        self.glue()
        result = items(self._recorded_size(f"the length of {name}", len(value), lo, hi, name))
        self._skip_spaces()
        self.require(self._column == end - 1, f"{name} ends here")
        self._column, self._spaced = end, True
        return result

    def pattern(self, name: str, regex: str, lo: int = 1, hi: int = 100) -> str:
        self._begin(name)
        if self._json:
            text, self._column = self._json_value(name, str)
        else:
            rest = self._line[self._column :]
            # A regex's first match need not be its longest, so whole tokens are tried first.
            options = rest, rest.split(" ")[0]
            found = re.match(regex, rest)
            text = next((option for option in options if re.fullmatch(regex, option)), found[0] if found else rest)
            self._column += len(text)
        if not re.fullmatch(regex, text):
            raise Rejected(f"{name} is {brief(text)}, which does not match {regex}")
        check_integer(f"the length of {name}", len(text), lo, hi)
        self.draft.append(Slot("string", name, text, alphabet=_letters_like(text)))
        return str(text)

    def parents(self, name: str, n: int, *, first: int = 1, ordered: bool = True, sep: str = " ") -> list[int]:
        values = self._numbers(name, n - 1, sep)
        for child, parent in enumerate(values, first + 1):
            check_integer(f"the parent of {child}", parent, first, child - 1 if ordered else first + n - 1)
        from_zero = [parent - first for parent in values]
        GraphRule(n, n - 1, acyclic=True).check(name, list(enumerate(from_zero, 1)))
        self.draft.append(Slot("parents", name, from_zero, 0, n - 1))
        return values

    def _skip_spaces(self) -> None:
        while self._line[self._column : self._column + 1] in (" ", "\t"):
            self._column += 1

    def _begin(self, what: str) -> None:
        """Step over the separator before a token."""
        self._blamed_row = self._row
        if self._spaced:
            gap = self._separator.match(self._line, self._column)
            if not gap:
                raise self._missing(what)
            self._column = gap.end()
        elif not self._started and not self._strict:
            self._skip_spaces()
        self._started = self._spaced = True

    def _missing(self, what: str) -> Rejected:
        rest = self._line[self._column :]
        ended = "the end of the input" if self._row >= len(self._lines) else "the end of the line"
        return Rejected(f"expected {what}, found {brief(rest) if rest else ended}")

    def _token(self, what: str, shape: re.Pattern[str]) -> re.Match[str]:
        self._begin(what)
        found = shape.match(self._line, self._column)
        if not found:
            raise self._missing(what)
        self._column = found.end()
        return found

    def _json_value(self, name: str, kind: type) -> tuple[Any, int]:
        try:
            value, end = json.JSONDecoder().raw_decode(self._line, self._column)
        except (ValueError, RecursionError):
            raise self._missing(name) from None
        if not isinstance(value, kind):
            raise self._missing(name)
        return value, end

    def _recorded_size(self, what: str, value: int, lo: int, hi: int, name: str | None = None) -> int:
        check_integer(what, value, lo, hi)
        self.draft.append(Slot("size", name or what, value, lo, hi))
        return value

    def _integer(self, name: str, lo: int, hi: int, step: int, where: Predicate | None, digits: int | None) -> int:
        token = self._token(name, _DIGITS if digits else _INTEGER)[0]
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
        found = self._token(name, _REAL)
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
        self._begin(name)
        spelled = [json.dumps(option) if self._json else str(option) for option in options]
        matching = [index for index, word in enumerate(spelled) if self._line.startswith(word, self._column)]
        if not matching:
            raise self._missing(f"{name} (one of {', '.join(spelled[:12])})")
        index = max(matching, key=lambda index: len(spelled[index]))
        self._column += len(spelled[index])
        self.draft.append(Slot("option", name, index, 0, len(options) - 1))
        return index

    def _numbers(self, name: str, count: int, sep: str) -> list[int]:
        if sep == "\n":
            self.newline()
            values = []
            for _ in range(count):
                values.append(parse_integer(self._token(name, _INTEGER)[0]))
                self.newline()
            return values
        if count <= 0:
            self._started = True
            return []
        found = self._token(name, self._integers)
        tokens = found[0].replace(",", " ").split(None, count)
        if len(tokens) < count:
            raise self._missing(f"{count} values of {name}, and after {len(tokens)}")
        if len(tokens) > count:
            self._column = found.start() + len(found[0][: -len(tokens.pop())].rstrip(", \t"))
        return list(map(parse_integer, tokens))

    def _array(self, name: str, rule: ArrayRule, sep: str) -> list[int]:
        values = self._numbers(name, rule.count, sep)
        rule.check(name, values)
        self.draft.append(Slot("array", name, values, rule.lo, rule.hi))
        return values.copy()

    def _string(self, name: str, rule: TextRule, total: int | None) -> str:
        if self._json:
            self._begin(name)
            text, self._column = self._json_value(name, str)
        elif rule.lo == 0 and self._column == len(self._line):
            text, self._started = "", True
        else:
            text = self._token(name, _run_of(rule.alphabet))[0]
            if len(text) < rule.lo and (stray := _WORD.match(self._line, self._column)):
                text += stray[0]
        rule.check(name, text)
        self.draft.append(Slot("string", name, text, alphabet=rule.alphabet))
        return str(text)

    def _grid(self, name: str, height: int, width: int, rule: TextRule, sep: str) -> list[str]:
        self.newline()
        lines = []
        for _ in range(height):
            self._blamed_row, self._started = self._row, True
            cells = self._line.split(sep) if sep else self._line
            line = "".join(cells)
            if len(line) != width or (sep and len(cells) != width):
                raise self._missing(f"{width} cells of {name}")
            lines.append(line)
            self._column = len(self._line)
            self.newline()
        rule.check(name, "".join(lines))
        self.draft.append(Slot("grid", name, lines, alphabet=rule.alphabet))
        return lines.copy()

    def _graph(self, name: str, rule: GraphRule, first: int, rest: Rest | None) -> list[tuple[Any, ...]]:
        edges: list[Edge] = []
        what, last = f"a vertex of {name}", first + rule.n - 1

        def ends(_index: int) -> Edge:
            u, v = (parse_integer(self._token(what, _INTEGER)[0]) for _ in range(2))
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
            self._started = True
        for index in range(count):
            self.draft = []
            block.value.append(self.draft)
            results.append(row(index))
            if sep == "\n":
                self.newline()
            if self._row > len(self._lines) + 1:
                raise self._missing(f"{count} rows")
        self.draft = outer
        if distinct or order:
            check_sequence("the list of rows", [hashable(result) for result in results], distinct, order)
        return results
