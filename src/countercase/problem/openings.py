"""What all the right answers to a test case share where there are many: whether one exists, and its optimum."""

import re
from collections.abc import Sequence
from itertools import takewhile

from countercase.problem.answer_shape import AnswerShape
from countercase.problem.descriptions import Asked
from countercase.problem.model import Statement
from countercase.problem.output_parts import OutputPart
from countercase.problem.wording import PRINT, either, says, sentences

_DENIAL = (
    r"\b(?:print|output|or)\W+?(?:(?:an?|one|the|only|single|just|line|with|containing|word|string|integer|number)\W+?)*?"
    r"(?:[\"“«]\W??([^\"”»\d]{2,20})[\"”»]|(- ?1|0|no|impossible)\b)(?:\W*$|\W+(?:if|in|on|without|otherwise|quotes)\b)"
)
_NONE_EXISTS = either(
    r"\bif\b[^,]*(?:\bno (?!more|less|two)\w+|n[o']t (?:exist|possible)|\bimpossible to|is impossible|can ?n[o']t)",
    r"\bif\b[^,]*(?:'s impossible|\bthere(?: is|'s| are) ?n[o']t an?\b)",
)
_ONE_EXISTS = r"\bif\b[^,]*\b(?:exists?|possible)\b"
_MEASURED = (
    r"\b(?:the|an?) (?:total )?(?P<measure>number|length|size) of (?:the |an? )?(?:desired |required |found )?"
    r"(?P<noun>\w+)"
)
_EXTREME = r"(?:m(?:in|ax)im(?:um|al)|least|smallest|largest|greatest)(?: possible)?"
_NEED_NOT = either(
    r"(?:n[o']t|no need)(?: \w+){0,4} (?:m(?:in|ax)imi[sz]|m(?:in|ax)imal|m(?:in|ax)imum|optim|shortest|smallest)",
    r"\b(?:points?|score) (?:for|will|depends)\b.*\b(?:test|solution)|approximat",
)
_LEAD_IN = r"\banswers?\b.*(?:following format|as follows):$"
_REACHES_AN_OPTIMUM = rf"^(?:(?!{_EXTREME}|est\b).)*\b(?:an?|the) \w+ (?:with|having|that|which)\b"
_PAIR = r"^\W*two (?:\S+ ){0,2}(?:integers|numbers)\b"
_SENTENCES_OF_QUESTION = 4


def stated_denial(statement: Statement) -> str:
    """The words for "there is no solution", if a sentence asks for them alone."""
    output = sentences(statement, "output")
    words = [
        " ".join(found[1].split()) if found[1] else found[2].replace(" ", "")
        for index, sentence in enumerate(output)
        if (found := re.search(_DENIAL, sentence)) and not re.search(r"\b(?:also|instead|followed)\b", sentence)
        if says([sentence], _NONE_EXISTS) or (says([sentence], r"otherwise") and says(output[:index], _ONE_EXISTS))
    ]
    words = [word for word in words if word not in ("yes", "possible")]
    return words[0] if len(set(words)) == 1 else ""


def has_determined_length(statement: Statement, shape: AnswerShape) -> bool:
    """As "the longest such string" has, whichever it is."""
    is_word = shape.one_token_a_line and not shape.numeric
    return is_word and says(sentences(statement, "output")[:1], rf"{PRINT} the (?:long|short)est (?:\w+ )?\w*string\b")


def determined_opening(
    parts: Sequence[OutputPart], shape: AnswerShape, story: Sequence[str], output: Sequence[str]
) -> int:
    """How many tokens come before the solution itself: YES or NO, and then each optimum."""
    asked = [part for part in parts if part.asked is not Asked.FIXED_WORD and not re.search(_LEAD_IN, part.phrase)]
    if shape.opens_with_verdict and not (
        parts and parts[0].asked is Asked.FIXED_WORD and says([parts[0].sentence.lower()], r"\bif\b")
    ):
        return 0
    question = [] if says([*story, *output], _NEED_NOT) else [*story[-_SENTENCES_OF_QUESTION:], *output]

    def is_optimum(part: OutputPart) -> bool:
        if part.asked is Asked.OPTIMUM:
            return not re.search(_REACHES_AN_OPTIMUM, part.phrase)
        return part.asked is Asked.VALUE and _is_optimised(part.phrase, question)

    optima = list(takewhile(is_optimum, asked[:-1])) if shape.opens_with_numbers else []
    # Another sentence may describe another form of the output, or say the same again.
    is_pair = len(optima) > 1 and optima[0].sentence == optima[1].sentence and re.search(_PAIR, optima[0].phrase)
    return shape.opens_with_verdict + (2 if is_pair else len(optima[:1]))


def _is_optimised(phrase: str, question: Sequence[str]) -> bool:
    """Whether "the number of moves" is what the problem wants to be least or greatest."""
    if not (found := re.search(_MEASURED, phrase)):
        return False
    noun = rf"(?:the )?{found['noun'].removesuffix('s')}s?\b"
    amount = rf"{found['measure']} of {noun}"
    is_extreme = rf"(?:is|be) (?:the )?(?:{_EXTREME}|m(?:in|ax)imi[sz]ed|as (?:small|large) as possible)\W*$"
    forms = [
        rf"\b{_EXTREME} {amount}|\bm(?:in|ax)imi[sz](?:e|es|ing) the (?:total )?{amount}",
        rf"\b{amount}(?: \w+){{0,3}} {is_extreme}",
    ]
    if found["measure"] == "number":
        forms.append(rf"\bas (?:few|many) {noun} as possible|\bfewest {noun}")
    else:
        forms += [rf"\bthe (?:short|long)est(?: possible)? {noun}", rf"\b{noun} of (?:the )?{_EXTREME} (?:length|size)"]
    # Where a number is allowed, the judge may take any solution that stays within it.
    is_allowed = says(question, rf"\b(?:no more than|not more than|at most|not exceed) [^,.]{{1,20}}{noun}")
    return says(question, either(*forms)) and not is_allowed
