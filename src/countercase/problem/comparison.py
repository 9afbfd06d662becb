"""How a statement says that outputs are compared.

To miss a freedom that the statement gives is to call a right program wrong, so doubt is settled for the freedom.
"""

import re
from collections.abc import Sequence

from countercase.problem.model import Comparison, Data, Statement, Test
from countercase.problem.tolerance import tolerances
from countercase.problem.wording import sentences

_SAMPLES_LOOKED_AT = 20
_BYTES_LOOKED_AT = 16_384

_PRINT = r"\b(?:print|output|report|return)(?:s|ed|t?ing|ted)?\b"
_ANSWERS = r"(?:answer|solution|output)s?"
_ALLOWED = r"(?:accept(?:ed|able)|(?:considered|judged|regarded)(?: as| to be)? correct|fine|ok|okay)"
_ANY = r"\b(?:any|an arbitrary|arbitrary|whichever|either one|either of)\b"
_ONE_OF = r"one (?:such|possible|valid|example|way|solution|of (?:those|these|such|the (?:possible|optimal|valid)))"


def _either(*patterns: str) -> str:
    return "|".join(patterns)


# "Any" that is about how an answer is written, or is no choice at all.
_NO_CHOICE = _either(
    rf"{_ANY} (?:number of|digits?|precision|(?:letter )?case|register|capitali[sz]ation|spaces?|whitespace|format)\b",
    r"\bany combination of (?:upper|lower)",
    r"(?:\bnot|n't|\bnever|\bwithout|\bif there (?:is|are|exists?))(?: \w+){0,2} any\b|\bif any\b",
)
_FREE_CHOICE = _either(
    rf"{_PRINT}(?: out| just)? (?:{_ANY}|{_ONE_OF}|an example)\b",
    rf"\bany\b[^,]{{0,80}}\b(?:(?:be|is|are) (?:also )?{_ALLOWED}|(?:can|may) be (?:printed|output|returned))\b",
    rf"\b(?:find|construct|restore) (?:any(?! (?:two|more|other)\b)|{_ONE_OF})\b",
    r"\b(?:give|provide|produce|show|present) (?:any such|one such|any of them|an example of such)\b",
    r"special (?:judge|validator|checker)",
    r"(?:どれ|いずれ|どの.{1,20}|どちら)を(?:出力|答え)[しっ]?ても|выведите любо|输出任意",
)
_FREE_CHOICE_OF_OUTPUT = _either(
    rf"\b(?:write|display|choose|pick|select|give) (?:any|whichever|{_ONE_OF})\b|{_PRINT} one of them",
    rf"\bany\b.{{0,40}} will (?:do|suffice|work)\b|\b(?:whichever|either)(?: \w+){{0,3}} (?:is|be) {_ALLOWED}\b",
    r"\b(?:chosen|choose|broken|break ties) arbitrarily",
    r"(?:n[o']t (?:have|need|required|necessary) to|need not|no need to) (?:be )?(?:minim|maxim|optim)",
)
_FREE_ORDER = _either(
    r"\bin (?:any|whatever|an arbitrary|arbitrary|either) order",
    r"\border\b.{0,80}\b(?:does ?n[o']t matter|(?:is|be) (?:not important|unimportant|irrelevant|arbitrary))",
    r"任意の順|順[番序]は問|в любом порядке",
)
_ONE_VALUE = rf"{_PRINT} (?:the (?:m(?:in|ax)imum|number)|\W?yes\W? if)\b(?!.*(?:followed|then|next|and the))"
_SEVERAL = _either(
    rf"\b(?:multiple|several|many|more than one|two or more)(?: possible| correct| valid| optimal| such)* {_ANSWERS}\b",
    rf"\b{_ANSWERS} (?:is|are|may) not (?:be )?unique",
)
_TIE_BREAK = _either(
    r"est\b|m(?:in|ax)im|lexicograph|alphabetic|dictionary|\b(?:first|last|least|most|all|smaller|larger)\b",
    r"modulo|number of|how many|ambiguous|[\"“]|-1",
)
_ANOTHER_ANSWER = _either(
    r"\balso (?:be )?(?:an? )?(?:accept(?:ed|able)|(?:considered |judged )?(?:as )?correct\b)",
    rf"\b(?:also an?|(?:an)?other|one of the) (?:possible|correct|valid|acceptable) {_ANSWERS}",
)
_UNIQUE = r"(?<!not )\bunique|lexicograph|only one (?:such|answer|solution)"
_CONSTRUCT = r"(?:^|, (?:and )?|\b(?:task is|asked|have|need|are) to )construct (?:an?|one|such)\b"
_LINES_AFTER_YES = r"\b(?:(?:next|second|following|subsequent) (?:\w+ )?lines?|then (?:print|output)|followed by)\b"
_YES_AND_WITNESS = rb"(?i)(?:yes|possible)\s+(?!yes\b|no\b|possible|impossible|-?\d+\s*$)\S"
_ANY_CASE = _either(
    rf"{_PRINT}.{{0,80}}\b(?:any|arbitrary|either) (?:letter )?(?:case|register|capitali[sz]ation)\b|\bany case \(",
    r"case[- ]?insensitive|not case[- ]?sensitive|\bcase\b.{0,40}(?:does ?n[o']t matter|is ignored)",
    r"\b(?:upper|lower)[- ]?(?:case)? or (?:upper|lower)[- ]?case.{0,30}(?:accept|recogni)|в любом регистре",
)


