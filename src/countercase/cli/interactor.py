"""`countercase interactor`."""

from countercase.cli.options import OutFile
from countercase.cli.shell import RUNNING, ProblemArgument, Shell, shared


@shared(RUNNING)
def command(shell: Shell, problem: ProblemArgument, out: OutFile = None) -> None:
    """Write an interactor's skeleton, for an interactive problem that has none."""
    from countercase.cli.blocks import show_skeleton
    from countercase.commands.skeletons import interactor

    with shell.working() as options:
        result = interactor(problem, out=out, **options)
    show_skeleton(shell, result)
