"""Every sentence about the input ends as format, enforced, harmless or open."""

import pytest
from support.reading import accepts, source_of, spec_of

from countercase.inputs.reader.conditions.ledger import read_ledger
from countercase.inputs.reader.format.stage import read_formats
from countercase.inputs.reader.sentences.document import Document
from countercase.inputs.reader.spec import stage
from countercase.inputs.reader.text.sections import read_text
from countercase.inputs.spec import SpecError

COUNT = "The first line contains an integer n (1 ≤ n ≤ 100)."
VALUES = "n integers a_1, ..., a_n (1 ≤ a_i ≤ 100)"
ARRAY = f"{COUNT} The second line contains {VALUES}."
SAMPLE = "3\n2 5 7"


def read(section, story="Find the largest value in the array.", sample=SAMPLE):
    return spec_of(f"{story}\n\n## Input\n\n{section}", sample)


def test_each_sentence_has_a_standing():
    section = f"{ARRAY} The numbers are separated by spaces. They may coincide. They rise and fall."
    [form, *_] = read_formats(Document(read_text({"input": section}, ())), [SAMPLE], is_call=False)
    assert [entry.standing.name for entry in read_ledger(form)] == [
        "ENFORCED",
        "ENFORCED",
        "FORMAT",
        "HARMLESS",
        "OPEN",
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "The readings are bitonic.",
        "The first element is the maximum.",
        "The second element is the first plus three.",
        "a_1 is the smallest element.",
        "The array contains n.",
        "Each value occurs once or twice.",
        "The array can be split into two equal parts.",
        "The numbers may be large, but their sum is prime.",
        "The numbers are not necessarily distinct, but they are square-free.",
        "No two numbers have the same parity.",
        "The values rise and then fall.",
        "Each element divides the next one.",
        "All of them are Fibonacci numbers.",
        "The numbers are given in zigzag order.",
        "The numbers are listed by size.",
        "The integers come in pairs.",
        "If a_i is 1, the next element is 0.",
        "If n is odd, the array is a palindrome.",
        "The array describes a mountain.",
        "Each element is the index of another element.",
        "It is guaranteed that there is such a sequence.",
        "It is guaranteed that the input satisfies the conditions above.",
    ],
)
def test_a_sentence_that_nothing_accounts_for_is_open(sentence):
    spec = read(f"{ARRAY} {sentence}")
    assert spec.skipped == (sentence,)
    assert accepts(spec, "3\n9 9 1")


@pytest.mark.parametrize(
    "declaration",
    [
        f"a zigzag array of {VALUES}",
        f"{VALUES} forming a ladder",
        f"{VALUES} with sum 14",
        f"{VALUES}, which are squares",
        f"{VALUES}, one of which is n",
        f"{VALUES} — a bitonic sequence",
        f"{VALUES} — the elements of the staircase",
        f"{VALUES} — the weights, heaviest last",
        f"{VALUES} — the positions from left to right",
        "n squarefree integers a_1, ..., a_n (1 ≤ a_i ≤ 100)",
    ],
)
def test_a_declaration_is_accounted_for_word_by_word(declaration):
    [sentence] = read(f"{COUNT} The second line contains {declaration}.").skipped
    assert sentence.startswith("The second line")


@pytest.mark.parametrize(
    "ending",
    [
        " — the weights of the parcels.",
        ", where a_i is the day when the i-th parcel quits the depot.",
        ". Some of the numbers may coincide.",
        ". The parcels are numbered from 1 to n.",
        ". The numbers are separated by single spaces.",
        ". The numbers are given in arbitrary order.",
    ],
)
def test_words_that_only_name_explain_or_permit_are_harmless(ending):
    spec = read(ARRAY[:-1] + ending, "Ines has n parcels in a depot.")
    assert spec.complete
    assert accepts(spec, "3\n9 9 1")


@pytest.mark.parametrize(
    "sentence",
    [
        "In the list every colour occurs exactly twice.",
        "The bottles stand from the lightest to the heaviest.",
        "The array is bitonic.",
        "Each bottle was connected to exactly two others.",
        "The heights form a valley.",
        "It is known that no bottle is heavier than its two neighbours together.",
    ],
)
def test_a_general_statement_in_the_story_is_open(sentence):
    assert read(ARRAY, f"{sentence} Find the middle one.").skipped == (sentence,)


