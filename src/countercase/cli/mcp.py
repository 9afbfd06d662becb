"""`countercase mcp`"""

from pathlib import Path
from typing import Annotated

import typer

from countercase.cli.shell import WORKERS, Shell, shared


@shared(WORKERS)
def command(
    shell: Shell, folder: Annotated[Path, typer.Argument(help="The only folder that the server reads.")] = Path()
) -> None:
    """Serve a coding agent over MCP, on standard input and output."""
    from countercase.extras import require_extra

    require_extra("mcp", "the MCP server")
    from countercase.commands.workspace import open_runner
    from countercase.mcp.server import build_server

    with shell.working() as options, open_runner(options) as runner:
        build_server(folder, runner).run()
