"""`check` and `stress`: the engine in a verifier's hands. They inform the verifier and are never evidence."""

from countercase.agents.calls import Check, Stress
from countercase.agents.generators import BadGenerator, generated_input
from countercase.attack.arena import Arena
from countercase.attack.findings import as_case
from countercase.attack.search import attack
from countercase.errors import UserError
from countercase.inputs.spec import Spec
from countercase.llm.templates import render
from countercase.problem.model import Program

STRESS_SECONDS = 10.0


def check(arena: Arena, candidate: Program, call: Check) -> str:
    if call.generator:
        try:
            input = generated_input(arena.judge.runner, call.generator)
        except BadGenerator as error:
            return str(error)
    elif call.input is not None:
        input = call.input.encode()
    else:
        return "Give an input or a generator."
    input = as_case(arena, input).data
    [legality] = arena.legality([input])
    if legality.strength == "refuted":
        return f"The input is illegal: {legality.reason}"
    [answer] = arena.answers([input])
    ruling = arena.lenient_judge.rule(input, answer, arena.judge.confirm(candidate, input))
    return render("checked", legality=legality, answer=answer, ruling=ruling)


def stress(arena: Arena, candidate: Program, call: Stress, seconds: float, seed: int) -> str:
    try:
        armed = arena.changed(
            spec=Spec(call.spec, arena.judge.runner, "model") if call.spec else None,
            references=[Program(call.brute_force, ".py", "your brute force", origin="model")],
            generator=Program(call.generator, ".py", "your generator", origin="model") if call.generator else None,
        )
        outcome = attack(armed, candidate, budget=min(seconds, STRESS_SECONDS), seed=seed, until_difference=True)
    except UserError as error:
        return f"The stress test did not run: {error}"
    return render("stressed", outcome=outcome)
