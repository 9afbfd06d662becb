"""What the sample answers show of an output, whatever the statement's wording."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from countercase.serial import as_text

_NUMBER = re.compile(r"[-+]?\d[\d.]*(?:e[-+]?\d+)?|true|false")
_WORD = re.compile(r"[^\W\d_]+")
_QUOTED = re.compile(r"[\"“«]([^\s\d\"”»]{2,})[\"”»]")
_VERDICT = re.compile(r"yes|no|(?:im)?possible")


@dataclass(frozen=True)
class AnswerShape:
    lines: tuple[tuple[tuple[str, ...], ...], ...]
    """For each answer, its lines of tokens in lower case. A line that only repeats the statement's words is empty."""
    fixed_words: frozenset[str]
    """The words of those lines, such as YES or a player's name."""
    opens_with_verdict: bool

    @classmethod
    def of(cls, answers: Sequence[bytes], wording: str) -> Self:
        """`wording` is the statement's description of the output, in lower case."""
        # One letter is more likely the name of a value than a word to print.
        known = {word for word in _WORD.findall(wording) if len(word) > 1}
        known |= set(_QUOTED.findall(wording))
        texts = [as_text(answer).lower().replace(",", " ") for answer in answers]
        lines = [[tuple(line.split()) for line in text.splitlines() if line.strip()] for text in texts]
        fixed = {
            line
            for answer in lines
            for line in answer
            if all(_VERDICT.fullmatch(token) or token.strip(".!:") in known for token in line)
            or _is_spelled_out(line, wording)
        }
        return cls(
            tuple(tuple(() if line in fixed else line for line in answer) for answer in lines),
            frozenset(token.strip(".!:") for line in fixed for token in line),
            bool(lines) and all(answer and _VERDICT.fullmatch(answer[0][0]) for answer in lines),
        )

    @property
    def only_fixed_words(self) -> bool:
        return bool(self.fixed_words) and not any(line for answer in self.lines for line in answer)

    @property
    def one_token(self) -> bool:
        return bool(self.lines) and self.one_token_a_line and all(len(answer) <= 1 for answer in self.lines)

    @property
    def one_token_a_line(self) -> bool:
        return self.longest_line <= 1

    @property
    def longest_line(self) -> int:
        return max((len(line) for answer in self.lines for line in answer), default=0)

    @property
    def numeric(self) -> bool:
        return all(_NUMBER.fullmatch(token) for answer in self.lines for line in answer for token in line)

    @property
    def opens_with_numbers(self) -> bool:
        """Whether the first thing after any fixed words is a number."""
        firsts = [line[0] for answer in self.lines for line in list(filter(None, answer))[:1]]
        return bool(firsts) and all(map(_NUMBER.fullmatch, firsts))

    @property
    def has_heading(self) -> bool:
        """Whether a verdict or a lone number stands above something longer, as it does above a construction."""
        if self.opens_with_verdict and any(sum(map(bool, answer[1:3])) == 2 for answer in self.lines):
            return True
        return any(_heads(*lines) for answer in self.lines for lines in pairwise(answer))


def _is_spelled_out(line: tuple[str, ...], wording: str) -> bool:
    """A phrase or a sign that the statement gives whole. Digits and single letters are found in any text."""
    text = " ".join(line)
    is_telling = not re.search(r"\d", text) and (bool(re.search(r"\w{3}", text)) or text in ("<", ">", "=", "?"))
    return is_telling and bool(
        re.search(rf"(?<!\w){re.escape(text)}(?!\w)", " ".join(wording.replace(",", " ").split()))
    )


def _heads(above: tuple[str, ...], below: tuple[str, ...]) -> bool:
    is_heading = len(above) <= 1 and all(map(_NUMBER.fullmatch, above))
    return is_heading and (len(below) > 1 or not all(map(_NUMBER.fullmatch, below)))
