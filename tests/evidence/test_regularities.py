"""Promises that only the story makes, and that the samples show."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.problems import python

import countercase
from countercase.attack.case import keeping, made_cases
from countercase.commands.arena import arena_with
from countercase.inputs.engine.regularities import TRAITS
from countercase.inputs.engine.styles import LARGEST, Hints, Recipe
from countercase.judging.judge import Judge
from countercase.problem.model import Test

ARRAY = "The first line contains n (1 ≤ n ≤ 20000). The second line contains n integers a_i (1 ≤ a_i ≤ 10^6)."
EDGES = "The first line contains n and m (2 ≤ n, m ≤ 30). Each of the next m lines contains u and v (1 ≤ u, v ≤ n)."
READ = "input(); a = list(map(int, input().split()))\n"
SORTED = ("4\n1 3 3 8", "5\n2 4 5 7 9")
RANGE = python(READ + "print(max(a) - min(a))")
ENDS = python(READ + "print(a[-1] - a[0])")


def problem_of(section, samples, reference=RANGE, story="Measure the shelf."):
    def answer(sample):
        return subprocess.run(
            [sys.executable, "-c", reference.source], input=sample.encode(), capture_output=True
        ).stdout

    tests = [Test(f"sample-{n}", f"{sample}\n".encode(), answer(sample), True) for n, sample in enumerate(samples)]
    text = f"{story}\n\n## Input\n\n{section}\n\n## Output\n\nPrint the maximum length."
    return countercase.problem_from_statement(text, "md", tests=tests)


def regularities_of(problem, runner):
    return arena_with(Judge(problem, runner)).rules.legality.regularities


@pytest.fixture
def hack(runner):
    return lambda problem, program, **options: countercase.hack(
        problem, program, **{"ref": [RANGE], "budget": 1.5, "runner": runner, **options}
    )


@pytest.mark.parametrize(
    ("section", "samples", "claim"),
    [
        (ARRAY, SORTED, "a is sorted"),
        (ARRAY, ["6\n9 7 7 4 2 1"], "a is sorted in decreasing order"),
        (ARRAY, ["7\n3 7 1 6 2 5 4"], "a is a permutation"),
        (ARRAY, ["9\n3 7 1 6 2 5 4 9 8", "6\n9 2 8 3 7 1"], "the values of a are distinct"),
        (ARRAY, ["11\n5 9 2 7 5 2 1 4 9 1 7"], "the values of a come in pairs, but for one at most"),
        (EDGES, ["9 8\n2 1\n2 3\n4 3\n4 5\n6 5\n6 7\n8 7\n8 9"] * 2, "the pairs (u and v) form a connected graph"),
        (
            EDGES,
            ["9 9\n2 7\n1 8\n1 2\n1 3\n2 9\n4 5\n4 6\n7 8\n3 5"],
            "each pair (u and v) has its smaller number first",
        ),
    ],
)
def test_what_the_samples_share_beyond_chance(runner, section, samples, claim):
    assert claim in map(str, regularities_of(problem_of(section, samples), runner).beyond_chance)


@pytest.mark.parametrize(
    ("section", "samples"),
    [
        (ARRAY, ["2\n1 2"]),
        (ARRAY, [*SORTED, "3\n4 4 1"]),
        (f"{ARRAY} The numbers are not necessarily sorted.", SORTED),
        (f"{ARRAY} The numbers are given in non-decreasing order.", SORTED),
    ],
    ids=["chance", "one sample lacks it", "denied", "enforced anyway"],
)
def test_what_is_no_regularity(runner, section, samples):
    assert regularities_of(problem_of(section, samples), runner).beyond_chance == []


def test_a_failure_only_outside_them_is_suspect_and_names_one(hack):
    result = hack(problem_of(ARRAY, SORTED), ENDS)
    assert result.status == "suspect"
    assert "a is sorted" in result.legal.reason
    assert "probably promises" in result.legal.reason


def test_a_program_that_leans_on_a_likely_accident_of_the_samples_is_suspect_too(hack):
    result = hack(problem_of(ARRAY, ["3\n2 5 7"]), ENDS)
    assert result.status == "suspect"
    assert "probably promises" in result.legal.reason


def test_a_failure_inside_them_is_broken_and_shrinks_inside_them(hack):
    result = hack(problem_of(ARRAY, SORTED), python(READ + "print(a[-1] - a[0] + (len(set(a)) > 5))"), budget=60)
    assert (result.status, result.input) == ("broken", b"6\n1 2 3 4 5 6\n")


def test_the_users_own_spec_settles_it(hack, runner, tmp_path):
    problem = problem_of(ARRAY, SORTED)
    (tmp_path / "spec.py").write_text(countercase.spec(problem, runner=runner).source)
    assert hack(problem, ENDS, spec=tmp_path / "spec.py", budget=60).status == "broken"


def test_under_an_open_sentence_a_finding_is_made_like_the_samples(hack):
    problem = problem_of(f"{ARRAY} It is guaranteed that the shelf is tidy.", ["3\n2 5 7"])
    result = hack(problem, python(READ + "print(max(a) - min(a) + (len(a) == 4))"), input=b"4\n9 1 8 2\n")
    values = list(map(int, result.input.split()[1:]))
    assert (result.status, values) == ("suspect", sorted(values))


def test_a_large_input_that_was_made_regular_keeps_its_generator(runner):
    arena = arena_with(Judge(problem_of(ARRAY, SORTED), runner))
    regularities = arena.rules.legality.regularities
    drawn = made_cases(arena.spec, [Recipe(1, LARGEST, True, mood="uniform", shape="random")], Hints())
    [case] = keeping(drawn, regularities, regularities.beyond_chance)
    assert case.data != drawn[0].data
    generator = arena.spec.generator(case.making.recipe, case.making.hints)
    assert subprocess.run([sys.executable, "-"], input=generator.encode(), capture_output=True).stdout == case.data


@given(st.sampled_from(list(TRAITS)), st.lists(st.tuples(st.integers(1, 9), st.integers(1, 9)), min_size=8, max_size=8))
def test_a_trait_holds_once_it_is_imposed(title, pairs):
    trait = TRAITS[title]
    items = trait.imposed(pairs if trait.of_pairs else [first for first, _ in pairs], 1, 9)
    assert len(items) == 8
    assert trait.holds(items, 1, 9)


def test_an_input_from_elsewhere_that_breaks_a_hint_of_the_story_is_not_proven(runner):
    problem = problem_of(ARRAY, ["2\n5 3"], story="Mia owns n distinct stamps.")
    legality = arena_with(Judge(problem, runner)).rules.legality
    kept, broken = legality.legs([b"2\n4 9\n", b"2\n4 4\n"])
    assert (kept.strength, broken.strength) == ("proven", "weak")
    assert "the story" in broken.reason
