"""Whether a statement determines its output, leaves some of it free, or has a part that we cannot place.

A part is determined only by a positive finding, since to miss a freedom is to call a right program wrong.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from countercase.problem import choices
from countercase.problem.answer_shape import AnswerShape
from countercase.problem.descriptions import Asked
from countercase.problem.model import Statement
from countercase.problem.openings import determined_opening
from countercase.problem.output_parts import OutputPart, output_parts, story_question
from countercase.problem.wording import PRINT, either, says, sentences, written_sentences

_BY_DEFINITION = (Asked.OPTIMUM, Asked.VALUE, Asked.FIXED_WORD)
# The words of a story that runs by itself, and so defines what it ends with.
_OUTCOME = either(
    r"\b(?:after|result\w*|final|at the end|ends? up|becomes?|will|winner)\b",
    r"\b(?:quer(?:y|ies)|[ijk]\W{0,2}th|for each of)\b",
    r"\b(?:obtained|formed|produced|generated|defined|(?:de|en)(?:cod|crypt)ed|correspond\w+)\b",
    r"\b(?:described above|procedure|process)\b",
    r"\b(?:convert|transform|translat|normali[sz]|corrected|sort|revers|simulat|concatenat)",
)
# A result that may not exist is searched for.
_SEARCH = either(
    r"\bif (?:there (?:is|are|exists?)|it(?: is|'s) (?:not |im)?possible)",
    r"\bno (?:solution|answer|way)|n[o']t exist|\b(?:impossible|valid|suitable|optimal)\b",
)
# "Output such an integer x that 0 <= x < M and x q = p (mod M)" is worded as a choice, and leaves none.
_DEFINES_A_RESIDUE = r"^(?:in other words|formally|that is)\b.*\b0 ?(?:\\le|≤|<=).*(?:\\equiv|≡).*mod"
_REPEATED = r"\b(?:each|every|all|\w\W{0,2}th|integers|numbers|values|answers|respectively|separated|format|two)\b"
_OPTIMISED = r"\b(?:should|must) be (?:m(?:in|ax)im|as \w+ as)"
_LONGEST_QUOTATION = 160


class Determinacy(NamedTuple):
    """As the fields of a `Comparison`."""

    many_answers: bool = False
    unplaced: str = ""
    determined_opening: int = 0


class _Context(NamedTuple):
    """What decides for a part whose own description does not."""

    question: Asked
    shape: AnswerShape
    is_outcome: bool
    is_sorted: bool
    is_search: bool


def stated_determinacy(statement: Statement, answers: Sequence[bytes]) -> Determinacy:
    written = written_sentences(statement, "output") or [
        sentence for sentence in written_sentences(statement, "story") if re.search(PRINT, sentence.lower())
    ]
    written = [sentence for sentence in written if not re.search(_DEFINES_A_RESIDUE, sentence.lower())]
    output = [sentence.lower() for sentence in written]
    story, notes = sentences(statement, "story"), sentences(statement, "notes")
    promises = sentences(statement, "input", "constraints")
    elsewhere = story + promises + notes
    shape = AnswerShape.of(answers, " ".join(output))
    parts = output_parts(written, shape)
    opening = determined_opening(parts, shape, story, output)

    if choices.grants_a_choice(output, elsewhere):
        return Determinacy(many_answers=True, determined_opening=opening)
    if not shape.one_token and choices.frees_the_order(output, elsewhere):
        return Determinacy(many_answers=True, determined_opening=opening)
    if shape.only_fixed_words and all(part.asked is not Asked.WITNESS for part in parts):
        return Determinacy()
    question, story_end = story_question(story)
    if choices.breaks_ties(output) or choices.breaks_ties(story_end):
        return Determinacy()
    if choices.calls_it_unique([*output, *story_end, *promises]):
        return Determinacy()

    hinted = choices.hints_at_other_answers(output + story + notes)
    conditioned = choices.sets_conditions(output)
    asked = [part for part in parts if part.asked is not Asked.FIXED_WORD]
    asked = asked or [OutputPart(Asked.UNDESCRIBED, " ".join(written[:1]))]
    if shape.one_token and asked[0].asked in _BY_DEFINITION:
        return Determinacy()  # What follows can only explain it.
    context = _Context(
        Asked.WITNESS if hinted or says(output, _OPTIMISED) else question,
        shape,
        is_outcome=says([*output, *story_end], _OUTCOME),
        is_sorted=choices.fixes_the_order([*output, *story_end]),
        is_search=says(output, _SEARCH),
    )
    unplaced = [part for index, part in enumerate(asked) if not _is_determined(part.asked, asked[:index], context)]
    if shape.longest_line > len(asked) and asked[0].asked in _BY_DEFINITION and not says(output, _REPEATED):
        unplaced = unplaced or asked  # The samples show more than we have found a description of.
    if not unplaced and (not conditioned or (shape.numeric and shape.one_token_a_line)):
        return Determinacy()
    # A count above a sorted list may well be of all the things of a kind.
    is_listing = context.is_sorted and asked[0].asked is Asked.VALUE
    is_construction = shape.has_heading and (shape.opens_with_verdict or (len(asked) > 1 and not is_listing))
    if hinted or conditioned or is_construction:
        return Determinacy(many_answers=True, determined_opening=opening)
    return Determinacy(unplaced=_doubt(unplaced[0].sentence), determined_opening=opening)


def _is_determined(asked: Asked, earlier: Sequence[OutputPart], context: _Context) -> bool:
    question, shape = context.question, context.shape
    if asked is Asked.VALUE:
        # Heights or weights are quantities, but a list of them may be the very thing that is to be made up.
        after_verdict = shape.opens_with_verdict and shape.has_heading
        return not (after_verdict or (earlier and question is Asked.WITNESS and shape.longest_line > len(earlier) + 1))
    if asked is Asked.OPTIMUM:
        return True
    if Asked.WITNESS in (asked, question):
        return False
    if Asked.EVERY in (asked, question) and (context.is_sorted or shape.one_token):
        return True
    # What comes after an optimum, a count or YES is most often the way to it, whatever the story asks.
    follows_a_value = shape.opens_with_verdict or any(part.asked in _BY_DEFINITION for part in earlier)
    if follows_a_value and (shape.has_heading or not shape.numeric or asked is not Asked.NAMED):
        return False
    one_number = shape.numeric and shape.one_token_a_line
    if context.is_search and not one_number:
        return False
    if asked is Asked.EVERY:
        return context.is_outcome
    if asked is Asked.OBJECT:
        # "The" says that there is one such thing, and a lone token leaves no choice in how it is written.
        return question is not Asked.OPTIMUM and (context.is_outcome or shape.one_token)
    if question in (Asked.OPTIMUM, Asked.VALUE, Asked.NAMED):
        return True
    return one_number or context.is_outcome


def _doubt(sentence: str) -> str:
    if not sentence:
        return "nothing in the statement shows that only one answer is right"
    quoted = sentence if len(sentence) <= _LONGEST_QUOTATION else sentence[:_LONGEST_QUOTATION] + "…"
    return f'the statement may allow other answers: "{quoted.strip()}"'
