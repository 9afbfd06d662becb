"""Chains of revising a program and verifying the revision."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from countercase.agents.programmer import Programmer, nth_seed
from countercase.agents.repair_checks import Checks
from countercase.agents.repair_verifiers import Assessment, feedback_on
from countercase.llm.model import LimitReached
from countercase.llm.parallel import concurrently
from countercase.problem.model import Program, Verdict
from countercase.progress import Progress

type Stop = Literal["accepted", "undecided", "rounds", "limit", "interrupted"]
_ENDINGS: dict[Verdict | None, Stop] = {Verdict.AC: "accepted", None: "undecided"}


@dataclass
class Revision:
    source: str
    verdict: Verdict | None = None
    """None when the verifier could not decide, or the run ended first."""
    diagnosis: str = ""
    accepted: bool = False
    caught_by_kept: bool = False
    """It failed a sample or a kept counterexample, so the verifier was not called."""


@dataclass
class Chain:
    revisions: list[Revision] = field(default_factory=list)
    """The first is the program that it started from."""
    stop: Stop | None = None


@dataclass(frozen=True)
class Reviser:
    programmer: Programmer
    checks: Checks
    feedback: str
    """As `feedback_parts` gives it."""
    rounds: int
    seed: int

    def extend(self, chain: Chain, number: int, report: Progress) -> None:
        """Run a chain to its end. One that is empty starts with a program written from the statement."""
        seed = nth_seed(self.seed, number)
        latest = self._check(chain.revisions[-1], report) if chain.revisions else None
        for _ in range(self.rounds if latest else self.rounds + 1):
            if latest and latest.verdict in _ENDINGS:
                break
            report(f"writing revision {len(chain.revisions)}")
            if program := self._write(chain, latest, seed):
                chain.revisions.append(Revision(program.source))
                latest = self._check(chain.revisions[-1], report)
        chain.stop = _ENDINGS.get(latest.verdict, "rounds") if latest else "rounds"

    def best(self, chains: Sequence[Chain]) -> tuple[int, Revision]:
        """The best program seen, with the number of its chain. Of equals, the least revised wins."""

        def demerit(place: tuple[int, int]) -> tuple[object, ...]:
            number, depth = place
            revision = chains[number].revisions[depth]
            counts = self.checks.demerits(self.programmer.program(revision.source))
            cleared = revision.accepted and not any(counts)
            return not cleared, revision.verdict == Verdict.CE, counts, revision.verdict is not None, depth

        places = [(number, depth) for number, chain in enumerate(chains) for depth in range(len(chain.revisions))]
        number, depth = min(places, key=demerit)
        return number, chains[number].revisions[depth]

    def _write(self, chain: Chain, latest: Assessment | None, seed: int) -> Program | None:
        if latest is None:
            return self.programmer.write("contest_start", seed)
        source = chain.revisions[-1].source
        return self.programmer.write("repair", seed, source=source, feedback=feedback_on(latest, self.feedback))

    def _check(self, revision: Revision, report: Progress) -> Assessment:
        report("verifying")
        program = self.programmer.program(revision.source)
        regression = self.checks.regression(program)
        assessment = regression or self.checks.verify(program)
        revision.verdict, revision.diagnosis = assessment.verdict, assessment.diagnosis
        revision.accepted, revision.caught_by_kept = assessment.verdict == Verdict.AC, regression is not None
        return assessment


def run_chains(chains: Sequence[tuple[Reviser, Chain]], progress: Progress) -> None:
    """Run the chains concurrently. A limit or Ctrl-C ends them where they are, and is noted as their `stop`."""
    interrupted = threading.Event()

    def run(number: int) -> None:
        def report(doing: str) -> None:
            if interrupted.is_set():
                raise KeyboardInterrupt
            progress(f"chain {number + 1} of {len(chains)}: {doing}")

        reviser, chain = chains[number]
        reviser.extend(chain, number, report)

    cut: Stop = "limit"
    try:
        concurrently(run, range(len(chains)))
    except LimitReached:
        pass
    except KeyboardInterrupt:
        interrupted.set()
        cut = "interrupted"
    for _, chain in chains:
        chain.stop = chain.stop or cut
