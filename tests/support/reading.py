"""Reads a spec from a statement written in a test."""

from countercase.inputs.reader.read import read_spec
from countercase.inputs.spec import Spec
from countercase.problem.load import problem_from_statement
from countercase.problem.model import Test


def source_of(statement, *samples):
    tests = [Test(f"sample-{n}", f"{sample}\n".encode(), b"0\n", sample=True) for n, sample in enumerate(samples)]
    return read_spec(problem_from_statement(statement, "md", tests=tests))


def spec_of(statement, *samples):
    source = source_of(statement, *samples)
    assert source is not None
    return Spec(source, None, "statement")


def accepts(spec, text):
    return spec.validate([f"{text}\n".encode()]) == [None]


def check(spec, legal, illegal):
    """The spec is complete, tells the two lists apart, and accepts what it draws."""
    assert spec.complete, spec.source
    assert [text for text in legal if not accepts(spec, text)] == [], spec.source
    assert [text for text in illegal if accepts(spec, text)] == [], spec.source
    assert not any(spec.validate(spec.sample(5)))
