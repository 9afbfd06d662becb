"""What an attack found, with the evidence for it."""

from dataclasses import dataclass, field

from countercase.evidence.legs import Leg
from countercase.evidence.rules import Status
from countercase.problem.model import Verdict


@dataclass(frozen=True)
class Counterexample:
    input: bytes
    generator: str
    """A stand-alone, deterministic Python 3 program that prints the input."""
    expected: bytes | None
    """The oracle's answer, where it has one."""
    actual: bytes
    legal: Leg
    wrong: Leg
    dialogue: bytes | None = None
    """For an interactive problem, each line with who said it."""


@dataclass(frozen=True)
class Outcome:
    status: Status
    verdict: Verdict
    diagnosis: str
    counterexample: Counterexample | None = None
    """None for `survived` and for a compile error."""
    runs: int = 0
    """How many inputs were tried."""
    compared: int = 0
    """How many of them had an oracle's answer, or a checker's or an interactor's ruling."""
    tried: dict[str, int] = field(default_factory=dict)
    """Inputs by strategy."""
    set_up_error: str = ""
    """What this machine lacks to build or run the program."""
