"""The reading of an output's format that fits the samples' answers."""

from collections.abc import Iterator
from copy import replace
from functools import partial
from typing import NamedTuple

from countercase.inputs.reader.conditions.accounting import read_passages
from countercase.inputs.reader.conditions.facts import Assertion, Condition
from countercase.inputs.reader.conditions.passage import Passage
from countercase.inputs.reader.format.blocks import read_blocks
from countercase.inputs.reader.format.choices import Choices, readings
from countercase.inputs.reader.format.declarations import Declaration, Event, scan
from countercase.inputs.reader.format.fitting import Known, fit_answers, values_in_rounds
from countercase.inputs.reader.format.layout import Field, Layout, Loop, Unreadable, encloses
from countercase.inputs.reader.format.prose import read_prose
from countercase.inputs.reader.format.stage import InputFormat, marked
from countercase.inputs.reader.kinds.alphabets import Alphabet
from countercase.inputs.reader.kinds.distinct import Distinct
from countercase.inputs.reader.kinds.listed import OneOf
from countercase.inputs.reader.output.description import Description, describe
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.sentences.expression import name
from countercase.inputs.reader.sentences.tokens import word_set
from countercase.problem.model import Comparison

_CHECKED = (Condition, Distinct, Alphabet, OneOf)
_FEW = 4
_QUALIFIES = word_set("or except unless may can might if when otherwise necessarily not")
"""With one of these, what a sentence says in words need not hold of every output."""


class OutputReading(NamedTuple):
    layout: Layout
    """Its fields begin with the input's."""
    unit: Loop | None
    """The input's loop, for each round of which there is an answer."""
    affirmation: str
    denial: str
    assertions: list[Assertion]
    is_guessed: bool
    """Whether a count comes from the samples alone, so that a right output may not fit."""
    is_literal: bool
    """Whether it is the likeliest reading, and the statement asks for nothing else under some condition."""


def read_output(given: InputFormat, samples: list[tuple[str, str]], comparison: Comparison) -> OutputReading | None:
    """`samples` are inputs with their answers. The input's fields are changed, so `given` serves for nothing else."""
    described = describe(given.document.texts["output"], comparison.denial)
    document = given.document.with_input(described.text)
    events, used = ([], set()) if document.blocks else scan(document.input, document.constrained)
    events = list(map(_without_stray_names, events))
    for unit in _units(given.layout, described):
        answers = [(values_in_rounds(given.layout, input, unit), answer) for input, answer in samples]
        attempt = partial(_fitted, given.layout, unit, document, events, described, answers)
        for reading in readings(attempt):
            _settle_fields(reading.layout, given.layout, document, events, comparison)
            sentences = [marked(sentence, used, reading.layout) for sentence in document.input]
            passages = read_passages(InputFormat(document, reading.layout, sentences))
            return reading._replace(assertions=[one for passage in passages for one in _certain(passage)])
    return None


def _without_stray_names(event: Event) -> Event:
    """In "two integers, the least cost and a day d", nothing that we read says which of them is d."""
    if not isinstance(event, Declaration) or not event.count or any(found.op == "list" for found in event.names):
        return event
    return replace(event, names=[]) if len(event.names) < event.count.value <= _FEW else event


def _units(layout: Layout, described: Description) -> list[Loop | None]:
    last = layout.body[-1]
    if not isinstance(last, Loop) or not (last.cases or described.is_for_each):
        return [None]
    return [last] if last.cases else [last, None]


def _fitted(
    given: Layout,
    unit: Loop | None,
    document: Document,
    events: list[Event],
    described: Description,
    answers: list[tuple[list[Known], str]],
    choices: Choices,
) -> OutputReading:
    scope = (unit,) if unit else ()
    if document.blocks:
        body = read_blocks(document.blocks, [], choices)
    elif events or not described.affirmation:
        known = [found for found in given.fields if encloses(found.scope, scope)]
        body = read_prose(events or [Declaration("", (0, 0))], [], choices, allow_spaces=False, known=known)
    else:
        raise Unreadable
    layout = Layout(body, after=given, scope=scope)
    is_denied = bool(described.denial) and choices.whether("denied", True)
    denial = described.denial if is_denied else ""
    fit_answers(layout, answers, described.affirmation, denial)
    is_guessed = not (events or document.blocks) or _has_guessed_count(choices, events)
    is_literal = not (described.has_other_forms or choices.departures)
    return OutputReading(layout, unit, described.affirmation, denial, [], is_guessed, is_literal)


def _has_guessed_count(choices: Choices, events: list[Event]) -> bool:
    """Only a noun in the singular needs no count."""
    singular = [("count", one.origin, 0) for one in events if isinstance(one, Declaration) and not one.plural]
    counts = [question for question in choices.asked if isinstance(question, tuple) and question[0] == "count"]
    return any(question not in singular or question in choices.departures for question in counts)


def _settle_fields(
    layout: Layout, given: Layout, document: Document, events: list[Event], comparison: Comparison
) -> None:
    """A token is an integer only where the statement says so, and a name that it gives again is the output's."""
    own = [found for found in layout.fields if found not in given.fields]
    is_exact = not (comparison.absolute_tolerance or comparison.relative_tolerance)
    numbers = [one.origin for one in events if one.kind == "number" and is_exact]

    def is_integer(found: Field) -> bool:
        is_bounded = is_exact and found.label.text in document.constrained
        is_said = found.is_called_number or found.origin in numbers or is_bounded or found in layout.counters
        return found.kind == "int" and is_said

    for found in own:
        found.kind, found.ends_line = "int" if is_integer(found) else "text", False
    for loop in layout.loops[len(given.loops) :]:
        loop.across_lines = loop.ends_line = False
    for found in given.fields:
        found.origin = (-1, -1)
        if any(other.label.text == found.label.text for other in own):
            found.label = name("")


def _certain(passage: Passage) -> Iterator[Assertion]:
    """Words that no phrase took may demand more of an output. That does no harm here, unless they allow more."""
    sentence = passage.clause.sentence
    left = {sentence.word(at) for at, explained in passage.leftovers if explained is None}
    is_demand = passage.clause.is_declaring or not {"must", "<relations>"}.isdisjoint(sentence.words)
    is_plain = is_demand and not (passage.failed or passage.suspended or _QUALIFIES & left)
    facts = passage.certain + (passage.conclusions if is_plain else [])
    return (Assertion(fact, sentence.text) for fact in facts if isinstance(fact, _CHECKED))