@pytest.mark.parametrize("bound", ["3 ⊗ 10^5", "n\ufffd1", "9!", "7 million"])
def test_a_formula_that_is_not_read_to_its_end_is_open_and_rejects_nothing(bound):
    spec = read(f"{COUNT} The second line contains n integers a_1, ..., a_n (1 ≤ a_i ≤ {bound}).", sample="3\n1 2 1")
    assert not spec.complete
    assert accepts(spec, "1\n5000")


@pytest.mark.parametrize("sign", "•·×*")
def test_any_sign_of_multiplication_is_read(sign):
    spec = read(f"The only line contains an integer k (1 ≤ k ≤ 3{sign}10^4).", sample="2")
    assert spec.complete
    assert accepts(spec, "30000")
    assert not accepts(spec, "30001")


def test_the_name_of_a_string_is_not_in_its_alphabet():
    spec = read(f"{COUNT} The second line contains a binary string w of length n.", sample="3\n101")
    assert spec.complete
    assert not accepts(spec, "1\nw")


def test_a_hint_narrows_what_is_drawn_and_not_what_is_accepted():
    spec = read(ARRAY, "Mia owns n distinct stamps.")
    assert accepts(spec, "2\n5 5")
    assert all(len(set(values)) == len(values) for _, *values in map(bytes.split, spec.sample(20)))


def test_a_word_of_the_story_does_not_narrow_a_bound():
    story = "Say whether there are k prime numbers up to n."
    assert accepts(read("The line contains n and k (2 ≤ n, k ≤ 99).", story, "7 3"), "30 6")


def test_a_bound_holds_only_where_its_premise_does():
    rows = "The first line contains h, w and m (1 ≤ h, w, m ≤ 9). Each of the next m lines contains t_i and x_i."
    limits = "1 ≤ t_i ≤ 2. 1 ≤ x_i ≤ h for each i such that t_i = 1. 1 ≤ x_i ≤ w for each i such that t_i = 2."
    spec = read(f"{rows}\n\n## Constraints\n\n{limits}", sample="3 4 2\n1 2\n2 4")
    assert accepts(spec, "5 1 1\n1 5")
    assert not accepts(spec, "5 1 1\n2 5")


@pytest.mark.parametrize(
    "nonsense", ["a_i ≤ n / 0", "a_i ≤ \\sqrt{-n}", "a_9 ≤ 50", "a_i ≤ \\gcd(n, 0.5)", "a_i ≤ 0^{-1}"]
)
def test_a_formula_that_may_have_no_value_is_open(nonsense):
    spec = read(f"{ARRAY} It is guaranteed that ${nonsense}$.")
    assert len(spec.skipped) == 1
    assert spec.sample(3)


def test_a_fault_of_the_reader_is_raised(monkeypatch):
    monkeypatch.setattr(stage, "write_spec", lambda *_: "def spec(s):\n    1 / 0\n")
    with pytest.raises(SpecError, match="ZeroDivisionError"):
        source_of(f"## Input\n\n{ARRAY}", SAMPLE)


@pytest.mark.parametrize("subject", ["all numbers in the array a", "all a_i values"])
def test_a_sum_stays_the_subject_of_its_sentence(subject):
    spec = read(f"{ARRAY} The sum of {subject} is at most 120.")
    assert spec.complete
    assert accepts(spec, "2\n100 20")
    assert not accepts(spec, "2\n100 21")


def test_places_that_may_be_those_of_two_lists_are_open():
    lists = (
        f"{COUNT} Each of the next n lines contains two integers xa and ya (1 ≤ xa, ya ≤ 9). "
        "Each of the next n lines contains two integers xb and yb (1 ≤ xb, yb ≤ 9)."
    )
    assert read(f"{lists} All locations are different.", sample="1\n1 2\n3 4").skipped == (
        "All locations are different.",
    )


def test_a_graph_whose_size_has_no_value_is_open():
    edges = "Each of the next n - 1 lines contains u and v (1 ≤ u, v ≤ n mod 0). They form a tree."
    assert not read(f"{COUNT} {edges}", sample="2\n1 2").complete


def test_the_least_of_one_number_is_that_number():
    assert not accepts(read("The only line contains an integer k (1 ≤ k ≤ min(7) + 1).", sample="2"), "9")
