"""An output's format as the statement gives it: where each test case's answer is, and what it has to be like."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

from countercase.inputs.engine.answers import AnswerReading
from countercase.inputs.engine.rules import Rejected


class ParsedOutput(NamedTuple):
    answers: list[bytes]
    """One for each test case. After a fault, the last runs to the end of the output."""
    fault: str
    """How it departs from the format; empty if it does not."""


class OutputSpec:
    def __init__(self, source: str, *, is_guessed: bool, is_literal: bool) -> None:
        """The source is the reader's, so it needs no sandbox. The flags are those of its `OutputReading`."""
        self.source, self.is_guessed, self.is_literal = source, is_guessed, is_literal
        names: dict[str, Any] = {}
        exec(compile(source, "output spec", "exec"), names)
        self._read: Callable[[AnswerReading, Iterator[str]], None] = names["output"]
        # The outputs of a pool are compared in pairs, and a long one takes a second to read.
        self.parse = lru_cache(maxsize=10)(self._parse)

    def _parse(self, input: bytes, output: bytes) -> ParsedOutput | None:
        """None where the format says nothing, since the input is not of the form that was read."""
        tokens = output.decode("utf-8-sig", errors="replace").split()
        reading, fault = AnswerReading(tokens), ""
        try:
            self._read(reading, iter(input.decode("utf-8-sig", errors="replace").split()))
            reading.finish()
        except Rejected as reason:
            fault = str(reason)
        except StopIteration, ArithmeticError, LookupError, NameError, TypeError, ValueError:
            return None
        spans = pairwise([*reading.starts, len(tokens)])
        return ParsedOutput([" ".join(tokens[start:end]).encode() for start, end in spans], fault)
