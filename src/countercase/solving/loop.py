"""The one loop behind every method: the solver's rollout, then the attacks on its pool."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Literal

from countercase.llm.model import LimitReached
from countercase.problem.model import Test
from countercase.solving.attacker import Attacker, label_as_published
from countercase.solving.challenger import Challenger
from countercase.solving.context import SearchContext, seconds_until
from countercase.solving.gate import Gate
from countercase.solving.solver import Solver
from countercase.solving.suite import Suite

type Stop = Literal["survived", "passed", "rollouts", "limit", "interrupted"]


def search(context: SearchContext, tests: Sequence[Test], gate: Gate | None, save: Callable[[], None]) -> Stop:
    """Advance the context's record until a stopping rule holds. `save` is called whenever it is worth keeping."""
    suite = Suite(context)
    solver = Solver(context, suite, tests, gate)
    evidence = Challenger(context, suite) if context.settings.weighs_evidence else None
    attacker = Attacker(context, suite, evidence.label if evidence else partial(label_as_published, context))
    try:
        if evidence:
            evidence.review()
        while (stop := _reason_to_stop(context)) is None:
            seconds_until(context.deadline)
            solver.rollout()
            if evidence:
                evidence.challenge()
            if context.settings.attacker:
                attacker.iteration()
            if evidence:
                evidence.mark_survivors()
            context.record.rollouts += 1
            save()
        return stop
    except LimitReached, TimeoutError:
        return "limit"
    except KeyboardInterrupt:
        return "interrupted"
    finally:
        save()


def _reason_to_stop(context: SearchContext) -> Stop | None:
    record = context.record
    if any(record.programs[index].survived for index in record.pool):
        return "survived"
    if record.pool and context.settings.attacker is None:
        return "passed"  # With no attacker, nothing later could outrank it.
    return "rollouts" if record.rollouts >= context.settings.rollouts else None
