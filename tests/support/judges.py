"""Small problems and programs for the judge's tests."""

from textwrap import dedent

from countercase.judging.judge import Judge
from countercase.problem.model import Problem, Program, Statement, Test


def python(source, name="program.py"):
    return Program(dedent(source), ".py", name)


def judge_for(runner, *pairs, **parts):
    tests = tuple(Test(str(number), *pair, sample=True) for number, pair in enumerate(pairs, 1))
    return Judge(Problem("problem", Statement(), tests, **parts), runner)
