"""Every method and ablation is one set of settings for the same loop."""

from collections.abc import Iterable
from copy import replace
from dataclasses import dataclass
from typing import Any, Literal

from countercase.errors import UserError


@dataclass(frozen=True)
class SearchSettings:
    """The defaults are AdverMCTS."""

    rollouts: int = 16
    width: int = 3
    """Thoughts for each solver rollout, and strategies under each node of the attacker's tree."""
    exploration: float = 4.0
    thinks: bool = True
    """False samples whole programs independently."""
    public_tests: int | None = 5
    sees_hidden_tests: bool = False
    pool_size: int = 8
    penalty: float = 0.1
    attacker: Literal["tree", "direct", "best-of-n", "random"] | None = "tree"
    attacker_rollouts: int = 2
    shows_programs: bool = True
    batch: int = 3
    threshold: float = 0.25
    """The divergence that a test needs: two different outputs among eight programs."""
    labeller: Literal["arbiter", "majority"] = "arbiter"
    keeps_suite: bool = True
    """False applies a test to the pool of the moment, and never to a later program."""
    hard_ranking: bool = True
    weighs_evidence: bool = False
    """The engine, validation, executed oracles, withdrawal, feedback and the early stop."""


METHODS = {
    "default": SearchSettings(weighs_evidence=True, public_tests=None),
    "advermcts": SearchSettings(),
    "one-sample": SearchSettings(attacker=None, thinks=False, rollouts=1, width=1),
    "best-of-n": SearchSettings(attacker=None, thinks=False),
    "thought-mcts": SearchSettings(attacker=None),
    "hidden-verifier": SearchSettings(attacker=None, sees_hidden_tests=True),
}

ABLATIONS: dict[str, dict[str, Any]] = {
    "no-programs": {"shows_programs": False},
    "best-of-n-tests": {"attacker": "best-of-n"},
    "random-tests": {"attacker": "random", "shows_programs": False},
    "majority-vote": {"labeller": "majority"},
    "no-attacker-tree": {"attacker": "direct"},
    "single-test": {"batch": 1},
    "no-global-suite": {"keeps_suite": False},
    "soft-ranking": {"hard_ranking": False},
}


def settings_for(method: str, ablations: Iterable[str] = (), **counts: int | None) -> SearchSettings:
    """A method's settings, with its ablations applied and the counts that the user gave."""
    if method not in METHODS:
        raise UserError(f"unknown method {method!r}: choose from {', '.join(METHODS)}")
    settings = METHODS[method]
    changes: dict[str, Any] = {}
    for name in dict.fromkeys(ablations):
        if name not in ABLATIONS:
            raise UserError(f"unknown ablation {name!r}: choose from {', '.join(ABLATIONS)}")
        if settings.attacker is None:
            raise UserError(f"{name} changes the attacker, and {method} has none")
        if "attacker" in changes.keys() & ABLATIONS[name].keys():
            raise UserError(f"{name} replaces the attacker, and so does another of the ablations: choose one")
        changes |= ABLATIONS[name]
    changes.update({name: count for name, count in counts.items() if count is not None})
    return replace(settings, **changes)
