"""How a checker rules on answers that have been changed a little. Some of them may still be right."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from countercase.judging.checkers import Question, check
from countercase.judging.results import Ruling, Run
from countercase.judging.runner import Runner
from countercase.problem.model import Test, Tool, Verdict

_SAMPLES_TRIED, _PLACES_CHANGED = 4, 5


@dataclass(frozen=True)
class AlteredAnswer:
    sample: str
    output: bytes
    message: str


@dataclass(frozen=True)
class CheckerTrial:
    rejected: list[AlteredAnswer]
    accepted: list[AlteredAnswer]
    failed: list[AlteredAnswer]
    """Those on which the checker crashed."""
    command: str = "checker"

    @property
    def passed(self) -> bool:
        return bool(self.rejected) and not self.failed


def tried(checker: Tool, tests: Sequence[Test], runner: Runner, *, as_answers: bool = False) -> CheckerTrial:
    """With `as_answers` each is its own answer too, so only a checker that verifies a solution can reject it."""
    answered = [(test, test.answer) for test in tests if isinstance(test.answer, bytes)][:_SAMPLES_TRIED]
    cases = [(test, answer, output) for test, answer in answered for output in dict.fromkeys(_altered(answer))]
    questions = [
        Question(test.input, output if as_answers else answer, Run(None, output)) for test, answer, output in cases
    ]
    trial = CheckerTrial([], [], [])
    for (test, _, output), ruling in zip(cases, check(checker, questions, runner), strict=True):
        if isinstance(ruling, Ruling):
            outcomes, message = trial.accepted if ruling.verdict == Verdict.AC else trial.rejected, ruling.message
        else:
            outcomes, message = trial.failed, str(ruling)
        outcomes.append(AlteredAnswer(test.name, output, message))
    return trial


def _altered(answer: bytes) -> Iterator[bytes]:
    """One token is changed in each."""
    tokens = list(re.finditer(rb"\S+", answer))
    for token in tokens[:: -(1 + len(tokens) // _PLACES_CHANGED)]:
        word = token[0]
        others = [word[::-1], word[-1:] * len(word), word[:-1] + word[:1]]
        if re.fullmatch(rb"0|-?[1-9]\d{0,17}", word):
            others = [b"%d" % (int(word) + step) for step in (1, -1)]
        yield from (answer[: token.start()] + other + answer[token.end() :] for other in others if other != word)
