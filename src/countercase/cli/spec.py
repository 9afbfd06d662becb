"""`countercase spec`."""

from countercase.cli.shell import MODEL, RUNNING, ProblemArgument, Shell, console, shared


@shared(RUNNING, MODEL)
def command(shell: Shell, problem: ProblemArgument) -> None:
    """Print the input spec, to read, save as spec.py and edit."""
    from countercase.cli.blocks import print_notes
    from countercase.cli.shell import printable
    from countercase.commands.spec import spec

    with shell.working() as options:
        result = spec(problem, **options)
    shell.show(result, lambda _console, shown: print(printable(shown.source), end=""))
    if result.origin in ("samples", "none") and not result.written_by_model:
        note = "The input format could not be read from the statement. This is a starting point for you to finish."
        print_notes(console(stderr=True), [note])
