"""Play a problem as in a contest: chains of revisions for each subtask, and a cap on submissions."""

from dataclasses import dataclass
from typing import Unpack

from countercase.agents.contest import for_subtask, queue, scored_subtasks, submit_in_turn
from countercase.agents.contest_judge import CappedJudge, Marks, marks_for
from countercase.agents.contest_score import contest_score, expected_score
from countercase.agents.programmer import Programmer, blank_program
from countercase.agents.repair import Chain, Reviser, run_chains
from countercase.agents.repair_checks import judge_checks, model_checks
from countercase.agents.repair_verifiers import feedback_parts
from countercase.commands.arena import public_arena
from countercase.commands.workspace import Options, ProblemLike, check_counts, open_workspace
from countercase.commands.writing import official_judge
from countercase.llm.meter import Metered
from countercase.problem.model import Subtask

_WHOLE_PROBLEM = "all"


@dataclass(frozen=True)
class ContestResult:
    source: str | None
    """The submission with the most points."""
    suffix: str
    score: float
    """What the submissions earned, counting the best for each subtask."""
    expected_score: float
    """The mean of `score` over every order of submission. Finding it judges the other programs, after the contest."""
    cap: int
    submissions: list[Marks]
    subtasks: dict[str, list[Chain]]
    calls: int
    tokens: int
    command: str = "contest"


def contest(
    problem: ProblemLike,
    *,
    chains: int = 50,
    rounds: int = 5,
    submissions: int = 50,
    feedback: str = "counterexample",
    verifier: str | None = None,
    language: str = "python",
    **options: Unpack[Options],
) -> ContestResult:
    """The problem's official tests play the real judge. With several subtasks the verifier defaults to `arbiter`."""
    check_counts(chains=chains, submissions=submissions)
    check_counts(0, rounds=rounds)
    parts = feedback_parts(feedback)
    with open_workspace(problem, options) as workspace:
        model = Metered(workspace.required_model("contest"))
        official = official_judge(workspace)
        capped, blank = CappedJudge(official, submissions), blank_program(language)
        scored = scored_subtasks(official.problem)
        # The engine draws inputs for the whole problem, which would reject a right solution of one subtask.
        chosen = verifier or ("arbiter" if len(scored) > 1 else "engine")

        def reviser(subtask: Subtask | None) -> Reviser:
            arena = public_arena(workspace, for_subtask(official.problem, subtask))
            checks = model_checks(arena, model, chosen, budget=workspace.budget, seed=workspace.seed)
            if feedback == "judge":
                checks = judge_checks(arena, capped, subtask)
            return Reviser(Programmer(arena.problem, model, blank), checks, parts, rounds, workspace.seed)

        revisers = {task.name: reviser(task) for task in scored} if len(scored) > 1 else {_WHOLE_PROBLEM: reviser(None)}
        made = {name: [Chain() for _ in range(chains)] for name in revisers}
        # Subtasks take turns, so that a limit on the model does not starve the last of them.
        turns = [(revisers[name], made[name][number]) for number in range(chains) for name in made]
        run_chains(turns, workspace.progress)
        tiers = queue((chain for _, chain in turns), blank, list(capped.submitted))
        workspace.progress("submitting")
        submit_in_turn(capped, tiers, workspace.seed)
        workspace.progress("working out the expected score")
        points = [[(capped.submitted.get(one) or marks_for(official, one)).points for one in tier] for tier in tiers]
    sent = list(capped.submitted.values())
    return ContestResult(
        source=max(sent, key=lambda marks: sum(marks.points)).source if sent else None,
        suffix=blank.suffix,
        score=contest_score([marks.points for marks in sent]),
        expected_score=expected_score(points, submissions),
        cap=submissions,
        submissions=sent,
        subtasks=made,
        calls=model.usage.calls,
        tokens=model.usage.tokens,
    )
