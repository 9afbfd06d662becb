from copy import replace

import pytest
from support.problems import cpp, problem_with, python
from support.scripted import ScriptedModel, fenced

import countercase
from countercase.attack.likeness import Votes

PROBLEM = problem_with('s.int("n", 1, 60)', "4\n", "10\n", seconds=0.4)
RIGHT = [
    python("n = int(input())\nprint(n * (n + 1) // 2)", "formula"),
    python("print(sum(range(int(input()) + 1)))", "range"),
    python("import math\nprint(math.comb(1 + int(input()), 2))", "comb"),
]


def copy_of_wrong(name):
    source = "N = int(input())\nt = 0\nwhile N > 0:\n    t += min(N, 20)\n    N -= 1\nprint(t)"
    return python(source.replace("N", name), name)


WRONG = [copy_of_wrong("w"), python("print(sum([min(20, i + 1) for i in range(int(input()))]))", "other")]


@pytest.fixture
def select(runner):
    return lambda programs, **options: countercase.select(PROBLEM, programs, budget=60, runner=runner, **options)


def test_the_agreeing_group_wins_and_the_smallest_split_is_shown(select):
    result = select([WRONG[0], *RIGHT[:2]])
    assert [sorted(group.members) for group in result.groups] == [["formula", "range"], ["w"]]
    [difference] = result.differences
    assert (difference.input, difference.winner_output, difference.rival_output) == (b"21\n", b"231\n", b"230\n")
    assert "Agreement is all" in result.basis


def test_near_copies_count_as_one_vote_but_a_plain_majority_counts_heads(select):
    pool = [*map(copy_of_wrong, "abc"), *RIGHT[:2]]
    assert Votes(pool).weight([0, 1, 2]) == pytest.approx(1)
    assert select(pool).winner in ("formula", "range")
    assert select(pool, method="majority").winner == "a"


@pytest.mark.parametrize(("fault", "verdict"), [("assert n < 50", "RE"), ("while n == 50: pass", "TLE")])
def test_a_majority_that_fails_on_a_legal_input_is_dropped(select, fault, verdict):
    failing = [python(f"n = int(input())\n{fault}\nprint({total})") for total in ("sum(range(n + 1))", "n * -~n >> 1")]
    result = select([*failing, python("n = int(input()); print(n * (n + 1) // 2 + (n == 9))", "lone")])
    assert result.winner == "lone"
    assert [entry.disproof.verdict for entry in result.ranking[1:]] == [verdict, verdict]


def test_an_answer_of_an_unlikely_form_loses_a_tie(select):
    negative = python("n = int(input())\nprint(n * (n + 1) // 2 * (1 - 2 * (n > 50)))", "negative")
    assert [select(pool).winner for pool in ([negative, RIGHT[1]], [RIGHT[1], negative])] == ["range", "range"]


def test_two_versions_of_a_program_do_not_outvote_the_one_with_a_fix(select):
    fixed = python(copy_of_wrong("c").source.replace("20", "2000"), "fixed")
    assert select([*map(copy_of_wrong, "ab"), fixed]).winner == "fixed"


def test_undefined_behaviour_loses_a_tie(select):
    body = 'int n; scanf("%d", &n); printf("%d", n * (n + 1) / 2 + (n > 50 ? {} : 0));'
    overflowing, sound = (
        replace(cpp(body.format(more)), name=name) for name, more in (("overflowing", "n * 100000001"), ("sound", "0"))
    )
    assert select([overflowing, sound]).winner == "sound"


def test_identical_programs_share_a_place_and_failing_the_samples_comes_last(select):
    twin = python(RIGHT[0].source, "twin")
    result = select([python("print(0)", "zero"), python("print(", "torn"), RIGHT[0], twin])
    assert [entry.name for entry in result.ranking] == ["formula", "twin", "zero", "torn"]
    assert (result.groups[0].members, result.groups[0].independent_votes) == (["formula", "twin"], 1)


def test_written_brute_forces_let_a_correct_minority_win(select):
    pool = [*WRONG, RIGHT[0]]
    assert select(pool).winner != "formula"
    result = select(pool, model=ScriptedModel([fenced(program.source) for program in RIGHT[1:]]))
    assert result.winner == "formula"
    assert [entry.disproof.verdict for entry in result.ranking[1:]] == ["WA", "WA"]


def test_the_samples_baseline_picks_any_program_that_passes_them(select):
    pool = [python("print(0)", "zero"), WRONG[0], RIGHT[0]]
    assert {select(pool, method="samples", seed=seed).winner for seed in range(8)} == {"w", "formula"}
    assert "zero" in {select(pool, method="random", seed=seed).winner for seed in range(8)}
