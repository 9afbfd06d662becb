import pytest

from countercase.inputs.reader.read import read_output_spec
from countercase.problem.load import problem_from_statement
from countercase.problem.model import Test

ONE = "The only line contains an integer $n$ ($1 \\le n \\le 100$)."
CASES = (
    "The first line contains an integer $t$ ($1 \\le t \\le 10$), the number of test cases. "
    "The only line of each test case contains an integer $n$ ($1 \\le n \\le 100$)."
)
INDICES = (
    "If there is no solution, print -1. Otherwise, in the first line print an integer $k$ ($1 \\le k \\le n$). "
    "Then print $k$ distinct integers $c_1, \\ldots, c_k$ ($1 \\le c_i \\le n$). If there are several, print any."
)
VERDICTS = (
    'For each test case, print "NO" if it cannot be done. '
    'Otherwise print "YES", and then a binary string of length $n$.'
)
PAIRS = "Print $n$ lines, each containing two integers $u$ and $v$ ($1 \\le u < v \\le 9$). You may print any of them."
PERMUTATION = "Print $n$ integers — a permutation of length $n$. If there are several, print any."


def output_spec(input, output, sample, answer):
    tests = [Test("sample-1", sample.encode(), answer.encode(), sample=True)]
    return read_output_spec(problem_from_statement(f"## Input\n\n{input}\n\n## Output\n\n{output}", "md", tests=tests))


@pytest.mark.parametrize(
    ("input", "output", "sample", "answer", "printed", "fault"),
    [
        (ONE, INDICES, "3", "2\n1 3", "1 2", ""),
        (ONE, INDICES, "3", "2\n1 3", "-1", ""),
        (ONE, INDICES, "3", "2\n1 3", "3\n3\n2\n\n1 ", ""),
        (ONE, INDICES, "3", "2\n1 3", "2\n1 4", "a value of c is 4, outside 1..3"),
        (ONE, INDICES, "3", "2\n1 3", "2\n3 3", "c has a repeated value"),
        (ONE, INDICES, "3", "2\n1 3", "2\n3", "expected 2 values of c, and found the end of the output after 1"),
        (ONE, INDICES, "3", "2\n1 3", "1\n3 1", "expected the end of the output, found '1'"),
        (ONE, INDICES, "3", "2\n1 3", "1.0 3", "expected k, found '1.0'"),
        (ONE, INDICES, "3", "2\n1 3", "", "expected k, found the end of the output"),
        (CASES, VERDICTS, "2\n3\n1", "YES\n010\nNO", "no\nyes 1", ""),
        (CASES, VERDICTS, "2\n3\n1", "YES\n010\nNO", "YES\n01\nNO", "is 2, outside 3..3"),
        (CASES, VERDICTS, "2\n3\n1", "YES\n010\nNO", "YES\n012\nNO", "'2', which is not in its alphabet"),
        (CASES, VERDICTS, "2\n3\n1", "YES\n010\nNO", "YESS\n010\nNO", "expected 'yes' or 'no', found 'YESS'"),
        (ONE, PAIRS, "2", "1 2\n2 3", "1 2\n3 3", "v is 3, outside 4..9"),
        (ONE, PERMUTATION, "3", "2 1 3", "2 2 3", "repeated value"),
    ],
)
def test_an_output_is_held_to_the_statements_format(input, output, sample, answer, printed, fault):
    spec = output_spec(input, output, sample, answer)
    found = spec.parse(sample.encode(), printed.encode()).fault
    assert not spec.is_guessed
    assert fault in found if fault else not found


def test_an_output_is_cut_into_its_test_cases():
    spec = output_spec(CASES, VERDICTS, "2\n3\n1", "YES\n010\nNO")
    assert spec.parse(b"3\n1\n2\n1\n", b"NO\nYES\n01\nYES 1\n").answers == [b"NO", b"YES 01", b"YES 1"]


def test_a_condition_that_a_sample_contradicts_is_not_used():
    spec = output_spec(ONE, INDICES, "3", "2\n3 3")
    assert not spec.is_literal
    assert not spec.parse(b"3", b"2 7 7").fault


def test_a_count_that_only_the_samples_give_is_a_guess():
    assert output_spec(ONE, "Print the numbers of the chosen items.", "3", "1 2 3").is_guessed


def test_an_output_with_another_form_is_not_taken_literally():
    output = f"{PERMUTATION} If $n$ is a square, print its root instead."
    assert not output_spec(ONE, output, "3", "2 1 3").is_literal


def test_a_bound_on_one_of_two_unnamed_numbers_is_not_put_on_the_other():
    output = "Print two integers, the least cost and a day $d$ ($1 \\le d \\le n$) that gives it."
    assert not output_spec(ONE, output, "3", "2 1").parse(b"3", b"50 1").fault
