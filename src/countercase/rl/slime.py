"""The environment in slime. `examples/slime.sh` names each function to the option that takes it."""

from argparse import Namespace
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache, partial
from typing import Any

from slime.observability import logging_utils
from slime.observability.metric_utils import compute_rollout_step
from slime.rollout.sglang_rollout import GenerateState
from slime.utils.http_utils import post
from slime.utils.types import Sample

from countercase.errors import UserError
from countercase.rl.chat import Chat
from countercase.rl.environment import TrainingRecipe, lasting_environment, read_settings
from countercase.rl.groups import Played, advantages, batch_rewards, by_group, raw_reward
from countercase.rl.metrics import Monitor, summarise
from countercase.rl.rollout import Turn, Window, play

_DEFAULT_PROMPT_TOKENS = 8192


class _Aborted(BaseException):
    """slime has enough groups for this step. It is no `Exception`, so that it is not taken for a fault."""


async def generate(args: Namespace, sample: Sample, sampling_params: dict[str, Any]) -> Sample:
    """Plays one episode, and sets its reward before the group rules."""
    if args.partial_rollout or args.use_rollout_routing_replay or args.rollout_top_p != 1.0:
        raise UserError("episodes support neither --partial-rollout, routing replay nor a --rollout-top-p below 1")
    state = GenerateState(args)
    url = f"http://{args.sglang_router_ip}:{args.sglang_router_port}/generate"

    async def sample_turn(ids: list[int], room: int) -> Turn:
        if state.aborted:
            raise _Aborted
        settings = {**sampling_params, "max_new_tokens": room}
        facts = (await post(url, {"input_ids": ids, "sampling_params": settings, "return_logprob": True}))["meta_info"]
        if facts["finish_reason"]["type"] == "abort":
            raise _Aborted
        tokens = facts["output_token_logprobs"]
        return Turn([token[1] for token in tokens], [token[0] for token in tokens])

    chat = _chat(state)
    window = Window(args.rollout_max_prompt_len or _DEFAULT_PROMPT_TOKENS, sampling_params["max_new_tokens"])
    try:
        rollout, played = await play(lasting_environment(_recipe(args)), sample.prompt, chat, window, sample_turn)
    except _Aborted:
        sample.status = Sample.Status.ABORTED
        return sample
    reward = raw_reward(played)
    sample.tokens, sample.loss_mask, sample.rollout_log_probs = rollout.ids, rollout.mask, rollout.logprobs
    sample.response, sample.response_length = chat.decode(rollout.response), len(rollout.response)
    sample.reward, sample.remove_sample = reward or 0.0, reward is None
    sample.status = Sample.Status.TRUNCATED if played.ending == "tokens" else Sample.Status.COMPLETED
    sample.metadata = {**sample.metadata, "played": asdict(played)}
    return sample


def stamp_step(args: Namespace, sample: Sample, *, rollout_id: int) -> None:
    """slime tells only its hooks which step this is, and length control needs to know."""
    sample.metadata = {**sample.metadata, "step": rollout_id}


def post_process(args: Namespace, samples: Sequence[Sample]) -> tuple[list[float], list[float]]:
    """Rewards and advantages. `remove_sample` alone would leave an episode in its group's mean."""
    groups = [sample.group_index for sample in samples]
    step, length_control = samples[0].metadata["step"], _recipe(args).length_control
    rewards = batch_rewards(_played(samples), groups, step=step, length_control=length_control)
    rule = partial(advantages, scale=args.grpo_std_normalization)
    return [reward or 0.0 for reward in rewards], by_group(rule, rewards, groups)


def log_step(rollout_id: int, args: Namespace, samples: Sequence[Sample], *_: object) -> bool:
    """False lets slime log its own figures too."""
    _log(args, rollout_id, "rollout", _monitor().record(_played(samples)))
    return False


def log_validation(rollout_id: int, args: Namespace, data: Mapping[str, Mapping[str, Any]], *_: object) -> bool:
    for name, results in data.items():
        summary = summarise(_played(results["samples"]))
        _log(args, rollout_id, "eval", {f"{name}/{figure}": value for figure, value in summary.items()})
    return False


def _log(args: Namespace, rollout_id: int, section: str, figures: Mapping[str, float]) -> None:
    line = {f"{section}/countercase/{name}": value for name, value in figures.items()}
    logging_utils.log(args, {**line, f"{section}/step": compute_rollout_step(args, rollout_id)}, f"{section}/step")


def _played(samples: Sequence[Sample]) -> list[Played]:
    return [Played(**sample.metadata["played"]) for sample in samples]


def _recipe(args: Namespace) -> TrainingRecipe:
    return read_settings(TrainingRecipe, getattr(args, "countercase", {}))


@cache
def _chat(state: GenerateState) -> Chat:
    return Chat(state.tokenizer, state.args.apply_chat_template_kwargs)


@cache
def _monitor() -> Monitor:
    return Monitor()
