"""From a problem's statement and samples to the spec of its input, and that of its output."""

from collections.abc import Iterator
from itertools import islice

from countercase.inputs.output_spec import OutputSpec
from countercase.inputs.reader.conditions.ledger import read_ledger
from countercase.inputs.reader.format.layout import Layout
from countercase.inputs.reader.format.stage import InputFormat, read_formats
from countercase.inputs.reader.output.source import output_source
from countercase.inputs.reader.output.stage import OutputReading, read_output
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.spec.plain import is_made_of_tokens
from countercase.inputs.reader.spec.stage import spec_source
from countercase.inputs.reader.text.sections import read_text
from countercase.problem.model import Problem, read_data

LARGEST_SAMPLE = 100_000
"""Bytes. A larger sample is checked against the finished spec, but does not help to choose the reading."""
_MOST_LAYOUTS = 4


def read_spec(problem: Problem) -> str | None:
    """The source of a spec that accepts every sample, or None if the format cannot be read."""
    samples = [read_data(test.input) for test in problem.samples]
    return next(filter(None, (spec_source(form, read_ledger(form), samples) for form in _formats(problem))), None)


def read_layouts(problem: Problem) -> tuple[Layout | None, OutputReading | None]:
    """The input's, if it can be read token by token, and the output's, if it accepts every sample's answer."""
    form, samples = next(_formats(problem), None), _answered(problem)
    if not form or not is_made_of_tokens(form.layout):
        return None, None
    texts = [(_text(input), _text(answer)) for input, answer in samples]
    reading = read_output(form, texts, problem.comparison) if samples else None
    # If a sample contradicts a condition, none is believed.
    for believed in (reading, reading._replace(assertions=[], is_literal=False)) if reading else ():
        spec = _output_spec(form.layout, believed)
        if all((parsed := spec.parse(*sample)) and not parsed.fault for sample in samples):
            return form.layout, believed
    return form.layout, None


def read_output_spec(problem: Problem) -> OutputSpec | None:
    given, reading = read_layouts(problem)
    return _output_spec(given, reading) if given and reading else None


def _output_spec(given: Layout, reading: OutputReading) -> OutputSpec:
    return OutputSpec(output_source(given, reading), is_guessed=reading.is_guessed, is_literal=reading.is_literal)


def _formats(problem: Problem) -> Iterator[InputFormat]:
    samples = [read_data(test.input) for test in problem.samples]
    texts = [_text(sample) for sample in samples if len(sample) <= LARGEST_SAMPLE]
    document = Document(read_text(problem.statement.sections, problem.parameters))
    return islice(read_formats(document, texts, is_call=bool(problem.function)), _MOST_LAYOUTS)


def _answered(problem: Problem) -> list[tuple[bytes, bytes]]:
    samples = [(read_data(test.input), read_data(test.answer)) for test in problem.samples if test.answer is not None]
    return [sample for sample in samples if max(map(len, sample)) <= LARGEST_SAMPLE]


def _text(sample: bytes) -> str:
    return sample.decode("utf-8-sig", errors="replace")
