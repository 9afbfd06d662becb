"""Brute forces that a model writes from the statement alone."""

import ast
from functools import partial

from countercase.agents.drafting import write_checked
from countercase.judging.judge import Judge
from countercase.llm.model import Model
from countercase.llm.parallel import concurrently
from countercase.llm.templates import prompt, render
from countercase.problem.model import Program, Verdict

NEEDED = 2
APPROACHES = ("enumerate", "simulate", "free")
"""Each is asked for differently, so that their mistakes differ. The last stands in when one of the others fails."""


def write_brute_forces(judge: Judge, model: Model, seed: int) -> list[str]:
    """Up to two different programs that pass the samples. Neither author sees a candidate, or the other's work."""

    def write(approach: str) -> str | None:
        opening = prompt("brute_force", problem=judge.problem, approach=approach)
        return write_checked(model, opening, partial(_objection, judge), seed=seed, defines=judge.problem.function)

    sources = _different(concurrently(write, APPROACHES[:NEEDED]))
    if len(sources) == 1:
        sources = _different([*sources, write(APPROACHES[NEEDED])])
    return sources


def as_brute_forces(sources: list[str]) -> list[Program]:
    return [
        Program(source, ".py", f"written brute force {number}", origin="model")
        for number, source in enumerate(sources, 1)
    ]


def _objection(judge: Judge, source: str) -> str | None:
    samples = judge.problem.samples
    rulings = judge.test(Program(source, ".py"), samples, until_failure=True)
    if rulings[-1].verdict is Verdict.AC:
        return None
    return render("failed_sample", test=samples[len(rulings) - 1], ruling=rulings[-1])


def _different(sources: list[str | None]) -> list[str]:
    """A program that agrees with its own copy has proved nothing, even under other comments and spacing."""
    return list({ast.dump(ast.parse(source)): source for source in sources if source}.values())
