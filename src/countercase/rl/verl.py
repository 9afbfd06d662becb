"""The environment in verl: a loop plays each episode, and a manager sees whole groups. See `examples/verl.sh`."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cached_property
from statistics import fmean
from typing import Any
from uuid import uuid4

from verl.experimental.agent_loop import AgentLoopBase, AgentLoopManager
from verl.experimental.agent_loop.agent_loop import AgentLoopOutput

from countercase.rl.chat import Chat
from countercase.rl.environment import TrainingRecipe, lasting_environment, read_settings
from countercase.rl.groups import Played, batch_rewards, by_group, raw_reward
from countercase.rl.metrics import Monitor, summarise
from countercase.rl.rollout import Turn, Window, play


class VerifierLoop(AgentLoopBase):  # type: ignore[misc]
    async def run(self, sampling_params: dict[str, Any], **row: Any) -> AgentLoopOutput:
        settings = self.config.actor_rollout_ref.rollout
        request = uuid4().hex  # One id keeps an episode's turns on the server that has its prefix.

        async def sample_turn(ids: list[int], room: int) -> Turn:
            output = await self.server_manager.generate(
                request_id=request, prompt_ids=ids, sampling_params={**sampling_params, "max_new_tokens": room}
            )
            return Turn(output.token_ids, output.log_probs)

        environment = lasting_environment(_recipe(self.config))
        chat = Chat(self.tokenizer, self.apply_chat_template_kwargs)
        window = Window(settings.prompt_length, settings.response_length)
        rollout, played = await play(environment, row["task"], chat, window, sample_turn)
        return AgentLoopOutput(
            prompt_ids=rollout.prompt,
            response_ids=rollout.response,
            response_mask=rollout.mask,
            response_logprobs=rollout.logprobs if settings.calculate_log_probs else None,
            multi_modal_data={},
            reward_score=raw_reward(played) or 0.0,
            num_turns=2 * rollout.turns,
            metrics={},
            extra_fields={"played": asdict(played)},
        )


class VerifierManager(AgentLoopManager):  # type: ignore[misc]
    def generate_sequences(self, prompts: Any) -> Any:
        output = super().generate_sequences(prompts)
        batch = [Played(**played) for played in output.non_tensor_batch["played"]]
        step = prompts.meta_info["global_steps"]
        if prompts.meta_info.get("validate"):
            _report("validation", step, summarise(batch))
            return output
        _report("train", step, self._monitor.record(batch))
        groups = list(prompts.non_tensor_batch["uid"])
        # verl counts steps from 1.
        rewards = batch_rewards(batch, groups, step=step - 1, length_control=_recipe(self.config).length_control)
        scores = output.batch["rm_scores"]
        for index, reward in enumerate(by_group(_filled_with_mean, rewards, groups)):
            # GRPO sums a row, so it does not matter which token carries the reward.
            scores[index, :], scores[index, 0] = 0.0, reward
        return output

    @cached_property
    def _monitor(self) -> Monitor:
        return Monitor()


def _filled_with_mean(rewards: Sequence[float | None]) -> list[float]:
    """verl has no way to skip an episode. One that is paid the others' mean moves no mean and has no advantage."""
    mean = fmean([reward for reward in rewards if reward is not None] or [0.0])
    return [mean if reward is None else reward for reward in rewards]


def _report(split: str, step: int, figures: dict[str, float]) -> None:
    # The manager has no access to the trainer's tracker, so this goes where verl's console logger writes.
    print("countercase", json.dumps({"split": split, "step": step, **figures}), flush=True)


def _recipe(config: Any) -> TrainingRecipe:
    return read_settings(TrainingRecipe, config.get("countercase", {}))
