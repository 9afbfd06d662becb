"""The supports of a finding."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Leg:
    """One of a finding's two supports: that the input is legal, or that the run is wrong."""

    strength: Literal["proven", "weak", "refuted"]
    reason: str
    remedy: str = ""
    """What would settle a weak leg."""
    awaits_answer: bool = field(default=False, repr=False)
    """All that is open is a promise about the input's answer."""
    set_up_error: bool = field(default=False, repr=False)
    """This machine lacks something that the program needs, so there is no verdict to give the user."""
