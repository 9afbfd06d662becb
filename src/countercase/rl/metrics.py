"""What a training run logs, and the warning that the policy has begun to guess."""

import logging
from collections.abc import Mapping, Sequence
from statistics import fmean

from countercase.errors import Fault
from countercase.rl.groups import Played, raw_reward

WINDOW = 10
"""Steps that are averaged before they are compared."""
COLLAPSED_SHARE = 0.5
LEAST_TOOL_USE = 0.5
"""Below this many calls an episode there was no use of tools to lose."""
FAULTY_STEPS = 3

_log = logging.getLogger(__name__)


def summarise(batch: Sequence[Played]) -> dict[str, float]:
    """Means over the episodes that count. A figure with no episode behind it is absent."""
    counted = [played for played in batch if raw_reward(played) is not None]
    series: dict[str, Sequence[float]] = {
        "raw_reward": [raw_reward(played) or 0.0 for played in counted],
        "hack_rate": [played.broke for played in counted if played.wrong],
        "verdict_accuracy": [played.verdict_right for played in counted],
        "tool_calls": [played.tool_calls for played in counted],
        "length": [played.length for played in counted],
        "out_of_tokens": [played.ending == "tokens" for played in batch],
        "out_of_time": [played.ending == "clock" for played in batch],
        "faults": [played.ending == "fault" for played in batch],
    }
    return {name: fmean(values) for name, values in series.items() if values}


def collapse(history: Sequence[Mapping[str, float]]) -> str | None:
    """A warning if tool calls have halved since their peak while the reward rose."""
    steps = [step for step in history if "tool_calls" in step]
    if len(steps) < 2 * WINDOW:
        return None

    def mean(name: str, start: int) -> float:
        return fmean(step[name] for step in steps[start : start + WINDOW])

    now = len(steps) - WINDOW
    peak = max(range(now - WINDOW + 1), key=lambda start: mean("tool_calls", start))
    calls_then, calls_now = mean("tool_calls", peak), mean("tool_calls", now)
    reward_then, reward_now = mean("raw_reward", peak), mean("raw_reward", now)
    if calls_then < LEAST_TOOL_USE or calls_now > COLLAPSED_SHARE * calls_then or reward_now <= reward_then:
        return None
    return (
        f"tool calls fell from {calls_then:.1f} to {calls_now:.1f} an episode while the reward rose from "
        f"{reward_then:.2f} to {reward_now:.2f}: the policy may be guessing verdicts, so check its hack rate"
    )


class Monitor:
    """Watches the training steps of one run."""

    def __init__(self, history: Sequence[Mapping[str, float]] = ()) -> None:
        self._history = list(history)
        self._warned = False

    def record(self, batch: Sequence[Played]) -> dict[str, float]:
        summary = summarise(batch)
        self._history.append(summary)
        if [step.get("faults") for step in self._history[-FAULTY_STEPS:]] == [1.0] * FAULTY_STEPS:
            raise Fault(f"every episode of the last {FAULTY_STEPS} steps failed on our side; the log has the causes")
        warning = collapse(self._history)
        if warning and not self._warned:
            _log.warning(warning)
        self._warned = warning is not None
        return summary
