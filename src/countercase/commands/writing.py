"""What the commands that write programs share."""

from countercase.commands.workspace import Workspace
from countercase.errors import UserError
from countercase.judging.judge import Judge
from countercase.judging.submissions import with_derived_time_limit


def official_judge(workspace: Workspace) -> Judge:
    """The judge of the whole problem. Only a `CappedJudge` and the upper-bound baseline may use its hidden tests."""
    if not workspace.problem.statement.text.strip():
        raise UserError(f"{workspace.problem.name} has no statement to show the model: save it as statement.md")
    return with_derived_time_limit(workspace.judge, workspace.progress)
