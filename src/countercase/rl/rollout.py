"""One episode as the tokens that a trainer learns from. Every adapter plays its episodes through this."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from countercase.agents.episode import Episode
from countercase.errors import CountercaseError, UserError
from countercase.rl.chat import Chat
from countercase.rl.environment import Environment
from countercase.rl.groups import Played, raw_reward

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Window:
    """The most tokens in a prompt, and in all that follows it. The second is the episode's token budget."""

    prompt: int
    response: int


@dataclass(frozen=True)
class Turn:
    ids: Sequence[int]
    logprobs: Sequence[float] | None = None


class Rollout:
    """Until `played` is set, sample a turn after `ids` and give it to `advance`. No failure of ours escapes."""

    def __init__(self, environment: Environment, task: str, chat: Chat, window: Window) -> None:
        self.prompt = [chat.end_of_turn]
        self.response: list[int] = []
        self.mask: list[int] = []
        """1 for the tokens of the response that the loss is taken over."""
        self.logprobs: list[float] = []
        self.turns = 0
        self.played: Played | None = None
        self._environment, self._name, self._chat, self._window = environment, task, chat, window
        self._episode: Episode | None = None
        with self.leaving_out_on_failure():
            self._task = environment.task(task)
            self._episode = environment.start(self._task)
            prompt = chat.opening(self._episode.observe(), self._episode.tools)
            if len(prompt) > window.prompt:
                raise UserError(f"its prompt has {len(prompt)} tokens, over the limit of {window.prompt}")
            self.prompt = prompt

    @property
    def ids(self) -> list[int]:
        return self.prompt + self.response

    @property
    def room(self) -> int:
        return self._window.response - len(self.response)

    @property
    def episode(self) -> Episode:
        assert self._episode is not None
        return self._episode

    def advance(self, turn: Turn | None) -> None:
        """Carry out the model's turn, and judge the episode if that ends it. None is a turn that came too late."""
        with self.leaving_out_on_failure():
            if turn is None:
                self.episode.end("time")
            else:
                self._take(turn)
            if self.episode.stop:
                length, count = len(self.response), self._chat.count
                self._finish(self._environment.score(self._task, self.episode, length=length, count_tokens=count))

    @contextmanager
    def leaving_out_on_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            unexpected = not isinstance(error, CountercaseError)
            _log.warning("task %s is left out: %r", self._name, error, exc_info=unexpected)
            self._finish(Played("fault"))

    def close(self) -> None:
        if self._episode:
            self._episode.close()

    def _take(self, turn: Turn) -> None:
        chat, episode, room = self._chat, self.episode, self.room
        ids = turn.ids[:room]
        self._append(ids, 1, turn.logprobs)
        self.turns += 1
        if episode.stop:
            return
        if len(ids) == room and not chat.ends_turn(ids):
            episode.end("tokens")
            return
        answers = episode.step(chat.reply(ids, episode.tools))
        if episode.stop:
            return
        answer = chat.answer(ids, answers)
        self._append(answer[: self.room], 0)
        if not self.room:
            episode.end("tokens")

    def _append(self, ids: Sequence[int], written: int, logprobs: Sequence[float] | None = None) -> None:
        self.response += ids
        self.mask += [written] * len(ids)
        self.logprobs += logprobs[: len(ids)] if logprobs else [0.0] * len(ids)

    def _finish(self, played: Played) -> None:
        self.close()
        if not self.response:  # No trainer takes an empty one.
            self._append([self._chat.end_of_turn], 0)
        if raw_reward(played) is None:
            self.mask = [0] * len(self.mask)
        self.played = played


async def play(
    environment: Environment,
    task: str,
    chat: Chat,
    window: Window,
    sample: Callable[[list[int], int], Awaitable[Turn]],
) -> tuple[Rollout, Played]:
    """For trainers with an event loop, which this never blocks. `sample` takes the tokens so far and the room left."""
    loop = asyncio.get_running_loop()
    rollout = await loop.run_in_executor(environment.threads, Rollout, environment, task, chat, window)
    try:
        while rollout.played is None:
            with rollout.leaving_out_on_failure():
                seconds = rollout.episode.deadline - time.monotonic()
                try:
                    turn: Turn | None = await asyncio.wait_for(sample(rollout.ids, rollout.room), seconds)
                except TimeoutError:
                    turn = None
                await loop.run_in_executor(environment.threads, rollout.advance, turn)
    finally:
        rollout.close()
    return rollout, rollout.played
