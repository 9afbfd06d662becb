"""Arbiter's published selection: ask the verifier about each program, and count its acceptances."""

from collections import Counter
from collections.abc import Sequence

from countercase.agents.episode import Episode
from countercase.agents.verifier import verify
from countercase.judging.judge import Judge
from countercase.llm.model import Model
from countercase.llm.parallel import concurrently
from countercase.problem.model import Program, Verdict
from countercase.progress import Progress, silent


def votes(
    judge: Judge, programs: Sequence[Program], model: Model, *, votes: int, seed: int, progress: Progress = silent
) -> list[int]:
    """Each program's AC votes out of `votes`. Identical programs share their episodes."""
    ballots = [(program, seed * votes + vote) for program in dict.fromkeys(programs) for vote in range(votes)]
    finished = []

    def accepts(ballot: tuple[Program, int]) -> bool:
        claim = verify(Episode(judge, ballot[0]), model, seed=ballot[1]).claim
        finished.append(ballot)
        progress(f"{len(finished)} of {len(ballots)} votes are in")
        return claim is not None and claim.verdict is Verdict.AC

    cast = zip(ballots, concurrently(accepts, ballots), strict=True)
    tally = Counter(program for (program, _), accepted in cast if accepted)
    return [tally[program] for program in programs]
