"""The code that runs on judges' interpreters, run on real older ones."""

import subprocess
import sys
from copy import replace

import pytest
from support.pythons import installed

import countercase
from countercase.inputs.engine.styles import LARGEST, Hints, Recipe
from countercase.inputs.spec import Spec
from countercase.judging.judge import Judge
from countercase.problem.model import Limits, Problem, Program, Statement, Test, Toolchain

STATEMENT = """## Input

The first line contains two integers $n$ and $k$ ($2 \\le k \\le n \\le 20000$).
The second line contains $n$ distinct integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 10^9$).
The third line contains a string $s$ of $n$ lowercase English letters.
Each of the next $n - 1$ lines contains two integers $u$ and $v$ ($1 \\le u, v \\le n$). The edges form a tree.
"""


@pytest.mark.parametrize("recipe", [Recipe(1, LARGEST, True), Recipe(2, LARGEST, True, mood="special", tweaks=(3, 4))])
def test_a_large_inputs_generator_prints_the_same_on_each_python(runner, recipe):
    sample = Test("1", b"2 2\n1 5\nab\n1 2\n", b"1\n", sample=True)
    problem = countercase.problem_from_statement(STATEMENT, "md", tests=[sample])
    spec, hints = Spec(countercase.spec(problem, runner=runner).source, None), Hints((7, 10**9 + 7), ("ab",))
    [made] = spec.generate([recipe], hints)
    assert len(made) > 100_000
    for python in (installed("3.11"), sys.executable):
        generator = spec.generator(recipe, hints).encode()
        assert subprocess.run([python, "-I", "-"], input=generator, capture_output=True).stdout == made


@pytest.mark.parametrize("name", ["3.11", "pypy"])
def test_the_function_harness(runner, name):
    problem = Problem("p", Statement(), limits=Limits(time=10), function="half")
    judge = Judge(replace(problem, toolchain=Toolchain(python=installed(name))), runner)
    runs = judge.run_many(Program("def half(n):\n    return [8 // n]", ".py"), [b"4", b"0"])
    assert runs[0].output == b"[2]\n"
    assert "return [8 // n]" in runs[1].stderr
