"""Whether a statement lets the program choose between right answers.

To miss a freedom that the statement gives is to call a right program wrong, so doubt is settled for the freedom.
"""

import re
from collections.abc import Sequence

from countercase.problem.model import Statement
from countercase.problem.wording import PRINT, either, says, sentences

_ANSWERS = r"(?:answer|solution|output)s?"
_ALLOWED = r"(?:accept(?:ed|able)|(?:considered|judged|regarded)(?: as| to be)? correct|fine|ok|okay)"
_ANY = r"\b(?:any|an arbitrary|arbitrary|whichever|either one|either of)\b"
_ONE_OF = r"one (?:such|possible|valid|example|way|solution|of (?:those|these|such|the (?:possible|optimal|valid)))"


# "Any" that is about how an answer is written, or is no choice at all.
_NO_CHOICE = either(
    rf"{_ANY} (?:number of|digits?|precision|(?:letter )?case|register|capitali[sz]ation|spaces?|whitespace|format)\b",
    r"\bany combination of (?:upper|lower)",
    r"(?:\bnot|n't|\bnever|\bwithout|\bif there (?:is|are|exists?))(?: \w+){0,2} any\b|\bif any\b",
)
_FREE_CHOICE = either(
    rf"{PRINT}(?: out| just)? (?:{_ANY}|{_ONE_OF}|an example)\b",
    rf"\bany\b[^,]{{0,80}}\b(?:(?:be|is|are) (?:also )?{_ALLOWED}|(?:can|may) be (?:printed|output|returned))\b",
    rf"\b(?:find|construct|restore) (?:any(?! (?:two|more|other)\b)|{_ONE_OF})\b",
    r"\b(?:give|provide|produce|show|present) (?:any such|one such|any of them|an example of such)\b",
    r"\bone (?:specific|particular) (?:way|example|solution)|special (?:judge|validator|checker)",
    r"(?:どれ|いずれ|どの.{1,20}|どちら)を(?:出力|答え)[しっ]?ても|выведите люб|[输輸]出任[意一何]",
)
_FREE_CHOICE_OF_OUTPUT = either(
    rf"\b(?:write|display|choose|pick|select|give) (?:any|whichever|{_ONE_OF})\b|{PRINT} one of them",
    rf"\bany\b.{{0,40}} will (?:do|suffice|work)\b|\b(?:whichever|either)(?: \w+){{0,3}} (?:is|be) {_ALLOWED}\b",
    r"\b(?:chosen|choose|broken|break ties) arbitrarily",
    r"(?:n[o']t (?:have|need|required|necessary) to|need not|no need to) (?:be )?(?:minim|maxim|optim)",
)
_FREE_ORDER = either(
    r"\bin (?:any|whatever|an arbitrary|arbitrary|either) order",
    r"\border\b.{0,80}\b(?:does ?n[o']t matter|(?:is|be) (?:not important|unimportant|irrelevant|arbitrary))",
    r"任意の順|順[番序]は問|в любом порядке",
)
_ONE_VALUE = rf"{PRINT} (?:the (?:m(?:in|ax)imum|number)|\W?yes\W? if)\b(?!.*(?:followed|then|next|and the))"
_SEVERAL = either(
    rf"\b(?:multiple|several|many|more than one|two or more)(?: possible| correct| valid| optimal| such)* {_ANSWERS}\b",
    rf"\b{_ANSWERS} (?:is|are|may) not (?:be )?unique",
)
_TIE_BREAK = either(
    r"est\b|m(?:in|ax)im|lexicograph|alphabetic|dictionary|\b(?:first|last|least|most|all|smaller|larger)\b",
    r"modulo|number of|how many|ambiguous|[\"“]|-1",
)
_ANOTHER_ANSWER = either(
    r"\balso (?:be )?(?:an? )?(?:accept(?:ed|able)|(?:considered |judged )?(?:as )?correct\b)",
    rf"\b(?:also an?|(?:an)?other|one of the) (?:possible|correct|valid|acceptable) {_ANSWERS}",
)
_UNIQUE = either(
    r"lexicograph|dictionary order|(?<!not )uniquely|(?:only|exactly) one (?:such|answer|solution)",
    rf"\bunique {_ANSWERS}|\b(?:{_ANSWERS}|it|such \w+(?: \w+)?) (?:is|are) (?:always )?unique",
)
_STEPS = r"(?:operation|move|step|swap|action|press|flip|command|instruction)"
_AT_MOST = r"\s*(?:\\leq?+|≤|<=|≦)\s*"
# An output that is described by conditions on it, where a unique one would be described by its value.
_CONDITIONS = either(
    rf"(?:number|sequence|list) of (?:\w+ ){{0,3}}{_STEPS}e?s\b.{{0,300}}"
    r"\b(?:next|following|then|second line|subsequent|themselves|and \w+ (?:integers|lines))\b",
    rf"\blines? (?:should|must) (?:contain|describe)\b[^.]{{0,100}} in (?:each|the \w+-th) {_STEPS}",
    rf"(?<!-th )(?<!-th \()\b\d{_AT_MOST}(?![ij]\b)[a-z][\w, ]{{0,12}}{_AT_MOST}\d+(?![a-z\d])",
    r"\b(?:should|must) (?:fulfil|satisfy|be such|match the given)",
    rf"{PRINT} an? (?:solution|way|valid|possible|sequence of {_STEPS})",
    rf"{PRINT} an? (?:permutation|sequence|string|array|grid|matrix|graph|tree|set)\b[^.]{{0,50}}(?:such that|satisf)",
)
_JUDGED_BY_A_CONDITION = (
    r"(?:considered|judged|regarded)(?: as)? correct (?:only )?(?:if|when)|accepted (?:if|when|as long)"
)
_JUDGED_BY_DISTANCE = r"error|relative|absolute|jury|judge's|differ|within"
_CONSTRUCT = r"(?:^|, (?:and )?|\b(?:task is|asked|have|need|are) to )construct (?:an?|one|such)\b"
_LINES_AFTER_YES = r"\b(?:(?:next|second|following|subsequent) (?:\w+ )?lines?|then (?:print|output)|followed by)\b"
_YES_AND_WITNESS = rb"(?i)(?:yes|possible)\s+(?!yes\b|no\b|possible|impossible|-?\d+\s*$)\S"


