"""The commands, with results short enough for an agent's context."""

import json
from copy import replace
from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from countercase.agents.written_specs import spec_objection
from countercase.commands.arena import arena_with
from countercase.commands.gen import Size, gen
from countercase.commands.hack import hack
from countercase.commands.judge import judge
from countercase.commands.spec import spec
from countercase.inputs.manual import MANUAL
from countercase.inputs.spec import Spec
from countercase.judging.judge import Judge
from countercase.judging.runner import Runner
from countercase.llm.templates import clip
from countercase.mcp.folder import Folder
from countercase.problem.model import Problem
from countercase.serial import to_json

MAX_BUDGET_SECONDS = 300
MAX_INPUTS = 50

SpecSource = Annotated[str | None, Field(description="The source of a spec, in place of the problem's own.")]

_SHOWN_EXAMPLES = 3


@dataclass(frozen=True)
class Commands:
    folder: Folder
    runner: Runner

    def hack(
        self,
        problem: str,
        candidate: str,
        ref: Annotated[str | None, Field(description="A correct program, however slow. It is trusted.")] = None,
        spec: SpecSource = None,
        budget: Annotated[float, Field(gt=0, le=MAX_BUDGET_SECONDS, description="Seconds of searching.")] = 10,
        seed: int = 0,
    ) -> str:
        """Find the smallest legal input that breaks the candidate. The status is broken, suspect or survived."""
        references = [self.folder.program(ref)] if ref else []
        loaded, program = self._problem(problem, spec), self.folder.program(candidate)
        result = _plain(hack(loaded, program, ref=references, budget=budget, seed=seed, runner=self.runner))
        for key in ("input", "expected", "actual", "dialogue"):
            result[key] = result[key] and clip(result[key])
        return json.dumps(
            {key: value for key, value in result.items() if key not in ("source", "usage", "transcripts")}
        )

    def judge(self, problem: str, programs: list[str]) -> str:
        """Run programs on the problem's tests, until each one's first failure."""
        loaded = [self.folder.program(path) for path in programs]
        return to_json(judge(self.folder.problem(problem), loaded, until_failure=True, runner=self.runner))

    def gen(
        self,
        problem: str,
        count: Annotated[int, Field(ge=1, le=MAX_INPUTS)] = 5,
        size: Size = "small",
        spec: SpecSource = None,
        seed: int = 0,
    ) -> str:
        """Legal inputs. Long ones are shown with their middle dropped."""
        result = gen(self._problem(problem, spec), count=count, size=size, seed=seed, runner=self.runner)
        return json.dumps(_plain(replace(result, inputs=[])) | {"inputs": [clip(input) for input in result.inputs]})

    def spec(self, problem: str) -> str:
        """The problem's input spec, the sentences that it does not enforce, and the manual for writing one."""
        return json.dumps(_plain(spec(self.folder.problem(problem), runner=self.runner)) | {"manual": MANUAL})

    def check_spec(self, problem: str, spec: Annotated[str, Field(description="The source of a spec.")]) -> str:
        """Check that a spec accepts the samples and generates nothing known to be illegal, and see what it draws."""
        # The spec under test may be a new version of the one in the folder.
        arena = arena_with(Judge(replace(self.folder.problem(problem), spec_source=None), self.runner))
        if objection := spec_objection(arena, spec):
            return json.dumps({"passed": False, "error": objection})
        checked = Spec(spec, self.runner)
        examples = [clip(input) for input in checked.sample(_SHOWN_EXAMPLES)]
        return json.dumps({"passed": True, "skipped": checked.skipped, "examples": examples})

    def _problem(self, path: str, spec: str | None) -> Problem:
        problem = self.folder.problem(path)
        return replace(problem, spec_source=spec) if spec else problem


def _plain(result: object) -> dict[str, Any]:
    return dict(json.loads(to_json(result)))
