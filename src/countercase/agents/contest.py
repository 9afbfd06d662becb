"""Contest mode: the statement for one subtask, and which of the chains' programs go to the real judge."""

import random
from collections.abc import Iterable, Sequence
from copy import replace

from countercase.agents.contest_judge import CappedJudge
from countercase.agents.programmer import public_part
from countercase.agents.repair import Chain
from countercase.llm.templates import render
from countercase.problem.model import Problem, Program, Statement, Subtask, Verdict


def for_subtask(problem: Problem, subtask: Subtask | None) -> Problem:
    """The public part of the problem, with a statement that says which subtask counts."""
    if subtask is None:
        return public_part(problem)
    scored = scored_subtasks(problem)
    place = {"number": scored.index(subtask) + 1, "count": len(scored)}
    text = render("contest_subtask", statement=problem.statement.text, subtask=subtask, **place)
    return replace(public_part(problem), statement=Statement(text, problem.statement.sections))


def scored_subtasks(problem: Problem) -> list[Subtask]:
    return [subtask for subtask in problem.subtasks if subtask.score > 0]


def queue(chains: Iterable[Chain], blank: Program, submitted: Iterable[Program]) -> list[list[Program]]:
    """Each program once, in tiers: those already submitted, those accepted, and the other chains' last revisions."""
    tiers = dict.fromkeys(submitted, 0)
    last = [chain.revisions[-1] for chain in chains if chain.revisions]
    for revision in sorted(last, key=lambda revision: not revision.accepted):
        tiers.setdefault(replace(blank, source=revision.source), 1 if revision.accepted else 2)
    return [[program for program in tiers if tiers[program] == tier] for tier in range(3)]


def submit_in_turn(judge: CappedJudge, tiers: Sequence[Sequence[Program]], seed: int) -> None:
    """Tier by tier, in random order within one, until the cap is reached or a program passes every test."""
    shuffler = random.Random(seed)
    order = [program for tier in tiers for program in shuffler.sample(tier, len(tier))]
    for program in order[: judge.cap]:
        if judge.submit(program).verdict == Verdict.AC:
            return
