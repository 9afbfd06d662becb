"""Writes the spec of an output, which reads the input's values as it goes."""

from countercase.inputs.reader.format.layout import Layout
from countercase.inputs.reader.output.stage import OutputReading
from countercase.inputs.reader.spec.code import call, indent
from countercase.inputs.reader.spec.emit import module, write_body
from countercase.inputs.reader.spec.plain import PlainReader
from countercase.inputs.reader.spec.plan import Plan
from countercase.inputs.reader.spec.printing import python, quote


def output_source(given: Layout, reading: OutputReading) -> str:
    plain, unit = PlainReader("_input"), reading.unit
    opening = call("has_solution", quote(reading.affirmation), quote(reading.denial))
    lines = [f"if {opening}:", *indent(write_body(Plan(reading.layout, reading.assertions, is_directed=False)))]
    if unit and unit.count:
        lines = [f"for {unit.ident} in range({python(unit.count)}):", *indent([*plain.body(unit.body), *lines])]
    lines[:0] = plain.body(given.body[: -1 if unit else None])
    return module(["\n".join(["def output(s, _input):", *indent(lines)])])
