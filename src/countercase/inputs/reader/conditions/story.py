"""What the story says of the input. It may use the input's letters for other things, so it mostly gives hints."""

import re

from countercase.inputs.reader.conditions.facts import Condition, Fact
from countercase.inputs.reader.conditions.passage import Passage
from countercase.inputs.reader.conditions.vocabulary import FILLERS, PERMISSIVE
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.sentences.tokens import word_set

_ASKS = word_set(
    "find determine print output calculate compute count choose select whether check ? call called want wants"
)
_NOT_ABOUT_DATA = _ASKS | word_set(
    """need
    needs should task must how show shown prove proved if example recall reminder remind define defined let say
    considered would decide help goal will hopes when where because ranked means wanted
    suppose consider answer chooses take apply plans"""
)
_GENERAL_STATEMENTS = (
    r"\bno (two|three)\b",
    r"\b(are|is|pairwise|<formula>|all|has an?|have(?= dis)) (all )?(distinct|different|unique)\b"
    r"(?! (<|ind|num|iden|from))",
    r"\b(each|every|all|any) (\S+ ){1,7}(is|are|appear\w*|occur\w*) (\S+ ){0,5}(exactly|at \w+) (once|twice|\S+ times)",
    r"\b(each|every) (\S+ ){1,4}(connected|adjacent|degree) (\S+ ){0,3}(exactly|at most|at least)",
    r"\b(appears?|occurs?) (exactly )?(once|twice)",
    r"\b(is|are|given|an?) (\w+ )?(sorted|convex|permutation|\w+creasing) (?!the|it|in (the [^o]|foll)|by)",
    r"\b(is|are) connected [.,]|\ban? connected (?!comp)",
    r"(given|are|stand|listed|come|\w+ed) in (\w+ )?(\w+creasing|\w+scending|sorted) order",
    r"from (the )?\w+est to (the )?\w+est",
    r"given .*(regular bracket|correct|(at most|at least) \S+ (?!<)\w)",
    r"^there (is|are) (at least|at most|exactly|no) .* given\b",
    r"there (is|was|exists) exactly one .*(such|satisf)",
    r"\bknown that(?=.*\b(no|never|all|every|each|any|always|sum)\b|.*<relations>)|(?<!that )(?<!to )\bforms? an? \w+",
    r"^(the|this) (given )?(array|sequence|string|graph|matrix|grid) (<formula> )?is \w+ \.",
    r"\b(each|every) \w+ (appears|occurs) .*times",
)
"""Ways to say something of all the data at once."""


def hints_from(passage: Passage) -> list[Fact]:
    clause, facts = passage.clause, passage.conclusions + passage.hints
    if _ASKS & set(clause.sentence.words):
        return []
    hints = []
    for fact in facts + passage.asides:
        fields = set(clause.layout.fields_in(fact.expr)) if isinstance(fact, Condition) else set()
        is_property = not isinstance(fact, Condition) or fact.expr.op in ("prime", "any")
        is_between_two = fact in passage.asides and len(fields) > 1 and not any(found.loop for found in fields)
        if is_property or is_between_two or not clause.context.bounded >= fields:
            hints.append(fact)
    return hints


def _may_be_permutation(found: Field) -> bool:
    lists = found.sample_lists
    return found.kind == "text" or (bool(lists) and all(len(set(values)) == len(values) for values in lists))


def states_something(passage: Passage, enforced: set[str]) -> bool:
    """Whether the passage says something general of the given data, in words whose meaning the spec lacks."""
    sentence = passage.clause.sentence
    is_definition = sentence.words[0] in ("a", "an", "two") and bool({"is", "are"} & set(sentence.words[:9]))
    is_definition |= (
        bool(re.search(r"^The .+ of (an?|the) (\S+ ){1,3}is the |\(an? \w+ is ", sentence.text))
        or sentence.words[-1] != "."
    )
    if (
        (_NOT_ABOUT_DATA | PERMISSIVE) & set(sentence.words)
        or is_definition
        or sentence.words[0] in ("list", "report", "sort")
        or sentence.is_item
        or "words" in sentence.words[:3]
    ):
        return False
    has_data = any(found.loop or found.kind == "text" for found in passage.clause.layout.fields)
    left = {sentence.word(at) for at, _ in passage.leftovers} - FILLERS - enforced
    # The samples can show that the story's permutation is not part of the input.
    if not any(map(_may_be_permutation, passage.clause.layout.fields)):
        left -= {"permutation"}
    claims = (set(found[0].split()) for found in re.finditer("|".join(_GENERAL_STATEMENTS), " ".join(sentence.words)))
    return has_data and any(words & left - {"<formula>"} for words in claims)
