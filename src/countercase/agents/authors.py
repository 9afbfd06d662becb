"""Giving a problem the tools that it lacks, written by a model once and kept."""

from collections.abc import Callable

from countercase import store
from countercase.agents.written_brute_forces import as_brute_forces, write_brute_forces
from countercase.agents.written_checkers import accepts_other_answers, with_checkers, write_checkers
from countercase.agents.written_specs import WrittenSpec, read_spec_of, write_specs
from countercase.attack.arena import Arena
from countercase.cache import cache_folder, keep, locked
from countercase.inputs.spec import Spec
from countercase.llm.model import Model
from countercase.problem.model import Problem, read_data
from countercase.progress import Progress, silent

FORMAT = 1


def equip(arena: Arena, model: Model, *, seed: int = 0, progress: Progress = silent) -> Arena:
    """The arena with each written tool that it needs and that passed its checks; the same arena if there is none."""
    problem = arena.problem
    if not _can_check_tools(problem):
        return arena
    if spec := write_spec(arena, model, seed=seed, progress=progress):
        arena = arena.changed(spec=spec)
    lacks_checker = not problem.comparison.determined and problem.checker is None
    if arena.has_oracle and not lacks_checker:
        return arena
    judge = arena.judge
    if lacks_checker:
        progress("the model is writing checkers")
        checkers = _kept("checkers", problem, model, seed, lambda: write_checkers(arena.judge, model, seed))
        if not checkers:
            return arena
        judge = with_checkers(judge, checkers)
    progress("the model is writing brute forces")
    sources = _kept("brute forces", judge.problem, model, seed, lambda: write_brute_forces(judge, model, seed))
    brute_forces = as_brute_forces(sources)
    if not brute_forces:
        return arena
    if lacks_checker and not accepts_other_answers(judge, arena, [*arena.references, *brute_forces], seed):
        return arena
    return arena.changed(judge=judge, references=list(dict.fromkeys([*arena.references, *brute_forces])))


def write_spec(arena: Arena, model: Model, *, seed: int = 0, progress: Progress = silent) -> Spec | None:
    """A better spec than the arena's, or None if it needs none or the model wrote none. The user's own always stays."""
    problem, read = arena.problem, read_spec_of(arena)
    enough = read is not None and (read.complete or problem.validators or isinstance(read, WrittenSpec))
    if enough or problem.spec_source or not _can_check_tools(problem):
        return None
    progress("the model is writing the input spec")
    kind = "specs", read and read.source, bool(problem.validators)
    sources = _kept(kind, problem, model, seed, lambda: write_specs(arena, model, seed))
    return WrittenSpec(sources, read, arena.judge.runner) if sources else None


def _can_check_tools(problem: Problem) -> bool:
    answered = bool(problem.samples) and all(test.answer is not None for test in problem.samples)
    return answered and bool(problem.statement.text) and problem.interactor is None


def _kept(kind: object, problem: Problem, model: Model, seed: int, write: Callable[[], list[str]]) -> list[str]:
    """Written once, however many threads and processes ask. A failure is kept too: another seed tries again."""
    samples = [(read_data(test.input), read_data(test.answer or b"")) for test in problem.samples]
    rules = problem.limits, problem.comparison, problem.function, problem.checker
    key = store.digest(FORMAT, kind, model.name, seed, problem.statement.text, samples, rules)
    path = cache_folder("tools") / f"{key}.json"
    with locked(path.with_suffix(".lock")):
        sources: list[str] | None = store.load(path)
        if sources is None:
            sources = write()
            keep(path, sources)
    return sources
