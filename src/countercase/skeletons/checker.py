"""A checker's skeleton, in the testlib convention."""

from collections.abc import Sequence

from countercase.inputs.reader.format.layout import Field, Layout, Loop, Node
from countercase.inputs.reader.output.stage import OutputReading
from countercase.inputs.reader.read import read_layouts
from countercase.inputs.reader.spec.code import identifiers, indent
from countercase.inputs.reader.spec.plain import PlainReader
from countercase.inputs.reader.spec.printing import python, quote
from countercase.problem.model import Comparison, Problem
from countercase.skeletons.reading import FormatChecks, described, names_in
from countercase.skeletons.templates import Skeleton, rendered, to_do


def checker_skeleton(problem: Problem) -> Skeleton:
    given, reading = read_layouts(problem)
    last = given.body[-1] if given else None
    unit = reading.unit if reading else last if isinstance(last, Loop) and last.cases else None
    visible = [*given.body[:-1], *unit.body] if given and unit else given.body if given else []
    source = rendered(
        "checker",
        case_values=described(visible, "case") or "what read_cases yields",
        output_values=described(reading.layout.body, "output") if reading else "what read_output returns",
        denial=reading and reading.denial,
        comparisons=_comparisons(reading, problem.comparison) if reading else [],
        read_cases=_read_cases(given, unit, visible),
        read_output=_read_output(reading, visible),
    )
    return Skeleton.of(source)


def _values(body: Sequence[Node]) -> str:
    return f"Values({', '.join(f'{name}={name}' for name in names_in(body))})"


def _read_cases(given: Layout | None, unit: Loop | None, visible: Sequence[Node]) -> list[str]:
    if not given:
        return [to_do("read each test case from the tokens, as in n = int(next(tokens)), and yield Values(n=n)")]
    plain, last = PlainReader("tokens"), f"yield {_values(visible)}"
    if not unit or not unit.count:
        return [*plain.body(given.body), last]
    rounds = [f"for {unit.ident} in range({python(unit.count)}):", *indent([*plain.body(unit.body), last])]
    return [*plain.body(given.body[:-1]), *rounds]


def _read_output(reading: OutputReading | None, visible: Sequence[Node]) -> list[str]:
    if not reading:
        return [to_do("read one test case's output, as in k = int(next(tokens)), and return Values(k=k)")]
    lines = PlainReader("tokens", FormatChecks(reading)).body(reading.layout.body)
    opening = ["# The statement does not give every count: these fit the samples."] * reading.is_guessed
    opening += [f"{name} = case.{name}" for name in names_in(visible) if name in identifiers(lines)]
    if reading.denial:
        opening += [f"if tokens.skips({quote(reading.denial)}):", *indent(["return None"])]
    if word := reading.affirmation:
        opening.append(f"require(tokens.skips({quote(word)}), {quote(f'expected {word} or {reading.denial}')})")
    return [*opening, *lines, f"return {_values(reading.layout.body)}"]


def _comparisons(reading: OutputReading, comparison: Comparison) -> list[str]:
    """An optimum has to be the reference's."""
    leading = reading.layout.body[: max(0, comparison.determined_opening - bool(reading.affirmation))]
    names = [node.ident for node in leading if isinstance(node, Field) and node.kind == "int"]
    return [f'require(answer is None or output.{name} == answer.{name}, "{name} is not optimal")' for name in names]
