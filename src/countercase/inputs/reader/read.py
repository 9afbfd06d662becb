"""From a problem's statement and samples to the source of its spec."""

from itertools import islice

from countercase.inputs.reader.conditions.ledger import read_ledger
from countercase.inputs.reader.format.stage import read_formats
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.spec.stage import spec_source
from countercase.inputs.reader.text.sections import read_text
from countercase.problem.model import Problem, read_data

LARGEST_SAMPLE = 100_000
"""Bytes. A larger sample is checked against the finished spec, but does not help to choose the reading."""
_MOST_LAYOUTS = 4


def read_spec(problem: Problem) -> str | None:
    """The source of a spec that accepts every sample, or None if the format cannot be read."""
    samples = [read_data(test.input) for test in problem.samples]
    texts = [sample.decode("utf-8-sig", errors="replace") for sample in samples if len(sample) <= LARGEST_SAMPLE]
    document = Document(read_text(problem.statement.sections, problem.parameters))
    formats = islice(read_formats(document, texts, is_call=bool(problem.function)), _MOST_LAYOUTS)
    return next(filter(None, (spec_source(form, read_ledger(form), samples) for form in formats)), None)
