from dataclasses import replace

import pytest
from support.maximum import (
    ALSO_RIGHT,
    FAILS_SAMPLE,
    NEGATIVE,
    NEVER_NEGATIVE,
    PROBLEM,
    RIGHT,
    RISING,
    SECRETS,
    SKIPS_LAST,
    Cast,
    answer,
    literals,
    printing,
    shorten_attacks,
)

from countercase.commands.solve import solve
from countercase.llm.model import Reply, Usage
from countercase.problem.model import Test
from countercase.solving.settings import ABLATIONS, METHODS


@pytest.fixture
def search(runner, monkeypatch):
    shorten_attacks(monkeypatch)

    def run(model, problem=PROBLEM, method="advermcts", **settings):
        settings = {"width": 1, "attacker_rollouts": 1, "rollouts": 2, **settings}
        return solve(problem, method=method, model=model, runner=runner, **settings)

    return run


def splitting(*programs, **roles):
    return Cast(programs, **{"tests": [literals(NEGATIVE)], "arbiter": [answer("-3")], **roles})


def rewards(result):
    return [node.reward for node in result.trees["solver"].nodes[1:]]


def test_a_test_that_splits_the_pool_penalises_the_wrong_program(search):
    result = search(splitting(NEVER_NEGATIVE, RIGHT))
    assert result.source == RIGHT
    assert [(test.input, test.expected, test.labeller) for test in result.tests] == [(b"1\n-3\n", b"-3\n", "arbiter")]
    assert rewards(result) == [0.9, 1.0]


def test_a_late_penalty_lowers_the_values_along_the_path(search):
    result = search(splitting(NEVER_NEGATIVE, SKIPS_LAST, tests=[literals("2\n-2 -1\n")], arbiter=[answer(-1)]))
    assert [node.value for node in result.trees["solver"].nodes] == [0.9, 0.9, 0.9]
    assert result.exit_status == 1


def test_admission_needs_every_public_test_and_the_whole_suite(search):
    later = printing("max(a + [0])")
    result = search(splitting(NEVER_NEGATIVE, RIGHT, FAILS_SAMPLE, later, ALSO_RIGHT), rollouts=5)
    assert [attempt.admitted for attempt in result.programs] == [True, True, False, False, True]
    assert rewards(result) == [0.9, 1.0, 0.0, 0.9, 1.0]


def test_a_full_pool_evicts_the_lowest_scored_and_then_the_oldest(search):
    programs = (RIGHT, NEVER_NEGATIVE, ALSO_RIGHT, printing("max(set(a))"))
    assert search(splitting(*programs), rollouts=3, pool_size=2).pool == [0, 2]
    assert search(splitting(*programs), rollouts=4, pool_size=2).pool == [2, 3]


def test_the_attacker_waits_for_two_different_programs(search):
    result = search(model := splitting(NEVER_NEGATIVE), rollouts=3)
    assert not model.prompts_for("tests")
    assert result.programs[0].nodes == [1, 2, 3]


def test_the_attackers_tree_lasts_between_iterations(search):
    model = splitting(NEVER_NEGATIVE, RIGHT, strategy=["negatives", "one negative", "third", "fourth"])
    result = search(model, rollouts=3, attacker_rollouts=2)
    assert result.trees["attacker"].steps(4) == ["negatives", "one negative", "third", "fourth"]
    assert [node.reward for node in result.trees["attacker"].nodes[1:]] == [1.0, 0, 0, 0]
    assert result.tests[0].node == 1
    assert "negatives" in model.prompts_for("tests")[-1]


def test_the_most_divergent_test_of_a_batch_is_kept(search):
    batch = literals("1\n4\n", RISING, "2\n-2 -1\n")
    model = splitting(RIGHT, NEVER_NEGATIVE, SKIPS_LAST, tests=[batch], arbiter=[answer("-1")])
    result = search(model, rollouts=1, width=3)
    assert [test.input for test in result.tests] == [b"2\n-2 -1\n"]


def test_divergence_below_the_threshold_is_not_put_to_the_arbiter(search):
    model = splitting(NEVER_NEGATIVE, *(printing(f"max(a) + 0 * {number}") for number in range(8)))
    result = search(model, rollouts=1, width=9, pool_size=9)
    assert result.trees["attacker"].nodes[1].reward == pytest.approx(2 / 9)
    assert not model.prompts_for("arbiter")


@pytest.mark.parametrize("ruling", ['{"valid": false}', '{"valid": true, "output": null}', "Hard to say."])
def test_an_invalid_or_ambiguous_test_is_dropped(search, ruling):
    assert search(splitting(NEVER_NEGATIVE, RIGHT, arbiter=[ruling])).tests == []


