"""`demonstrate`: the engine's own hacks, played through as episodes for a supervised warm start."""

import json
import os
from collections import Counter
from dataclasses import dataclass
from math import ceil
from pathlib import Path
from typing import Any, Unpack

from countercase.agents.calls import ToolSet
from countercase.agents.episode import Episode
from countercase.attack.outcome import Outcome
from countercase.attack.search import attack
from countercase.commands.workspace import DEFAULT_BUDGET, Options, check_counts, open_runner
from countercase.errors import CountercaseError, UserError
from countercase.llm.model import Message
from countercase.llm.templates import clip
from countercase.problem.model import Problem, Program, Verdict
from countercase.progress import silent
from countercase.rl.environment import Environment, Task, TrainingRecipe, read_settings
from countercase.rl.tasks import write_lines

_SHOWN_BYTES = 400
_QUOTED_CHARACTERS = 100
_FAILURES = {
    Verdict.WA: "On this input its answer is wrong.",
    Verdict.TLE: "On this input it is too slow.",
    Verdict.RE: "On this input it crashes.",
    Verdict.MLE: "On this input it uses too much memory.",
}
_BUILD_AND_RUN = {
    ".py": ("", "python3 candidate.py"),
    ".cpp": ("g++ -O2 -o candidate candidate.cpp\n", "./candidate"),
}


@dataclass(frozen=True)
class DemonstrateResult:
    out: Path
    hacks: int
    acceptances: int
    """Accepted candidates that the engine could not break. Without them a policy would never learn to say AC."""
    passed_over: dict[str, int]
    command: str = "demonstrate"


def demonstrate(
    data: str | os.PathLike[str], *, tools: ToolSet = "published", count: int = 1000, **options: Unpack[Options]
) -> DemonstrateResult:
    """Adds up to `count` demonstrations to a training set, from its training split. The hidden judge passes each."""
    check_counts(count=count)
    recipe = read_settings(TrainingRecipe, {"data": data, "tools": tools})
    kept: list[dict[str, Any]] = []
    passed_over = Counter[str]()
    with open_runner(options) as runner, Environment(recipe, runner) as environment:
        for row in environment.tasks.rows("train"):
            (options.get("progress") or silent)(f"{len(kept)} of {count} demonstrations")
            try:
                played = _played(environment, environment.task(row["task"]), options)
            except CountercaseError as error:
                played = f"error: {error}"
            if isinstance(played, str):
                passed_over[played] += 1
                continue
            kept.append({"task": row["task"], "tool_set": tools, **played})
            if len(kept) == count:
                break
    if not kept:
        raise UserError(f"no task gave a demonstration: {', '.join(passed_over)}")
    write_lines(environment.tasks.demonstrations, kept)
    acceptances = sum(line["verdict"] == Verdict.AC for line in kept)
    return DemonstrateResult(environment.tasks.demonstrations, len(kept) - acceptances, acceptances, dict(passed_over))


def _played(environment: Environment, task: Task, options: Options) -> dict[str, Any] | str:
    """The episode in the conversational form that supervised trainers take, or why there is none."""
    program, budget = task.candidate.program, options.get("budget") or DEFAULT_BUDGET
    outcome = attack(task.arena, program, budget=budget, seed=options.get("seed") or 0)
    generator = outcome.counterexample.generator if outcome.counterexample else None
    accepts = outcome.status == "survived" and task.candidate.verdict is Verdict.AC
    if not accepts and not (outcome.status == "broken" and generator):
        return "the engine found no input that breaks it"
    with environment.start(task) as episode:
        _try_it(episode, task.arena.problem, program, generator)
        episode.submit(outcome.verdict, _diagnosis(outcome), generator)
        if not (environment.score(task, episode).broke or accepts):
            return "the hidden judge did not confirm the break"
    return {
        "verdict": outcome.verdict,
        "messages": [_with_arguments_as_objects(message) for message in episode.observe()[:-1]],
        "tools": [{"type": "function", "function": tool} for tool in episode.tools],
    }


def _diagnosis(outcome: Outcome) -> str:
    """The engine's own names the reference and its search, of which a policy knows nothing."""
    found = outcome.counterexample
    if found is None:
        return "I found no failing input."
    if outcome.verdict is not Verdict.WA or found.expected is None:
        return _FAILURES[outcome.verdict]
    actual, expected = (clip(output.strip(), _QUOTED_CHARACTERS) for output in (found.actual, found.expected))
    return f"On this input it prints {actual or 'nothing'}, and a right answer is {expected}."


def _try_it(episode: Episode, problem: Problem, program: Program, generator: str | None) -> None:
    """Run the input before submitting it, as the policy should."""
    offered = {tool["name"] for tool in episode.tools}
    runnable = program.suffix in _BUILD_AND_RUN and not (problem.function or problem.interactor)
    if generator and "check" in offered:
        episode.call("check", {"generator": generator})
    elif "bash" in offered and runnable and (generator or problem.samples):
        build, run = _BUILD_AND_RUN[program.suffix]
        run = f"timeout {ceil(problem.limits.time)} {run}"
        if generator:
            script = f"python3 > input <<'GENERATOR'\n{generator.rstrip()}\nGENERATOR\n"
            script += f"{run} < input > output; echo status $?; head -c {_SHOWN_BYTES} output"
        else:
            script = f'for f in samples/*.in; do {run} < $f | diff -bq - ${{f%in}}out && echo "$f passes"; done'
        episode.call("bash", {"command": build + script})
    elif generator and "python" in offered:
        episode.call("python", {"code": generator})


def _with_arguments_as_objects(message: Message) -> Message:
    """Chat templates take objects, where servers send their JSON."""
    if "tool_calls" not in message:
        return message
    calls = [
        {**call, "function": {**call["function"], "arguments": json.loads(call["function"]["arguments"])}}
        for call in message["tool_calls"]
    ]
    return {**message, "tool_calls": calls}
