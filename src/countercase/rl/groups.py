"""The rules that turn a group of episodes on one candidate into rewards. Every trainer's adapter uses these."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from math import isclose
from statistics import fmean, quantiles, stdev
from typing import Literal

from countercase.agents.reward import Facts
from countercase.agents.reward import reward as published_reward
from countercase.problem.model import Verdict

type Ending = Literal["finished", "tokens", "clock", "fault"]
"""By a submission or its last turn; at its token budget; at its wall-clock budget; or on a failure of ours."""

LENGTH_PENALTY = 0.6
PENALISED_FROM = 0.9
TOP_SHARE = 0.25
STEPS_ON, STEPS_OFF = 20, 50


@dataclass(frozen=True)
class Played:
    """What training keeps of one episode."""

    ending: Ending
    reward: float = 0.0
    """Before any group rule."""
    length: int = 0
    """Tokens after the prompt, tool output included."""
    tool_calls: int = 0
    wrong: bool = False
    """Whether the official tests reject the candidate."""
    broke: bool = False
    verdict_right: bool = False
    """AC against not AC."""


def episode_reward(facts: Facts, *, false_accept_penalty: float = 0.0, verdict_only: bool = False) -> float:
    """`verdict_only` is the published ablation, which pays for AC against not AC and for nothing else."""
    if not verdict_only:
        return published_reward(facts, false_accept_penalty=false_accept_penalty)
    if facts.verdict_right:
        return 1.0
    return -false_accept_penalty if facts.predicted is Verdict.AC else 0.0


def raw_reward(played: Played) -> float | None:
    """None leaves the episode out: the clock and our faults say nothing about the policy."""
    if played.ending in ("clock", "fault"):
        return None
    return 0.0 if played.ending == "tokens" else played.reward


def length_control_is_on(step: int) -> bool:
    """Steps count from 0."""
    return step % (STEPS_ON + STEPS_OFF) < STEPS_ON


def length_bound(group: Sequence[Played]) -> float | None:
    """The 75th percentile of length among the episodes with the top reward; None if too few of them share it."""
    counted = [(reward, played.length) for played in group if (reward := raw_reward(played)) is not None]
    if not counted:
        return None
    best = max(reward for reward, _ in counted)
    lengths = [length for reward, length in counted if isclose(reward, best)]
    if len(lengths) < TOP_SHARE * len(counted):
        return None
    return quantiles(lengths, n=4, method="inclusive")[2] if len(lengths) > 1 else lengths[0]


def group_rewards(group: Sequence[Played], *, length_control: bool) -> list[float | None]:
    bound = length_bound(group) if length_control else None

    def final(played: Played) -> float | None:
        reward = raw_reward(played)
        if reward is None or bound is None or played.length <= bound:
            return reward
        # A reward is a sum of decimal fractions, so 0.9 may fall a hair short.
        return reward - LENGTH_PENALTY if round(reward, 9) >= PENALISED_FROM else reward

    return [final(played) for played in group]


def batch_rewards(
    batch: Sequence[Played], groups: Sequence[Hashable], *, step: int, length_control: bool = True
) -> list[float | None]:
    """The rewards of a training step. `groups` names each episode's group, in any order."""
    on = length_control and length_control_is_on(step)
    return by_group(lambda group: group_rewards(group, length_control=on), batch, groups)


def advantages(rewards: Sequence[float | None], *, scale: bool = True) -> list[float]:
    """GRPO's advantages within one group, with 0 for an episode that is left out."""
    counted = [reward for reward in rewards if reward is not None]
    if len(set(counted)) < 2:
        return [0.0] * len(rewards)
    mean, spread = fmean(counted), stdev(counted) + 1e-6 if scale else 1.0
    return [0.0 if reward is None else (reward - mean) / spread for reward in rewards]


def by_group[Item, Result](
    rule: Callable[[list[Item]], Sequence[Result]], items: Sequence[Item], groups: Sequence[Hashable]
) -> list[Result]:
    """Apply a rule to each group, and return its results in the items' order."""
    members: dict[Hashable, list[Item]] = defaultdict(list)
    for item, group in zip(items, groups, strict=True):
        members[group].append(item)
    results = {group: iter(rule(its_items)) for group, its_items in members.items()}
    return [next(results[group]) for group in groups]
