"""What the commands that write programs share."""

from collections.abc import Sequence

from countercase.agents.programmer import public_part
from countercase.attack.arena import Arena
from countercase.commands.workspace import ProgramLike, Workspace, as_programs
from countercase.errors import UserError
from countercase.judging.judge import Judge
from countercase.judging.submissions import with_derived_time_limit
from countercase.problem.model import Problem


def official_judge(workspace: Workspace) -> Judge:
    """The judge of the whole problem. Only a `CappedJudge` and the upper-bound baseline may use its hidden tests."""
    if not workspace.problem.statement.text.strip():
        raise UserError(f"{workspace.problem.name} has no statement to show the model: save it as statement.md")
    return with_derived_time_limit(workspace.judge, workspace.progress)


def public_arena(workspace: Workspace, problem: Problem, ref: ProgramLike | Sequence[ProgramLike] = ()) -> Arena:
    """An arena whose only oracles are the user's references, never a package's own solutions."""
    judge = Judge(public_part(problem), workspace.judge.runner)
    return Arena(judge, references=as_programs(ref))
