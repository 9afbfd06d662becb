"""A place in an input's text. It moves by offsets, so that a long line is never copied."""

import re

from .rules import Rejected, brief

_SPACES = re.compile("[ \t]*")


class Cursor:
    def __init__(self, text: str, separator: str, strict: bool) -> None:
        """Unless `strict`, line ends and runs of spaces are taken as people save them."""
        self.text, self._separator, self._strict = text, re.compile(separator), strict
        start = int(not strict and text.startswith("\ufeff"))
        self._text_end = len(text) - text.endswith("\n") if strict else self._stripped(start, len(text))
        self._lines = text.count("\n", 0, self._text_end) + 1
        self.row = self.blamed_row = 0
        self.started = self.spaced = False
        self._enter(start)

    @property
    def lines_left(self) -> int:
        """With the present one. Negative once the spec has read past the end."""
        return self._lines - self.row

    @property
    def rest(self) -> str:
        return self.text[self.at : self.end]

    def _enter(self, start: int) -> None:
        self.at = min(start, self._text_end)
        found = self.text.find("\n", self.at, self._text_end)
        self._break = found if found >= 0 else self._text_end
        self.end = self._break if self._strict else self._stripped(self.at, self._break)

    def _stripped(self, start: int, end: int) -> int:
        while end > start and self.text[end - 1].isspace():
            end -= 1
        return end

    def newline(self) -> None:
        if not self.started:
            return
        if self.at < self.end:
            raise Rejected(f"expected the end of the line, found {brief(self.rest)}")
        self.row += 1
        self._enter(self._break + 1)
        self.started = self.spaced = False

    def skip_spaces(self) -> None:
        self.at = self.match(_SPACES).end()  # type: ignore[union-attr]

    def match(self, shape: re.Pattern[str], end: int | None = None) -> re.Match[str] | None:
        return shape.match(self.text, self.at, self.end if end is None else end)

    def begin(self, what: str) -> None:
        """Step over the separator before a token."""
        self.blamed_row = self.row
        if self.spaced:
            if not (gap := self.match(self._separator)):
                raise self.missing(what)
            self.at = gap.end()
        elif not self.started and not self._strict:
            self.skip_spaces()
        self.started = self.spaced = True

    def token(self, what: str, shape: re.Pattern[str]) -> re.Match[str]:
        self.begin(what)
        if not (found := self.match(shape)):
            raise self.missing(what)
        self.at = found.end()
        return found

    def missing(self, what: str) -> Rejected:
        ended = "the end of the input" if self.lines_left <= 0 else "the end of the line"
        return Rejected(f"expected {what}, found {brief(self.rest) if self.at < self.end else ended}")
