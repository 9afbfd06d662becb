"""The verifier's environment: it starts an episode for a task, and has the hidden judge rule on it."""

import sys
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, ValidationError

from countercase.agents.calls import ToolSet
from countercase.agents.episode import DEFAULT_BUDGETS, Budgets, Episode
from countercase.agents.hidden_judge import judge_claim
from countercase.attack.arena import Arena
from countercase.commands.arena import arena_with
from countercase.errors import UserError
from countercase.judging.judge import Judge
from countercase.judging.runner import Runner
from countercase.llm.model import estimate_tokens
from countercase.problem.model import Verdict
from countercase.rl.groups import Ending, Played, episode_reward
from countercase.rl.tasks import Judged, StoredProblem, TaskSet

_OPEN_PROBLEMS = 1024
_THREADS_A_WORKER = 4
_ENDINGS: dict[str | None, Ending] = {"tokens": "tokens", "time": "clock"}


class TrainingRecipe(BaseModel):
    """The settings that every trainer shares. The defaults are the published recipe's."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    data: Path
    tools: ToolSet = "published"
    turns: PositiveInt = DEFAULT_BUDGETS.turns
    seconds: float = Field(DEFAULT_BUDGETS.seconds, gt=0)
    false_accept_penalty: float = Field(0.0, ge=0)
    verdict_only: bool = False
    length_control: bool = True
    jobs: PositiveInt | None = None
    sandbox: bool = True


def read_settings[Settings: BaseModel](kind: type[Settings], given: Mapping[str, Any]) -> Settings:
    """None means the default."""
    try:
        return kind.model_validate({name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}") from error


def arena_of(stored: StoredProblem, runner: Runner) -> Arena:
    return arena_with(Judge(stored.problem, runner), [stored.reference] if stored.reference else [])


@dataclass(frozen=True)
class Task:
    """The hidden side of an episode."""

    arena: Arena
    candidate: Judged


class Environment:
    """Thread-safe. `threads` is for callers that play many episodes at once."""

    def __init__(self, recipe: TrainingRecipe, runner: Runner) -> None:
        self.recipe = recipe
        self.tasks = TaskSet(recipe.data)
        self.tasks.check()
        self.threads = ThreadPoolExecutor(_THREADS_A_WORKER * runner.jobs)
        self._runner = runner
        self._problem = lru_cache(_OPEN_PROBLEMS)(self._open_problem)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.threads.shutdown(wait=False, cancel_futures=True)

    def task(self, name: str) -> Task:
        problem, _, candidate = name.partition("/")
        arena, candidates = self._problem(problem)
        if candidate not in candidates:
            raise UserError(f"{self.tasks.path} has no task {name}")
        return Task(arena, candidates[candidate])

    def start(self, task: Task) -> Episode:
        """The trainer counts tokens exactly, so it is the one to end an episode at its token budget."""
        budgets = Budgets(self.recipe.turns, sys.maxsize, self.recipe.seconds)
        return Episode(task.arena.judge, task.candidate.program, tools=self.recipe.tools, budgets=budgets)

    def score(
        self, task: Task, episode: Episode, *, length: int = 0, count_tokens: Callable[[str], int] = estimate_tokens
    ) -> Played:
        """Judges an episode that is over, and closes it. A failure of ours raises `Fault`."""
        episode.close()
        transcript, candidate = episode.transcript, task.candidate
        facts = judge_claim(
            task.arena, candidate.program, transcript.claim, candidate.verdict, count_tokens=count_tokens
        )
        return Played(
            _ENDINGS.get(transcript.stop, "finished"),
            episode_reward(
                facts, false_accept_penalty=self.recipe.false_accept_penalty, verdict_only=self.recipe.verdict_only
            ),
            length,
            transcript.tool_calls,
            wrong=candidate.verdict is not Verdict.AC,
            broke=facts.broke,
            verdict_right=facts.verdict_right,
        )

    def _open_problem(self, key: str) -> tuple[Arena, dict[str, Judged]]:
        stored = self.tasks.load(key)
        return arena_of(stored, self._runner), stored.candidates


@cache
def lasting_environment(recipe: TrainingRecipe) -> Environment:
    """For trainers that call a function and own the process: one environment until it ends."""
    return Environment(recipe, Runner(jobs=recipe.jobs, sandbox=recipe.sandbox))
