"""How a statement says that outputs are compared."""

from collections.abc import Sequence

from countercase.problem.answer_shape import AnswerShape
from countercase.problem.determinacy import Determinacy, stated_determinacy
from countercase.problem.model import Comparison, Data, Statement, Test
from countercase.problem.openings import has_determined_length, stated_denial
from countercase.problem.tolerance import stated_tolerance
from countercase.problem.wording import PRINT, either, says, sentences

_SAMPLES_LOOKED_AT = 20
_BYTES_LOOKED_AT = 16_384
_ANY_CASE = either(
    rf"{PRINT}.{{0,80}}\b(?:any|arbitrary|either) (?:letter )?(?:case|register|capitali[sz]ation)\b|\bany case \(",
    r"\b(?:any|arbitrary) (?:capitali[sz]ation|letter case|(?:mix|combination) of (?:upper|lower|capital))",
    r"\b(?:any|either) case (?:is|will)|\bcapitali[sz]ation\b.{0,40}(?:does ?n[o']t matter|is (?:ignored|free))",
    r"\beither (?:upper|lower)\W?(?:case)? or (?:upper|lower)|\b(?:ignor\w+|regardless of) (?:the |letter )?case\b",
    r"case[- ]?insensitive|not case[- ]?sensitive|\bcase\b.{0,40}(?:does ?n[o']t matter|is ignored)",
    r"\b(?:upper|lower)[- ]?(?:case)? or (?:upper|lower)[- ]?case.{0,30}(?:accept|recogni)|в любом регистре",
)


def stated_comparison(statement: Statement, samples: Sequence[Test]) -> Comparison:
    answers = [_opening(sample.answer) for sample in samples[:_SAMPLES_LOOKED_AT] if sample.answer is not None]
    tolerance = stated_tolerance(statement, answers)
    any_case = "yEs" in statement.text or says(sentences(statement, "output", "interaction"), _ANY_CASE)
    determinacy = stated_determinacy(statement, answers)
    is_free = determinacy != Determinacy()
    return Comparison(
        tolerance.absolute,
        tolerance.relative,
        any_case,
        many_answers=determinacy.many_answers,
        unplaced=determinacy.unplaced,
        determined_opening=determinacy.determined_opening,
        denial=stated_denial(statement) if is_free else "",
        determined_length=is_free and has_determined_length(statement, AnswerShape.of(answers, "")),
        exact_integers=tolerance.exact_integers,
        doubtful_error=tolerance.doubtful_error,
    )


def _opening(answer: Data) -> bytes:
    if isinstance(answer, bytes):
        return answer[:_BYTES_LOOKED_AT]
    with answer.open("rb") as file:
        return file.read(_BYTES_LOOKED_AT)
