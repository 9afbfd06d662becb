"""Judging a verifier's claim with what the verifier never saw."""

from collections.abc import Callable
from copy import replace

from countercase.agents.generators import BadGenerator, generated_input
from countercase.agents.reward import Facts
from countercase.agents.transcript import Claim
from countercase.attack.arena import Arena
from countercase.evidence.rules import Evidence
from countercase.judging.judge import Judge
from countercase.judging.scores import overall
from countercase.llm.model import estimate_tokens
from countercase.problem.model import Program, Verdict


def official_verdict(judge: Judge, candidate: Program) -> Verdict:
    return overall(judge.test(candidate, until_failure=True))


def judge_claim(
    arena: Arena,
    candidate: Program,
    claim: Claim | None,
    true_verdict: Verdict | None = None,
    *,
    count_tokens: Callable[[str], int] = estimate_tokens,
) -> Facts:
    """The facts that the reward depends on. `arena` holds the official tests, the validator and the reference.

    Pass `true_verdict` where it is stored, to spare the official tests. A failure of ours raises `Fault`.
    """
    true_verdict = true_verdict or official_verdict(arena.judge, candidate)
    if claim is None:
        return Facts(true_verdict, None)
    facts = Facts(true_verdict, claim.verdict, count_tokens(claim.diagnosis))
    if not claim.generator or claim.verdict in (Verdict.AC, Verdict.CE):
        return facts
    try:
        input = generated_input(arena.judge.runner, claim.generator)
    except BadGenerator as error:
        return replace(facts, note=str(error))
    found = arena.rules.rule(candidate, input, known_wrong=true_verdict is not Verdict.AC)
    assert found.legal
    facts = replace(facts, generator_ran=True, legal=found.legal.strength == "proven")
    if found.status == "broken":
        return replace(facts, failure=found.verdict)
    return replace(facts, note=_why_no_break(found) if facts.legal else found.legal.reason)


def _why_no_break(found: Evidence) -> str:
    if found.verdict is Verdict.CE:
        return "the candidate does not compile, which no input shows"
    if found.wrong:
        return found.wrong.reason
    return "the candidate passes" if found.compared else "nothing can decide whether the candidate's output is right"
