"""`spec`: the description of a problem's legal inputs."""

from dataclasses import dataclass
from typing import Unpack

from countercase.commands.workspace import Options, ProblemLike, open_workspace
from countercase.inputs.origin import Origin, find_spec
from countercase.inputs.sketch import TEMPLATE
from countercase.inputs.spec import Spec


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
        found, origin = find_spec(workspace.problem, workspace.judge.runner)
        written = None
        if workspace.model and not (found and found.complete):
            from countercase.agents.authors import write_spec
            from countercase.attack.arena import Arena

            written = write_spec(Arena(workspace.judge), workspace.model, seed=workspace.seed)
        chosen = written or found or Spec(TEMPLATE, None)
        return SpecResult(chosen.source, chosen.complete, chosen.skipped, origin, written is not None)
