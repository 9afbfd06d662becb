"""What a right output looks like, as far as the samples and the statement's words show."""

import re
from functools import cached_property

from countercase.problem.model import Data, Problem, read_data

_INTEGER = re.compile(rb"-?\d+")
_NUMBER = re.compile(rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")
_MAY_BE_EMPTY = re.compile(r"empty|nothing|blank|each|every|\ball\b|\bif any\b|lines", re.IGNORECASE)
_SIGNED = re.compile(r"negative|differ|subtract|[-−] ?1\b", re.IGNORECASE)
_NO_SOLUTION = re.compile(rb"\s*(?:-1|no|impossible|no solution|none|:\()\s*", re.IGNORECASE)


def denies_solution(output: Data | None) -> bool:
    return isinstance(output, bytes) and _NO_SOLUTION.fullmatch(output) is not None


def denies_some_solution(output: Data) -> bool:
    """For any of its test cases."""
    return any(map(denies_solution, read_data(output).splitlines()))


class OutputFormat:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem

    def is_unlikely(self, output: Data, input: bytes) -> bool:
        """A fault, or an empty or negative answer where nothing hints at one. Enough for a doubt, not a report."""
        if not isinstance(output, bytes):
            return False
        empty = not output.strip() and bool(self._sample_tokens) and all(self._sample_tokens)
        negative = output.startswith(b"-") and b"-" not in input and not self._may_be_negative
        return empty or negative or self.fault(output) is not None

    @cached_property
    def _may_be_negative(self) -> bool:
        in_samples = any(token.startswith(b"-") for answer in self._sample_tokens for token in answer)
        return in_samples or bool(_SIGNED.search(self._problem.statement.sections.get("output", "negative")))

    @cached_property
    def _sample_tokens(self) -> list[list[bytes]]:
        problem = self._problem
        plain = not (problem.interactor or problem.function)
        return [read_data(test.answer).split() for test in problem.samples if test.answer is not None and plain]

    def fault(self, output: Data) -> str | None:
        """Output unlike anything that the samples show or the statement names."""
        if not isinstance(output, bytes) or not self._sample_tokens or not all(self._sample_tokens):
            return None
        tokens, statement = output[:2000].split()[:50], self._problem.statement
        if not tokens:
            may_be_empty = _MAY_BE_EMPTY.search(statement.sections.get("output", "each"))
            return None if may_be_empty else "it prints nothing, and the statement asks for an answer"
        if self._expected_numbers is None:
            return None
        for token in tokens:
            if not self._expected_numbers.fullmatch(token) and token.lower() not in self._statement_words:
                return f"it prints {token[:40].decode(errors='replace')!r}, which the statement does not allow"
        return None

    @cached_property
    def _statement_words(self) -> set[bytes]:
        sections = self._problem.statement.sections
        text = " ".join(sections.get(name, "") for name in ("story", "output")).lower().encode()
        return {*re.findall(rb"[\w-]+", text), *re.findall(rb"""[^\s"'`{}$]+""", text), *text.split()}

    @cached_property
    def _expected_numbers(self) -> re.Pattern[bytes] | None:
        """The form of the answers' numbers; None unless the sample answers are numbers and the statement's words."""
        problem = self._problem
        tokens = [token for answer in self._sample_tokens for token in answer]
        words = [token for token in tokens if not _NUMBER.fullmatch(token)]
        about_text = re.search(
            r"string|letter|character|word|name|digit", problem.statement.sections.get("output", "word")
        )
        if about_text or any(len(word) < 2 or word.lower() not in self._statement_words for word in words):
            return None
        inexact = problem.comparison.absolute_tolerance or problem.comparison.relative_tolerance
        return _NUMBER if inexact or any(b"." in token for token in tokens) else _INTEGER
