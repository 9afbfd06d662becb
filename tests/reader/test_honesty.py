"""What the reader cannot enforce, it must list; and no text may make it fail or run what the text says."""

import ast
import random
import re

import pytest
from support.reading import accepts, source_of, spec_of

from countercase.inputs.spec import Spec

ARRAY = "The first line contains n (1 ≤ n ≤ 9). The second line contains n integers a_1, ..., a_n (1 ≤ a_i ≤ 9)."
SAMPLE = "3\n1 2 4"


@pytest.mark.parametrize(
    "sentence",
    [
        "It is guaranteed that a solution exists.",
        "It is guaranteed that the numbers are distinct and can be split into two equal piles.",
        "No number is the sum of two others.",
        "The product of the numbers never exceeds the price of the ticket.",
        "You may assume that the greatest of them comes last.",
        "The numbers form a convex sequence.",
        "It is guaranteed that a_i ≤ f(i).",
        "It is guaranteed that for each i there is a j with a_j = 2^i.",
    ],
)
def test_a_restriction_that_is_not_understood_is_listed(sentence):
    assert spec_of(f"## Input\n\n{ARRAY} {sentence}", SAMPLE).skipped == (sentence,)


@pytest.mark.parametrize(
    "sentence",
    [
        "The numbers are not necessarily distinct.",
        "Some of the numbers may be equal.",
        "The shelves are numbered from left to right.",
        "It can be shown that an answer always exists.",
    ],
)
def test_a_sentence_that_restricts_nothing_changes_nothing(sentence):
    spec = spec_of(f"## Input\n\n{ARRAY} {sentence}", SAMPLE)
    assert spec.complete
    assert accepts(spec, "2\n5 5")


@pytest.mark.parametrize("place", ["{promise}\n\n## Input\n\n{array}", "## Input\n\n{array}\n\n## Output\n\n{promise}"])
def test_a_guarantee_counts_wherever_it_is(place):
    promise = "It is guaranteed that the crew can be paid."
    assert spec_of(place.format(promise=promise, array=ARRAY), SAMPLE).skipped == (promise,)


def test_a_claim_that_a_sample_breaks_is_dropped_and_listed():
    spec = spec_of(f"## Input\n\n{ARRAY} All a_i are distinct.", "2\n5 5")
    assert spec.skipped == ("All a_i are distinct.",)
    assert not accepts(spec, "1\n10")


def test_a_value_with_no_bound_is_drawn_like_the_samples_but_accepted_freely():
    spec = spec_of("## Input\n\nThe only line contains an integer k.", "3", "8")
    assert len(spec.skipped) == 2
    assert {int(text) for text in spec.sample(20)} <= set(range(3, 9))
    assert accepts(spec, "1000")


def test_a_query_that_is_legal_only_in_some_states_is_accepted_but_not_drawn():
    statement = (
        "## Input\n\nThe first line contains q (1 ≤ q ≤ 9). Each of the next q lines is a query:\n\n"
        '- "1 x" (1 ≤ x ≤ 9) — add a token;\n- "2 x" (1 ≤ x ≤ 9) — take one away.\n\n'
        "It is guaranteed that in a query of the second type the token is present."
    )
    spec = spec_of(statement, "2\n1 5\n2 5")
    assert not spec.complete
    assert not any(re.search(rb"\n2 ", text) for text in spec.sample(20))


def test_reachability_in_a_directed_graph_is_not_taken_for_being_connected():
    promise = "It is possible to reach every town from the first one."
    statement = (
        "The roads are one-way.\n\n## Input\n\nThe first line contains n and m (2 ≤ n, m ≤ 9). "
        f"Each of the next m lines contains u and v (1 ≤ u, v ≤ n). {promise}"
    )
    assert spec_of(statement, "3 2\n1 2\n2 3").skipped == (promise,)


@pytest.mark.parametrize(
    ("story", "section"),
    [
        ("", "The line contains p and q (1 ≤ p, q ≤ 9). The number p is triangular."),
        (
            "A number is called tidy if its digits rise.",
            "The line contains a tidy number p (1 ≤ p ≤ 99) and q (1 ≤ q ≤ 9).",
        ),
    ],
)
def test_an_adjective_that_the_reader_does_not_know_is_listed(story, section):
    assert not spec_of(f"{story}\n\n## Input\n\n{section}", "4 7").complete


def test_a_format_that_does_not_fit_the_samples_gives_no_spec():
    assert source_of(f"## Input\n\n{ARRAY}", "x y\n1 2 3 4 5 6 7\nz") is None


@pytest.mark.parametrize("limit", ["10^{10^{18}}", "9^{9^{9^{9}}}", "2^{n}"])
def test_a_huge_power_is_never_worked_out(limit):
    spec = spec_of(f"## Input\n\nThe only line contains n and k (1 ≤ n ≤ 10^{{18}}, 1 ≤ k ≤ {limit}).", "3 2")
    assert "No upper bound was found for k." in spec.skipped


def test_the_statement_reaches_the_spec_only_as_strings():
    attack = '"]; import os; os.abort() #\\'
    source = source_of(f"## Input\n\n{ARRAY} It is guaranteed that {attack}", SAMPLE)
    names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    assert names == {"SKIPPED", "s", "n"}


@pytest.mark.parametrize("name", ["s", "len", "if", "print", "math"])
def test_a_variable_may_have_any_name(name):
    spec = spec_of(f"## Input\n\nThe line contains integers ${name}$ and $k$ ($1 \\le k \\le 9$).", "5 2")
    assert spec.sample(1)


@pytest.mark.parametrize(
    "junk", ["(", "{", "|", "a_", "\\frac", "1 ≤ ", "n, ", "the first ", "2^", "-", "… ", '"', "9"]
)
def test_a_long_run_of_anything_is_survived(junk):
    source = source_of(f"## Input\n\n{ARRAY} It is guaranteed that {junk * 3000} holds.", SAMPLE)
    assert source is None or not Spec(source, None).complete


def test_scrambled_statements_give_no_spec_or_one_that_accepts_the_samples():
    rng = random.Random(0)
    words = f"{ARRAY} All a_i are distinct, sorted, a tree of length |s| = ∑ a_j / 0 or “x” if i ≠ j .".split()
    for _ in range(25):
        text = ARRAY.split()
        for _ in range(rng.randint(1, 8)):
            text[(at := rng.randrange(len(text))) : at + rng.randint(0, 1)] = rng.choices(words, k=rng.randint(0, 3))
        source = source_of(f"## Input\n\n{' '.join(text)}", SAMPLE)
        assert source is None or accepts(Spec(source, None), SAMPLE)
