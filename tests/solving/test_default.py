import json
from dataclasses import replace

import pytest
from support.maximum import (
    ALSO_RIGHT,
    BRUTE_FORCES,
    FAILS_SAMPLE,
    NEGATIVE,
    NEVER_NEGATIVE,
    PROBLEM,
    RIGHT,
    SPEC,
    Cast,
    answer,
    literals,
    printing,
    shorten_attacks,
)

from countercase.commands.solve import solve
from countercase.problem.model import Comparison, Program, Statement

REFERENCE = [Program(ALSO_RIGHT, ".py")]
RARE = printing("0 if a == [4, 8, 15, 16, 23, 42] else max(a)")
TRIGGER = "6\n4 8 15 16 23 42\n"


@pytest.fixture
def search(runner, request, monkeypatch):
    shorten_attacks(monkeypatch)
    # Written tools and saved searches are kept for a statement, so each test has its own.
    own = replace(PROBLEM, statement=Statement(f"{PROBLEM.statement.text} {request.node.name}"))

    def run(model, spec=SPEC, comparison=PROBLEM.comparison, **settings):
        settings = {"width": 1, "attacker_rollouts": 1, "rollouts": 2, **settings}
        return solve(replace(own, spec_source=spec, comparison=comparison), model=model, runner=runner, **settings)

    return run


def test_a_lone_program_is_attacked_and_its_counterexample_goes_back_to_the_solver(search):
    model = Cast([NEVER_NEGATIVE, RIGHT], BRUTE_FORCES)
    result = search(model, rollouts=16)
    assert (result.source, result.stop, result.rollouts, result.pool) == (RIGHT, "survived", 2, [1])
    (test,) = result.tests
    assert (test.input, test.source, test.labeller, test.proven) == (b"1\n-1\n", "engine", "oracle", True)
    assert "1\n-1\n" in model.prompts_for("program")[1]
    assert NEVER_NEGATIVE in model.prompts_for("thought")[1]
    assert (result.programs[0].killed, result.programs[1].survived) == (True, True)


def sharing_a_mistake(*later_brute_forces, opinion):
    mistaken = [printing("max(a + [0])"), NEVER_NEGATIVE]
    return Cast([RIGHT, NEVER_NEGATIVE], [*mistaken, *later_brute_forces], arbiter=[answer(opinion)])


def test_new_brute_forces_replace_two_that_share_a_mistake(search):
    result = search(sharing_a_mistake(*BRUTE_FORCES, opinion="-1"), width=2)
    assert (result.source, result.stop, [test.expected for test in result.tests]) == (RIGHT, "survived", [b"-1\n"])
    assert sorted((attempt.killed, attempt.source) for attempt in result.programs) == [
        (False, RIGHT),
        (True, NEVER_NEGATIVE),
    ]


def test_a_panel_alone_cannot_overrule_the_brute_forces(search):
    model = Cast([NEVER_NEGATIVE], BRUTE_FORCES * 2, arbiter=[answer("0")])
    result = search(model, rollouts=1)
    assert (result.programs[0].killed, len(model.prompts_for("brute"))) == (True, 4)


def test_a_lone_brute_forces_answer_does_not_ride_on_a_crash(search):
    result = search(Cast([printing("max(x for x in a if x > 0)"), RIGHT], [printing("max(a + [1])")]), rollouts=1)
    assert [(test.proven, test.expected) for test in result.tests] == [(True, None)]


def test_brute_forces_that_differ_are_rewritten_before_they_vouch_for_a_program(search):
    model = Cast([NEVER_NEGATIVE, RIGHT], [printing("max(a + [0])"), RIGHT, *BRUTE_FORCES])
    result = search(model)
    assert (result.source, result.stop, len(model.prompts_for("brute"))) == (RIGHT, "survived", 4)


def test_brute_forces_that_keep_differing_vouch_for_nothing(search):
    result = search(Cast([NEVER_NEGATIVE], [printing("max(a + [0])"), RIGHT] * 3), rollouts=1)
    assert result.stop == "rollouts"


def test_a_lone_brute_force_does_not_convict_against_the_panel(search):
    assert search(Cast([RIGHT], [NEVER_NEGATIVE], arbiter=[answer("-1")]), rollouts=1).tests == []


def test_another_right_answer_to_a_sample_is_admitted_and_outranks_a_match_that_crashes(search):
    crashes, other = printing("max(x for x in a if x > 0)"), printing("min(a)")
    result = search(Cast([crashes, other]), comparison=Comparison(many_answers=True))
    assert (result.source, result.exit_status) == (other, 0)


def test_a_failed_sample_goes_back_to_the_solver_and_costs_no_tools(search):
    result = search(model := Cast([FAILS_SAMPLE]))
    assert "its output" in model.prompts_for("program")[1]
    assert result.calls == 4


