"""Settles a statement's promises about the answer, from the reference's answer to one input."""

from collections.abc import Sequence
from copy import replace

from countercase.evidence.legs import Leg
from countercase.evidence.oracle import GIVE_A_REFERENCE, Answer, Oracle
from countercase.evidence.output_check import WRITE_A_CHECKER
from countercase.evidence.output_format import denies_some_solution
from countercase.evidence.promises import Promise
from countercase.judging.judge import Judge
from countercase.problem.model import read_data


def settled(legal: Leg, promises: Sequence[Promise], input: bytes, answer: Answer, oracle: Oracle, judge: Judge) -> Leg:
    """`legal` is the leg of an input of which only these promises are in doubt."""
    if answer.output is None:
        [answer] = oracle.answers([input], 2 * judge.problem.limits.time)
    output = read_data(answer.output or b"")
    if not answer.trusted or oracle.origin == "model":
        return replace(legal, remedy=f"{GIVE_A_REFERENCE}, whose answer can show that")
    bounds = [promise for promise in promises if promise.limit]
    if bounds and not (all(promise.fits(output) for promise in bounds) and oracle.is_exact_on(input)):
        return legal
    if len(bounds) < len(promises) and not _shows_a_solution(input, output, oracle, judge):
        return legal if judge.problem.checker else replace(legal, remedy=f"{legal.remedy}; or {WRITE_A_CHECKER}")
    return Leg("proven", "the reference's answer keeps the statement's promise, and all else is checked")


def _shows_a_solution(input: bytes, answer: bytes, oracle: Oracle, judge: Judge) -> bool:
    return not denies_some_solution(answer) and judge.checker_verifies and oracle.passes_checker(input, answer)
