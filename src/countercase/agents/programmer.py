"""The model as the author of solutions: what it may see, and how it is asked for one."""

from copy import replace
from dataclasses import dataclass

from countercase.errors import UserError
from countercase.judging.installations import installation_of
from countercase.judging.languages import languages
from countercase.judging.toolchains import language_of
from countercase.llm.extract import program_in
from countercase.llm.model import Model, Request
from countercase.llm.templates import prompt
from countercase.problem.model import Data, Problem, Program, Verdict


@dataclass(frozen=True)
class Feedback:
    """What a programmer is told about a failure. Parts left out are not shown."""

    verdict: Verdict | None = None
    diagnosis: str = ""
    generator: str = ""
    input: Data | None = None
    expected: Data | None = None
    actual: Data | None = None


def public_part(problem: Problem) -> Problem:
    """The problem without its hidden tests and its own solutions, so that no prompt or oracle can come to hold them."""
    return replace(problem, tests=problem.samples, submissions=(), subtasks=())


def nth_seed(seed: int, number: int) -> int:
    """For one chain or rollout of a run. Runs with different seeds share none."""
    return seed * 1_000_000 + number


def blank_program(language: str) -> Program:
    """Refuses a language that cannot be run here, before any model call is spent on it."""
    row = languages().get("cpp" if language.lower() == "c++" else language.lower())
    if row is None:
        raise UserError(f"unknown language {language!r}: choose from {', '.join(languages())}")
    installation_of(row)
    return Program("", row.suffixes[0], language=row.name)


@dataclass(frozen=True)
class Programmer:
    problem: Problem
    model: Model
    blank: Program
    """An empty program in the language to write."""

    def request(self, template: str, seed: int, **values: object) -> Request:
        language = language_of(self.blank).name
        return Request(prompt(template, problem=self.problem, language=language, **values), seed=seed)

    def write(self, template: str, seed: int, **values: object) -> Program | None:
        """None when the reply holds no program, as when it was cut short."""
        (reply,) = self.model.sample(self.request(template, seed, **values))
        written = program_in(reply, self.blank.suffix, defines=self.problem.function)
        return written and self.program(written.source)

    def program(self, source: str) -> Program:
        return replace(self.blank, source=source)
