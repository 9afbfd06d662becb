"""The things that a statement asks to be printed, and the question that its story ends with."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from countercase.problem.answer_shape import AnswerShape
from countercase.problem.descriptions import Asked, asked_by
from countercase.problem.wording import either

_ASIDE = r"\([^()]*\)"
_REQUEST = either(
    r"(?<!the )(?<!of )(?<!your )(?<!standard )(?<!not )(?<!n't )(?<!or )(?<!can )"
    r"\b(?:print|output|return|write|display|report|describe)\b",
    r"\b(?:should|must|will|to|each|lines?|output) (?:contains?|containing|consists? of)\b",
    r"\b(?:th|where|here)\b[^,.]{0,40}?\b(?:is|be|equals?|means?|denot\w+|represent\w+)\b(?= (?:equal|the)\b)",
)
_DEFINED_ITEMS = r"\b(?:the|an?) (?:\w+ )?(?:sequence|array|string|list)\b(?=[^—]{0,60}\bwhere \w+_\w+ is the)"
_NOUN_PHRASE = r"\W*(?:an?|one|two|the|single|\w) (?=.*\w{3})(?![^,—:]*\b(?:is|are|will|should|must|can|may|have)\b)"
_FURTHER_LINES = r"\b(?:second|third|next|following|subsequent) (?:\S+ )?lines?\b"
_NEXT_PART = either(
    r"(?:\band(?: then)?|\bthen|\bfollowed by|\b(?:along|together) with|\bas well as)(?:,? [io]n the \w+ line,?)? "
    r"(?=(?:the|an?|its|their|one|two|\w) )",
    r";",
)
_PAIRED = r"(\b(?:between|both) [^,]{1,30}?) and "
_CONDITION = r"\b(?:if|otherwise|unless|in case)\b.*"
_ABOUT_LAYOUT = either(
    r"^\W*(?:out )?(?:it|them|this|that|these|each|every|everything|all letters|both|nothing)\b",
    r"^\W*(?:in the (?:following|same|order)|separat|without)",
    r"^\W*(?:the |your )?(?:answers?|letters?) in (?:any|upper|lower)|^[^—:]*(?:leading zero|extra (?:space|char))",
    r"^\W*(?:either )?(?:upper|lower)",
)
_QUESTION = either(
    r"(?:^\W*|[,.] ?|\b(?:to|and|should|must|then|please|you|help \w+) )"
    r"(?:find(?: out)?|determine|calculate|compute|print|output|return|report|list|tell(?: \w+)?|know|figure out)\b",
    r"\bwhat(?! is an? )(?: (?:is|are|will be))?\b(?=.*\?)|(?=\b(?:which|who)\b[^,]*\?)",
)
_COUNTING = r"\b(?:how (?:many|much|long)|whether|(?:determine|check|decide|find out|say) if)\b|(?:^|to |, )count\b"
_BUILDING = (
    r"(?:^|\b(?:task is to|asked to|you (?:have|need|are) to|help \w+(?: to)?) )(?:construct|restore|recover|build"
    r"|come up|describe|make an?|plan|put|choose|select"
    r"|arrange|split|divide|assign|place|fill|pick|keep|distribute|paint|colou?r)\b"
)
_QUESTIONS_LOOKED_AT = 2


class OutputPart(NamedTuple):
    asked: Asked
    sentence: str
    """As the statement has it."""
    phrase: str = ""


def output_parts(written: Sequence[str], shape: AnswerShape) -> list[OutputPart]:
    """In the order of the sentences, without "print n lines" where what follows says what the lines hold."""
    parts = [
        OutputPart(asked, sentence, phrase)
        for sentence in written
        for phrase in _phrases(sentence.lower(), shape)
        if (asked := Asked.FIXED_WORD if _is_fixed(phrase, shape) else asked_by(phrase))
        if asked is not Asked.UNDESCRIBED or not re.search(_ABOUT_LAYOUT, phrase)
    ]
    described = [index for index, part in enumerate(parts) if part.asked not in (Asked.UNDESCRIBED, Asked.FIXED_WORD)]
    last = max(described, default=-1)
    return [part for index, part in enumerate(parts) if part.asked is not Asked.UNDESCRIBED or index > last]


def story_question(story: Sequence[str]) -> tuple[Asked, Sequence[str]]:
    """What the story's last questions ask for, and its sentences from there on. A witness in either counts."""
    questions = {index: kind for index, sentence in enumerate(story) if (kind := _question_in(sentence))}
    last = list(questions)[-_QUESTIONS_LOOKED_AT:]
    if not last:
        return Asked.UNDESCRIBED, story[-_QUESTIONS_LOOKED_AT:]
    asked = [questions[index] for index in last]
    # "Choose some boxes. Find their greatest weight." asks for the weight.
    is_witness = Asked.WITNESS in asked and asked[-1] not in (Asked.OPTIMUM, Asked.VALUE)
    return Asked.WITNESS if is_witness else asked[-1], story[last[0] :]


def _question_in(sentence: str) -> Asked | None:
    sentence = re.sub(_ASIDE, "", sentence)
    phrases = [re.sub(_CONDITION, "", phrase) for phrase in re.split(_QUESTION, sentence)[1:]]
    if asked := [kind for phrase in phrases if (kind := asked_by(phrase)) is not Asked.UNDESCRIBED]:
        return asked[0] if asked[0] in (Asked.OPTIMUM, Asked.VALUE) or Asked.WITNESS not in asked else Asked.WITNESS
    if re.search(_COUNTING, sentence):
        return Asked.VALUE
    if re.search(_BUILDING, sentence):
        return Asked.WITNESS
    return Asked.NAMED if re.search(r"\b(?:calculate|compute)\b", sentence) else None


def _phrases(sentence: str, shape: AnswerShape) -> Iterator[str]:
    sentence = " ".join(re.sub(_ASIDE, " ", re.sub(_ASIDE, " ", sentence)).split())
    # "The array d, where d_i is the distance" asks for distances.
    sentence = re.sub(_DEFINED_ITEMS, " ", sentence)
    requests = re.split(_REQUEST, sentence)[1:]
    if not requests and (further := re.search(_FURTHER_LINES, sentence)):
        requests = [sentence[further.end() :]]
    if not requests and re.match(_NOUN_PHRASE, sentence):
        requests = [sentence]
    for request in requests:
        alternative = re.search(r"\bif\b.*?,? (?:or|and) (the .*?) otherwise", request)
        phrases = re.split(_NEXT_PART, re.sub(_PAIRED, r"\1 ", re.sub(_CONDITION, "", request)))
        # Where there is room for only one value, "and" is inside its description.
        yield from filter(str.strip, phrases[:1] if shape.one_token else phrases)
        if alternative:
            yield alternative[1]


def _is_fixed(phrase: str, shape: AnswerShape) -> bool:
    """Whether the phrase spells out what to print, and goes on to nothing else."""
    if re.search(r"\b(?:or|and) (?:the|an?|\w) \w", phrase):
        return False
    carrier = r"(?:(?:an?|one|the|only|single|just|line|with|word|string|integer|number|either)\b[\s:,—]*)*"
    found = re.match(
        rf"[\s:]*{carrier}(?:(?P<literal>[\"“'«]|- ?1\b|(?:two )?zero|\d\W*(?:$|(?:as|in|on|or)\b))|(?P<word>\w+))",
        phrase,
    )
    return bool(found and (found["literal"] or found["word"] in {"yes", "no", *shape.fixed_words}))
