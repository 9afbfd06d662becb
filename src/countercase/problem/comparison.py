"""How a statement says that outputs are compared."""

from collections.abc import Sequence

from countercase.problem.choices import has_many_answers
from countercase.problem.model import Comparison, Data, Statement, Test
from countercase.problem.tolerance import tolerances
from countercase.problem.wording import PRINT, either, says, sentences

_SAMPLES_LOOKED_AT = 20
_BYTES_LOOKED_AT = 16_384
_ANY_CASE = either(
    rf"{PRINT}.{{0,80}}\b(?:any|arbitrary|either) (?:letter )?(?:case|register|capitali[sz]ation)\b|\bany case \(",
    r"case[- ]?insensitive|not case[- ]?sensitive|\bcase\b.{0,40}(?:does ?n[o']t matter|is ignored)",
    r"\b(?:upper|lower)[- ]?(?:case)? or (?:upper|lower)[- ]?case.{0,30}(?:accept|recogni)|в любом регистре",
)


def stated_comparison(statement: Statement, samples: Sequence[Test]) -> Comparison:
    answers = [_opening(sample.answer) for sample in samples[:_SAMPLES_LOOKED_AT] if sample.answer is not None]
    absolute, relative = tolerances(statement, answers)
    any_case = "yEs" in statement.text or says(sentences(statement, "output", "interaction"), _ANY_CASE)
    many_answers = has_many_answers(statement, answers, lenient=any_case or absolute is not None)
    return Comparison(absolute, relative, any_case, many_answers=many_answers)


def _opening(answer: Data) -> bytes:
    if isinstance(answer, bytes):
        return answer[:_BYTES_LOOKED_AT]
    with answer.open("rb") as file:
        return file.read(_BYTES_LOOKED_AT)
