"""Small problems with a written spec, for tests of the search."""

from textwrap import dedent, indent

from countercase.problem.model import Limits, Problem, Program, Statement, Test

ARRAY = 'n = s.size("n", 1, 100000); s.newline(); s.ints("a", n, 1, 10**9)'


def spec_source(body, skipped=()):
    return f"SKIPPED = {list(skipped)!r}\ndef spec(s):\n{indent(dedent(body), '    ')}\n"


def problem_with(body, sample, answer, *, skipped=(), story="", output="Print one integer.", seconds=1, **fields):
    return Problem(
        "problem",
        Statement(f"{story}\n{output}", {"story": story, "output": output}),
        (Test("sample-1", sample.encode(), answer.encode(), sample=True),),
        Limits(time=seconds, memory=256),
        spec_source=spec_source(body, skipped),
        **fields,
    )


def python(source, name="program"):
    return Program(dedent(source), ".py", name)


def cpp(body, *more_headers):
    headers = "".join(f"#include <{name}>\n" for name in ("cmath", "cstdio", "cstring", "vector", *more_headers))
    return Program(f"{headers}using ll = long long;\nint main() {{\n{dedent(body)}\n}}\n", ".cpp")
