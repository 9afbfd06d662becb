"""Reinforcement learning: the verifier's environment for GRPO trainers, and a reward for solvers."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from countercase.rl.solvers import compute_score, is_scorable, solver_reward

__all__ = ["compute_score", "is_scorable", "solver_reward"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from countercase.rl import solvers

    return getattr(solvers, name)
