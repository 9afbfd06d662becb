"""One table of programs and inputs, on which every user of the rules of evidence must agree."""

from copy import replace
from types import SimpleNamespace

import pytest
from support.problems import problem_with, python

import countercase
from countercase.agents.hidden_judge import judge_claim
from countercase.agents.transcript import Claim
from countercase.commands.arena import arena_with
from countercase.evidence.legs import Leg
from countercase.experiments.data.row import Candidate, Row
from countercase.experiments.tasks.referee import Hack, Referee
from countercase.judging.judge import Judge
from countercase.problem.model import Comparison, Limits, Program, Tool, Verdict
from countercase.solving.record import Attempt, FoundTest, SearchRecord
from countercase.solving.settings import SearchSettings
from countercase.solving.suite import Suite

REFERENCE = python("print(input())", "reference")
ONLY_5_AND_7 = Tool(python("raise SystemExit(42 if input() in '57' else 43)"), "icpc")
PROBLEM = problem_with('s.choice("n", [5, 7])', "5\n", "5\n", seconds=0.3, validators=(ONLY_5_AND_7,))
NO_LIMITS_STATED = Limits(time=0.3, memory=64, defaulted=("time", "memory"))
SPIN = "while time.process_time() < {}: pass"

# What the program does on 7, what differs in the problem, and the verdict if that breaks it.
TABLE = {
    "right": ("pass", {}, None),
    "wrong": ("n = 8", {}, Verdict.WA),
    "crash": ("[][n]", {}, Verdict.RE),
    "endless": (SPIN.format(99), {}, Verdict.TLE),
    "greedy": ("x = b'x' * 10**8", {"limits": Limits(time=2, memory=64)}, Verdict.MLE),
    "a little over a default limit": (SPIN.format(0.5), {"limits": NO_LIMITS_STATED}, None),
    "far over a default limit": (SPIN.format(99), {"limits": NO_LIMITS_STATED}, Verdict.TLE),
    "over the default memory": ("x = b'x' * 10**8", {"limits": replace(NO_LIMITS_STATED, time=2)}, None),
    "one of many answers": ("n = 8", {"comparison": Comparison(many_answers=True)}, None),
    "perhaps one of many": ("n = 8", {"comparison": Comparison(unplaced="it may be free")}, None),
    "within twice the tolerance": ("n = 7.15", {"comparison": Comparison(absolute_tolerance=0.1)}, None),
    "wrong in a warm run only": ("n += not sys.flags.hash_randomization", {}, None),
    "right before Python 3.11": ("str(10**5000)", {}, None),
}


def by_hack(problem, program, runner):
    result = countercase.hack(problem, program, ref=[REFERENCE], budget=60, runner=runner)
    return result.verdict if result.status == "broken" else None


def by_select(problem, program, runner):
    result = countercase.select(problem, [program, REFERENCE], ref=[REFERENCE], budget=60, runner=runner)
    [entry] = [entry for entry in result.ranking if entry.name == program.name]
    return entry.disproof and entry.disproof.verdict


def by_suite(problem, program, runner):
    proven, record = Leg("proven", ""), SearchRecord()
    record.tests.append(FoundTest(b"7\n", b"7\n", "engine", "oracle", proven, proven))
    context = SimpleNamespace(
        settings=SearchSettings(weighs_evidence=True),
        record=record,
        arena=arena_with(Judge(problem, runner), [REFERENCE]),
        programmer=SimpleNamespace(program=lambda source: Program(source, ".py")),
    )
    Suite(context).test(attempt := Attempt(program.source, [], 1.0))
    return attempt.failures[0].verdict if attempt.killed else None


def by_hidden_judge(problem, program, runner):
    arena = arena_with(Judge(problem, runner), [REFERENCE])
    return judge_claim(arena, program, Claim(Verdict.WA, "", "print(7)")).failure


@pytest.mark.parametrize(("on_seven", "changes", "verdict"), TABLE.values(), ids=TABLE)
def test_all_give_the_same_ruling(runner, on_seven, changes, verdict):
    problem = replace(PROBLEM, **changes)
    program = python(f"import sys, time\nn = int(input())\nif n == 7:\n    {on_seven}\nprint(n)", "candidate")
    rulings = {ask.__name__: ask(problem, program, runner) for ask in (by_hack, by_select, by_suite, by_hidden_judge)}
    assert rulings == dict.fromkeys(rulings, verdict)
    referee = Referee(Row("row", problem, (Candidate("reference", REFERENCE, True),)), runner)
    assert (referee.rule_on_hack(program, "print(7)") == Hack.HACKED) == bool(verdict)
