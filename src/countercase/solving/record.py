"""Everything that a search has seen. It is the search's state, what a run resumes from, and what a report shows."""

from dataclasses import dataclass, field
from typing import Literal

from countercase.evidence.legs import Leg
from countercase.problem.model import Verdict
from countercase.solving.tree import Tree

type Source = Literal["engine", "literal", "generator"]
type Labeller = Literal["oracle", "run", "arbiter", "majority"]


@dataclass
class FailedTest:
    test: int
    """An index into the record's tests."""
    verdict: Verdict
    output: str
    """The start of what the program printed, or how it ended."""


@dataclass
class Attempt:
    """One distinct program that the solver wrote."""

    source: str
    nodes: list[int]
    """The solver's nodes that led to it."""
    public_rate: float
    complaint: str = ""
    """Why it failed a public test or the gate; empty when it passed them all."""
    gated: bool = False
    """Whether the gate refused it."""
    admitted: bool = False
    """Whether it ever entered the pool."""
    failures: list[FailedTest] = field(default_factory=list)
    """The standing tests that it fails."""
    killed: bool = False
    """Whether one of those counts against it for certain. In the default method, only a proven test does."""
    survived: bool = False
    """Whether it fails no test, and survived the engine with an oracle's answers to compare with."""


@dataclass
class FoundTest:
    """A test of the global suite, with the evidence for it."""

    input: bytes
    expected: bytes | None
    """None where only a crash or an exceeded limit fails it."""
    source: Source
    labeller: Labeller
    legal: Leg
    label: Leg
    node: int | None = None
    """The attacker's node that proposed it; None for the engine's."""
    withdrawn: str = ""
    """Why its evidence fell; empty while it stands."""

    @property
    def proven(self) -> bool:
        return self.legal.strength == self.label.strength == "proven"


@dataclass
class SearchRecord:
    solver: Tree = field(default_factory=Tree)
    attacker: Tree = field(default_factory=Tree)
    programs: list[Attempt] = field(default_factory=list)
    tests: list[FoundTest] = field(default_factory=list)
    pool: list[int] = field(default_factory=list)
    """Indices into `programs`, oldest first."""
    rollouts: int = 0
    edition: int = 0
    """Which writing of the brute forces is the oracle."""

    def standing(self) -> list[int]:
        return [index for index, test in enumerate(self.tests) if not test.withdrawn]
