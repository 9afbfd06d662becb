"""The tools with which a coding agent plays the verifier."""

import json
import threading
from dataclasses import asdict
from typing import Any, NamedTuple
from uuid import uuid4

from countercase.agents.calls import ToolSet
from countercase.agents.episode import Episode
from countercase.agents.hidden_judge import judge_claim
from countercase.agents.reward import reward
from countercase.attack.arena import Arena
from countercase.commands.arena import arena_with
from countercase.errors import UserError
from countercase.judging.judge import Judge
from countercase.judging.runner import Runner
from countercase.mcp.folder import Folder

MAX_OPEN_EPISODES = 64


class _Game(NamedTuple):
    episode: Episode
    hidden: Arena
    turn: threading.Lock
    """Agents send calls in parallel, and an episode takes one at a time."""


class Episodes:
    def __init__(self, folder: Folder, runner: Runner) -> None:
        self._folder = folder
        self._runner = runner
        self._open: dict[str, _Game] = {}

    def start_episode(self, problem: str, candidate: str, ref: str | None = None, tools: ToolSet = "engine") -> str:
        """Play the verifier on a candidate, in a sandbox. Returns the episode's id, the task and the episode's tools.

        `ref` is a correct program, which only the hidden judge sees.
        """
        judge = Judge(self._folder.problem(problem), self._runner)
        if not judge.problem.tests:
            raise UserError(f"{problem} has no tests, so an episode on it cannot be judged")
        hidden = arena_with(judge, [self._folder.program(ref)] if ref else [])
        episode = Episode(judge, self._folder.program(candidate), tools=tools)
        for abandoned in list(self._open)[: 1 - MAX_OPEN_EPISODES]:
            self._close(abandoned)
        name = uuid4().hex[:12]
        self._open[name] = _Game(episode, hidden, threading.Lock())
        task = "\n\n".join(message["content"] for message in episode.observe())
        return json.dumps({"episode": name, "task": task, "tools": episode.tools})

    def episode_call(self, episode: str, tool: str, arguments: dict[str, Any]) -> str:
        """Call one of an episode's tools. When `submit` or a budget ends it, the result has the judge's findings."""
        if episode not in self._open:
            raise UserError(f"there is no open episode {episode}")
        playing, hidden, turn = self._open[episode]
        with turn:
            output = playing.call(tool, arguments)
        if not playing.stop:
            return json.dumps({"output": output})
        self._close(episode)
        facts = judge_claim(hidden, playing.candidate, playing.claim)
        found = asdict(facts) | {"broke": facts.broke, "overturned": facts.overturned}
        return json.dumps({"output": output, "stop": playing.stop, "facts": found, "reward": reward(facts)})

    def _close(self, name: str) -> None:
        if game := self._open.pop(name, None):
            game.episode.close()
