"""`spec`: the description of a problem's legal inputs."""

from dataclasses import dataclass
from typing import Unpack

from countercase.commands.arena import arena_with
from countercase.commands.workspace import Options, ProblemLike, open_workspace
from countercase.inputs.sketch import TEMPLATE
from countercase.inputs.spec import Origin, Spec


@dataclass(frozen=True)
class SpecResult:
    source: str
    complete: bool
    skipped: tuple[str, ...]
    """Sentences of the statement that it does not enforce."""
    origin: Origin
    written_by_model: bool = False
    command: str = "spec"


def spec(problem: ProblemLike, **options: Unpack[Options]) -> SpecResult:
    """The problem's spec. If the statement cannot be read it is a starting point; a `model` is asked to complete it."""
    with open_workspace(problem, options) as workspace:
        arena, written = arena_with(workspace.judge), None
        if workspace.model and not (arena.spec and arena.spec.complete):
            from countercase.agents.authors import write_spec

            written = write_spec(arena, workspace.model, seed=workspace.seed)
        chosen = written or arena.spec or Spec(TEMPLATE, None)
        return SpecResult(chosen.source, chosen.complete, chosen.skipped, arena.spec_origin, written is not None)
