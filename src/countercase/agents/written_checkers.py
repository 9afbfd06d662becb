"""A checker that a model writes, for a problem with many right answers.

An over-strict checker would call right programs broken, and accepting the samples does not show that it is not one.
So two are written apart, an output is wrong only if both say so, and they must be seen to accept an answer other
than the expected one.
"""

from collections.abc import Sequence
from copy import replace
from functools import partial
from importlib.resources import files

from countercase.agents.drafting import write_checked
from countercase.attack.arena import Arena
from countercase.judging.checkers import spoiled
from countercase.judging.judge import Judge
from countercase.judging.results import Run
from countercase.judging.tools import TOOL_LIMITS
from countercase.llm.model import Model
from countercase.llm.parallel import concurrently
from countercase.llm.templates import prompt, render
from countercase.problem.model import Limits, Program, Tool, Verdict, read_data

TRIAL_INPUTS = 60
TRIAL_LIMITS = Limits(time=0.5, memory=512)


def write_checkers(judge: Judge, model: Model, seed: int) -> list[str]:
    """Two sources of a `check` function that accept the samples and refuse spoiled outputs, or none."""

    def write(number: int) -> str | None:
        opening = prompt("checker", problem=judge.problem, second=number == 1)
        return write_checked(model, opening, partial(_objection, judge), seed=seed, defines="check")

    sources = [source for source in concurrently(write, range(2)) if source]
    return sources if len(sources) == 2 else []


def with_checkers(judge: Judge, sources: Sequence[str]) -> Judge:
    if not sources:
        return judge
    return Judge(replace(judge.problem, checker=Tool(_panel(sources), "icpc")), judge.runner)


def accepts_other_answers(judge: Judge, arena: Arena, solutions: Sequence[Program], seed: int) -> bool:
    """Whether `judge`'s checker takes some output that differs from the answer, and refuses none of `solutions`."""
    samples = [(read_data(test.input), read_data(test.answer or b"")) for test in judge.problem.samples]
    inputs = [input for input, _ in samples] + (arena.spec.sample(TRIAL_INPUTS, seed) if arena.spec else [])
    outputs = [judge.run_many(program, inputs, limits=TRIAL_LIMITS, until_failure=True) for program in solutions]
    answers = [answer for _, answer in samples]
    answers += [read_data(run.output) for run in outputs[0][len(answers) :] if not run.failure]
    others = [
        (input, answer, run)
        for runs in outputs
        for input, answer, run in zip(inputs, answers, runs, strict=False)
        if not run.failure and not judge.same(answer, run.output)
    ]
    rulings = judge.rule_many(*map(list, zip(*others, strict=True))) if others else []
    return bool(rulings) and all(ruling.verdict is Verdict.AC for ruling in rulings)


def _panel(sources: Sequence[str]) -> Program:
    driver = files("countercase.agents").joinpath("checker_panel.py").read_text()
    beside = tuple((f"written_check_{number}.py", source.encode()) for number, source in enumerate(sources))
    return Program(driver, ".py", "written by the model", beside, origin="model")


def _objection(judge: Judge, source: str) -> str | None:
    for test in judge.problem.samples:
        input, answer = read_data(test.input), read_data(test.answer or b"")
        for output, right in [(answer, True), *((wrong, False) for wrong in spoiled(answer))]:
            run = _ask(judge, source, input, output, answer)
            said = read_data(run.output)
            if run.failure or bool(said) == right:
                return render("failed_check", input=input, output=output, right=right, said=said, run=run)
    return None


def _ask(judge: Judge, source: str, input: bytes, output: bytes, answer: bytes) -> Run:
    """A run that prints the checker's complaint, if it has one."""
    limits = replace(TOOL_LIMITS, time=5.0)
    return judge.runner.run(_panel([source]), output, limits, files={"input": input, "answer": answer})