def test_a_lone_reference_needs_no_list(search, tmp_path):
    (tmp_path / "ref.py").write_text(ALSO_RIGHT)
    assert search(Cast([RIGHT]), ref=str(tmp_path / "ref.py")).stop == "survived"


def test_without_an_oracle_it_never_stops_early(search):
    result = search(Cast([RIGHT]))
    assert (result.stop, result.programs[0].survived) == ("rollouts", False)


@pytest.mark.parametrize(
    ("written", "source"), [({"input": TRIGGER}, "literal"), ({"generator": f"print({TRIGGER[:-1]!r})"}, "generator")]
)
def test_the_attacker_finds_what_the_engine_missed_before_the_search_stops(search, written, source):
    result = search(Cast([RARE, RIGHT], tests=[json.dumps(written)]), ref=REFERENCE)
    assert (result.source, result.stop) == (RIGHT, "survived")
    assert [(test.source, test.labeller, test.expected) for test in result.tests] == [(source, "oracle", b"42\n")]


def test_an_illegal_input_or_a_broken_generator_makes_no_test(search):
    written = literals("0\n\n", "1\nx\n") + json.dumps({"generator": "1 / 0"})
    result = search(model := Cast([RIGHT], tests=[written]), ref=REFERENCE)
    assert (result.tests, result.stop, model.prompts_for("arbiter")) == ([], "survived", [])


def test_a_guess_needs_the_whole_panel(search):
    split = [answer("-3"), answer("0"), answer("-3")]
    assert search(Cast([RIGHT, NEVER_NEGATIVE], tests=[literals(NEGATIVE)], arbiter=split)).tests == []
    result = search(Cast([NEVER_NEGATIVE, RIGHT], tests=[literals(NEGATIVE)], arbiter=[answer("-3")]))
    assert (result.source, result.tests[0].labeller, result.tests[0].proven) == (RIGHT, "arbiter", False)


def misled(*later_opinions):
    opinions = [answer("0")] * 3 + list(later_opinions)
    return Cast([RIGHT, NEVER_NEGATIVE, ALSO_RIGHT], tests=[literals(NEGATIVE)], arbiter=opinions)


def test_a_test_is_withdrawn_with_its_penalties_when_a_new_panel_sides_with_two_programs(search):
    result = search(misled(answer("-3")), rollouts=3)
    assert "two programs agree" in result.tests[0].withdrawn
    assert [node.reward for node in result.trees["solver"].nodes[1:]] == [1.0, 1.0, 1.0]
    assert (sorted(result.pool), result.source) == ([0, 1, 2], RIGHT)


def test_a_test_stands_while_the_panel_is_split(search):
    result = search(misled(answer("-3"), answer("0")), rollouts=3)
    assert (result.tests[0].withdrawn, result.source) == ("", NEVER_NEGATIVE)


def test_a_guess_ranks_programs_but_neither_kills_nor_bars_them(search):
    result = search(model := misled(answer("-3"), answer("0")), rollouts=3)
    assert [(len(attempt.failures), attempt.killed) for attempt in result.programs] == [
        (1, False),
        (0, False),
        (1, False),
    ]
    assert result.pool == [0, 1, 2]
    assert not any(NEGATIVE in prompt for prompt in model.prompts_for("program"))


def test_an_oracle_that_comes_later_overturns_a_guess(search):
    assert search(misled()).source == NEVER_NEGATIVE
    result = search(misled(), ref=REFERENCE, resume=True, rollouts=3)
    assert result.tests[0].withdrawn == "the oracle gives another answer"
    assert (result.source, result.stop) == (RIGHT, "survived")


def test_a_stricter_spec_withdraws_a_test_that_it_makes_illegal(search):
    search(misled())
    result = search(misled(), spec=SPEC.replace("-10**9", "0"), resume=True)
    assert "not legal" in result.tests[0].withdrawn
    assert result.source == RIGHT


def test_one_doubter_is_enough_against_a_crash_that_nothing_vouches_for(search):
    spec, opinions = f'SKIPPED = ["Some integer is positive."]\n{SPEC}', ['{"valid": false}', answer(None)]
    assert search(Cast([printing("max(x for x in a if x > 0)")], arbiter=opinions), spec, rollouts=1).tests == []


def test_a_crash_under_an_incomplete_spec_is_suspect_unless_the_arbiter_finds_the_input_invalid(search):
    spec = f'SKIPPED = ["Some integer is positive."]\n{SPEC}'
    crashes = printing("max(x for x in a if x > 0)")
    assert search(Cast([crashes], arbiter=['{"valid": false}']), spec, rollouts=1).tests == []
    result = search(Cast([crashes], arbiter=[answer(None)]), spec, rollouts=1)
    assert [(test.labeller, test.proven) for test in result.tests] == [("run", False)]
    assert (result.programs[0].killed, result.exit_status) == (False, 3)
