"""Judging a verifier's claim with what the verifier never saw."""

from collections.abc import Callable
from copy import replace

from countercase.agents.generators import BadGenerator, generated_input
from countercase.agents.reward import Facts
from countercase.agents.transcript import Claim
from countercase.attack.arena import Arena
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
    facts = replace(facts, generator_ran=True)
    [legality] = arena.legality([input])
    if legality.strength != "proven":
        return replace(facts, note=legality.reason)
    return _with_failure(replace(facts, legal=True), arena, candidate, input)


def _with_failure(facts: Facts, arena: Arena, candidate: Program, input: bytes) -> Facts:
    judge = arena.lenient_judge
    [answer] = arena.answers([input])
    if answer is None and (arena.has_oracle or arena.problem.interactor):
        return replace(facts, note="no reference passes this input")
    ruling = judge.rule(input, answer, judge.run(candidate, input))
    # A fresh process costs more than all the rest, so it is kept for what a warm one or a busy machine could get
    # wrong, and for overturning the official tests.
    overturns = facts.true_verdict is Verdict.AC and ruling.verdict is not Verdict.AC
    if overturns or ruling.verdict in (Verdict.TLE, Verdict.MLE):
        ruling = judge.rule(input, answer, judge.confirm(candidate, input))
    if ruling.verdict is Verdict.CE:
        return replace(facts, note="the candidate does not compile, which no input shows")
    if not ruling.certain:
        return replace(facts, note="nothing can decide whether the candidate's output is right")
    if ruling.verdict is Verdict.AC:
        return replace(facts, note="the candidate passes")
    return replace(facts, failure=ruling.verdict)
