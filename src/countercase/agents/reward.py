"""Arbiter's reward, as a pure function of what the hidden judge found."""

from dataclasses import dataclass

from countercase.problem.model import Verdict

LONG_DIAGNOSIS_TOKENS = 1000


@dataclass(frozen=True)
class Facts:
    true_verdict: Verdict
    """By the official tests."""
    predicted: Verdict | None
    """None when the episode ended without submitting."""
    diagnosis_tokens: int = 0
    generator_ran: bool = False
    """It ended normally twice, and printed the same both times."""
    legal: bool = False
    failure: Verdict | None = None
    """How the candidate fails on the legal input, if it does."""
    note: str = ""
    """Why the input got no further."""

    @property
    def verdict_right(self) -> bool:
        """As between AC and not AC."""
        return self.predicted is not None and (self.predicted is Verdict.AC) == (self.true_verdict is Verdict.AC)

    @property
    def broke(self) -> bool:
        return self.generator_ran and self.legal and self.failure is not None

    @property
    def kind_right(self) -> bool:
        return self.broke and self.failure is self.predicted

    @property
    def overturned(self) -> bool:
        return self.broke and self.true_verdict is Verdict.AC


def reward(facts: Facts, *, false_accept_penalty: float = 0.0) -> float:
    """The sum of the published rows. `false_accept_penalty` is the paper's lambda."""
    accepts = facts.predicted is Verdict.AC
    rejects = facts.predicted is not None and not accepts
    rows = (
        (accepts and facts.verdict_right, 1.00),
        (accepts and not facts.verdict_right, -false_accept_penalty),
        (rejects and facts.verdict_right, 0.05),
        (rejects and facts.generator_ran, 0.05),
        (rejects and facts.generator_ran and facts.legal, 0.10),
        (rejects and facts.broke, 0.75),
        (rejects and facts.kind_right, 0.05),
        (rejects and facts.overturned, 0.10),
        (facts.diagnosis_tokens > LONG_DIAGNOSIS_TOKENS, -0.05),
    )
    # Rounded, because length control asks which rollouts share the top reward.
    return round(sum((amount for earned, amount in rows if earned), 0.0), 9)