def test_a_wrong_label_kills_a_correct_program_as_published(search):
    assert search(splitting(RIGHT, NEVER_NEGATIVE, arbiter=[answer("0")])).source == NEVER_NEGATIVE


def test_priors_come_from_the_models_likelihoods(search):
    thoughts = [Reply(text, {}, Usage(1), logprob=logprob) for text, logprob in [("unlikely", -9), ("likely", -1)]]
    result = search(Cast([FAILS_SAMPLE], thought=thoughts), width=2)
    assert result.trees["solver"].steps(3)[0] == "likely"


def test_the_public_rate_ranks_first_unless_the_ranking_is_soft(search):
    samples = [Test(str(n), b"2\n%d 0\n" % n, b"%d\n" % n, sample=True) for n in range(1, 6)]
    problem = replace(PROBLEM, tests=tuple(samples))
    nearly = printing("max(a) % 5")
    inputs = [f"2\n-{n} -1\n" for n in (2, 3, 4)]

    def best(**settings):
        model = splitting(nearly, NEVER_NEGATIVE, SKIPS_LAST, tests=[*map(literals, inputs)], arbiter=[answer("-1")])
        return search(model, problem, rollouts=3, attacker_rollouts=3, **settings).source

    assert best() == NEVER_NEGATIVE
    assert best(ablations=["soft-ranking"]) == nearly


def test_only_five_tests_are_public(search):
    samples = [Test(str(n), b"1\n%d\n" % n, b"%d\n" % n, sample=True) for n in (1, 2, 3, 4, 5, -6)]
    result = search(Cast([NEVER_NEGATIVE]), replace(PROBLEM, tests=tuple(samples)), rollouts=1)
    assert result.programs[0].public_rate == 1


def test_without_programs_the_attacker_sees_none(search):
    for ablations, shown in [((), True), (["no-programs"], False), (["random-tests"], False)]:
        search(model := splitting(NEVER_NEGATIVE, RIGHT), ablations=ablations)
        assert any(RIGHT in prompt for prompt in model.prompts_for("tests") + model.prompts_for("strategy")) == shown


@pytest.mark.parametrize(("ablation", "kept"), [("no-attacker-tree", 2), ("random-tests", 2), ("best-of-n-tests", 1)])
def test_attackers_without_a_tree_ask_for_no_strategy(search, ablation, kept):
    model = splitting(NEVER_NEGATIVE, RIGHT, tests=[literals(NEGATIVE), literals("2\n-3 -4\n")])
    result = search(model, ablations=[ablation], attacker_rollouts=2)
    assert (len(result.tests), len(result.trees["attacker"].nodes), model.prompts_for("strategy")) == (kept, 1, [])


def test_a_single_test_is_the_whole_batch(search):
    model = splitting(NEVER_NEGATIVE, RIGHT, tests=[literals("1\n4\n", NEGATIVE)])
    assert search(model, ablations=["single-test"]).tests == []


def test_a_majority_labels_in_the_arbiters_place_and_a_tie_does_not(search):
    model = splitting(RIGHT, NEVER_NEGATIVE, printing("max(a + [0])"))
    assert search(model, ablations=["majority-vote"], rollouts=3).tests[0].expected == b"0\n"
    assert not model.prompts_for("arbiter")


def test_without_a_global_suite_later_programs_escape_a_test(search):
    model = splitting(NEVER_NEGATIVE, RIGHT, printing("max(a + [0])"))
    result = search(model, ablations=["no-global-suite"], rollouts=3)
    assert [bool(attempt.failures) for attempt in result.programs] == [True, False, False]


@pytest.mark.parametrize(
    ("method", "source", "calls"),
    [
        ("one-sample", FAILS_SAMPLE, 1),
        ("best-of-n", NEVER_NEGATIVE, 2),
        ("thought-mcts", NEVER_NEGATIVE, 4),
        ("hidden-verifier", RIGHT, 6),
    ],
)
def test_baselines(search, method, source, calls):
    rollouts = None if method == "one-sample" else 16
    result = search(Cast([FAILS_SAMPLE, NEVER_NEGATIVE, RIGHT]), method=method, rollouts=rollouts)
    assert (result.source, result.calls) == (source, calls)


@pytest.mark.parametrize(
    ("method", "ablations"), [*((name, ()) for name in METHODS), *(("advermcts", [name]) for name in ABLATIONS)]
)
def test_hidden_tests_and_package_solutions_reach_no_prompt_and_no_test(search, method, ablations):
    model = splitting(NEVER_NEGATIVE, SKIPS_LAST, RIGHT)
    result = search(model, method=method, ablations=ablations, rollouts=3)
    assert model.prompts
    assert not [secret for secret in SECRETS for prompt in model.prompts if secret in prompt]
    assert all(test.labeller != "oracle" for test in result.tests)