def has_many_answers(statement: Statement, answers: Sequence[bytes], *, lenient: bool) -> bool:
    """Where the comparison is `lenient`, "this is also accepted" may be only about digits or letter case."""
    output, story, notes = (
        [re.sub(_NO_CHOICE, "", sentence) for sentence in sentences(statement, *sections)]
        for sections in (["output"], ["story", "input", "constraints"], ["notes"])
    )
    spelling = r"error|\d\.\d|10\^-|yes" if lenient else None
    return (
        says(output + story + notes, _FREE_CHOICE, unless=spelling)
        or says(output, _FREE_CHOICE_OF_OUTPUT)
        or _order_is_free(output, story + notes, answers)
        or _ties_stay_open(output)
        or (not lenient and says(output + notes, _ANOTHER_ANSWER))
        or _asks_for_a_witness(output, story, answers)
    )


def _has_lists(answers: Sequence[bytes]) -> bool:
    return not answers or any(re.search(rb"[\s,]", answer.strip()) for answer in answers)


def _order_is_free(output: list[str], elsewhere: list[str], answers: Sequence[bytes]) -> bool:
    about_output = output + [sentence for sentence in elsewhere if re.search(PRINT, sentence)]
    return _has_lists(answers) and says(about_output, _FREE_ORDER, unless=_ONE_VALUE)


def _ties_stay_open(output: list[str]) -> bool:
    """There may be several answers, and neither that sentence nor the next says which to print."""
    return any(
        re.search(_SEVERAL, sentence) and not says(output[index : index + 2], _TIE_BREAK)
        for index, sentence in enumerate(output)
    )


def _asks_for_a_witness(output: list[str], story: list[str], answers: Sequence[bytes]) -> bool:
    """A constructive task that takes "print any" for granted."""
    if says(story + output, _UNIQUE):
        return False
    shows_one = any(re.match(_YES_AND_WITNESS, answer) for answer in answers)
    after_yes = shows_one and says(output, _LINES_AFTER_YES, unless=r"m(?:in|ax)im|est\b")
    described = _has_lists(answers) and says([" ".join(output)], _CONDITIONS)
    judged = says(output, _JUDGED_BY_A_CONDITION) and not says(output, _JUDGED_BY_DISTANCE)
    return after_yes or described or judged or says(story + output, _CONSTRUCT)