def stated_comparison(statement: Statement, samples: Sequence[Test]) -> Comparison:
    answers = [_opening(sample.answer) for sample in samples[:_SAMPLES_LOOKED_AT] if sample.answer is not None]
    absolute, relative = tolerances(statement, answers)
    any_case = "yEs" in statement.text or _says(sentences(statement, "output", "interaction"), _ANY_CASE)
    many_answers = _has_many_answers(statement, answers, lenient=any_case or absolute is not None)
    return Comparison(absolute, relative, any_case, many_answers=many_answers)


def _opening(answer: Data) -> bytes:
    if isinstance(answer, bytes):
        return answer[:_BYTES_LOOKED_AT]
    with answer.open("rb") as file:
        return file.read(_BYTES_LOOKED_AT)


def _says(said: Sequence[str], pattern: str, *, unless: str | None = None) -> bool:
    return any(re.search(pattern, sentence) and not (unless and re.search(unless, sentence)) for sentence in said)


def _has_many_answers(statement: Statement, answers: Sequence[bytes], *, lenient: bool) -> bool:
    """Where the comparison is `lenient`, "this is also accepted" may be only about digits or letter case."""
    output, story, notes = (
        [re.sub(_NO_CHOICE, "", sentence) for sentence in sentences(statement, *sections)]
        for sections in (["output"], ["story", "input", "constraints"], ["notes"])
    )
    spelling = r"error|\d\.\d|10\^-|yes" if lenient else None
    return (
        _says(output + story + notes, _FREE_CHOICE, unless=spelling)
        or _says(output, _FREE_CHOICE_OF_OUTPUT)
        or _order_is_free(output, story + notes, answers)
        or _ties_stay_open(output)
        or (not lenient and _says(output + notes, _ANOTHER_ANSWER))
        or _asks_for_a_witness(output, story, answers)
    )


def _order_is_free(output: list[str], elsewhere: list[str], answers: Sequence[bytes]) -> bool:
    if answers and not any(re.search(rb"[\s,]", answer.strip()) for answer in answers):
        return False
    about_output = output + [sentence for sentence in elsewhere if re.search(_PRINT, sentence)]
    return _says(about_output, _FREE_ORDER, unless=_ONE_VALUE)


def _ties_stay_open(output: list[str]) -> bool:
    """There may be several answers, and neither that sentence nor the next says which to print."""
    return any(
        re.search(_SEVERAL, sentence) and not _says(output[index : index + 2], _TIE_BREAK)
        for index, sentence in enumerate(output)
    )


def _asks_for_a_witness(output: list[str], story: list[str], answers: Sequence[bytes]) -> bool:
    """A constructive task that takes "print any" for granted."""
    if _says(story + output, _UNIQUE):
        return False
    shows_one = any(re.match(_YES_AND_WITNESS, answer) for answer in answers)
    after_yes = shows_one and _says(output, _LINES_AFTER_YES, unless=r"m(?:in|ax)im|est\b")
    return after_yes or _says(story + output, _CONSTRUCT)
