"""A spec as the reader of a program's output. A judge takes that token by token, wherever its lines end."""

import re
from collections.abc import Iterator

from .cursor import Cursor
from .reading import INTEGER, Reading
from .rules import Rejected, TextRule, brief, parse_integer


class _TokenCursor(Cursor):
    """Its text is the present token."""

    def __init__(self, tokens: list[str]) -> None:
        super().__init__("", " ", strict=True)
        self.tokens, self.taken = tokens, 0

    def newline(self) -> None:
        pass

    def begin(self, what: str) -> None:
        self.check_used_up()
        self._what = what
        if self.taken == len(self.tokens):
            raise Rejected(f"expected {what}, found the end of the output")
        self.text, self.at = self.tokens[self.taken], 0
        self.end, self.taken = len(self.text), self.taken + 1

    def check_used_up(self) -> None:
        if self.at < self.end:
            raise self.missing(self._what)

    def missing(self, what: str) -> Rejected:
        return Rejected(f"expected {what}, found {brief(self.text)}")


class AnswerReading(Reading):
    _cursor: _TokenCursor

    def __init__(self, tokens: list[str]) -> None:
        super().__init__("", json=False, strict=True, records=False)
        self._cursor = _TokenCursor(tokens)
        self.starts: list[int] = []
        """Where each test case's answer begins."""

    def has_solution(self, affirmation: str, denial: str) -> bool:
        """Begins a test case's answer, and takes the word that it opens with."""
        cursor, words = self._cursor, denial.split()
        cursor.check_used_up()
        self.draft.clear()
        self.starts.append(start := cursor.taken)
        if words and [token.lower() for token in cursor.tokens[start : start + len(words)]] == words:
            cursor.taken += len(words)
            return False
        if affirmation:
            cursor.token(f"{affirmation!r} or {denial!r}", re.compile(affirmation, re.IGNORECASE))
        return True

    def finish(self) -> None:
        cursor = self._cursor
        cursor.check_used_up()
        if cursor.taken < len(cursor.tokens):
            raise Rejected(f"expected the end of the output, found {brief(cursor.tokens[cursor.taken])}")

    def _numbers(self, name: str, count: int, sep: str) -> Iterator[list[int]]:
        cursor = self._cursor
        cursor.check_used_up()
        tokens = cursor.tokens[cursor.taken : cursor.taken + count]
        cursor.taken += len(tokens)
        if not all(map(INTEGER.fullmatch, tokens)):
            stray = next(token for token in tokens if not INTEGER.fullmatch(token))
            raise Rejected(f"expected {count} values of {name}, and found {brief(stray)} among them")
        if len(tokens) < count:
            raise Rejected(f"expected {count} values of {name}, and found the end of the output after {len(tokens)}")
        yield list(map(parse_integer, tokens))

    def _string(self, name: str, rule: TextRule, total: int | None) -> str:
        if rule.hi == 0:
            return ""
        self._cursor.begin(name)
        self._cursor.at = self._cursor.end
        rule.check(name, self._cursor.text)
        return self._cursor.text
