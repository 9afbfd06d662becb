import pytest

from countercase.problem.load import problem_from_statement
from countercase.problem.model import Comparison, Test


def comparison(output, answer="1 2", story="A task.", notes=""):
    text = f"{story}\nInput\nA number.\nOutput\n{output}\nNote\n{notes}"
    return problem_from_statement(text, "md", tests=[Test("1", b"1\n", answer.encode(), sample=True)]).comparison


@pytest.mark.parametrize(
    "output",
    [
        "Print the route. When several are equally short, print any.",
        "Should two teams qualify, any of them will be accepted.",
        "List the towns in arbitrary order.",
        "Print the towns; their order does not matter.",
        "Print one such colouring.",
        "Print a permutation of the cards such that no two neighbours add up to ten.",
        "Print the swaps. You need not minimize their number.",
        "Print the number of moves. On the next lines, describe the moves.",
        "Print a length $k$ ($1 \\le k \\le 500$) and a word of that length.",
        "Print two weights. They must satisfy the rule above.",
        "There may be multiple correct answers.",
        "Your output is considered correct if the path never crosses itself.",
    ],
)
def test_outputs_with_many_answers(output):
    assert comparison(output).many_answers


def test_freedom_outside_the_output_section():
    assert comparison("Print the grid.", story="Construct a grid with no two equal rows.").many_answers
    assert comparison("Print the pair.", notes="The pair 2 1 would also be accepted.").many_answers
    assert comparison("", story="You can return the indices in any order.").many_answers
    assert comparison("Print YES and, on the next line, the two friends.", "YES\n1 2").many_answers


@pytest.mark.parametrize(
    ("output", "answer"),
    [
        ("If there are multiple answers, print the smallest.", "1 2"),
        ("There can be several solutions. Choose the lexicographically first.", "1 2"),
        ("Print the maximum score for playing the cards in any order.", "1\n2"),
        ("Do not print any blank lines.", "1 2"),
        ("Print YES if the machine would produce any output.", "YES"),
        ("Print YES and, on the next line, the exponent.", "YES\n3"),
        ("The $i$-th line ($1 \\leq i \\leq 10$) holds the count.", "1\n2"),
        ("Print the number of operations.", "4"),
        ("Print the number of pairs that satisfy the condition, modulo $10^9+7$.", "4"),
    ],
)
def test_outputs_with_one_exact_answer(output, answer):
    assert comparison(output, answer, story="You may remove any box, in any order.") == Comparison()


@pytest.mark.parametrize(
    "bound", ["$10^{-6}$", "10^-6", "10 - 6", "1e-6", "1.0E-6", "0.000001", "10⁻⁶", "10<sup>−6</sup>", "0.0001%"]
)
def test_spellings_of_a_tolerance(bound):
    found = comparison(f"Print any number of digits, with an absolute or relative error of at most {bound}.", "3")
    assert (found.absolute_tolerance, found.relative_tolerance) == pytest.approx((1e-6, 1e-6))
    assert not found.many_answers


@pytest.mark.parametrize(
    ("output", "answer", "absolute", "relative"),
    [
        ("The absolute error must be under $5 \\cdot 10^{-4}$.", "0.5", 5e-4, None),
        ("Any value within 0.01 of the truth is accepted.", "0.5", 0.01, 0.01),
        ("Round to two decimal places.", "0.50", 0.015, None),
        ("Print the area.", "3.14159265", 1e-6, 1e-6),
        ("Print the area.", "2.5", 1e-3, None),
        ("Print the address.", "10.0.0.1", None, None),
        ("Print the digits.", "0." + "3" * 60, None, None),
    ],
)
def test_the_safe_reading_of_real_numbers(output, answer, absolute, relative):
    assert comparison(output, answer) == Comparison(absolute, relative)


def test_a_small_number_in_the_story_is_no_tolerance():
    assert comparison("Print the count.", story="The scale has an error of 0.01 grams.") == Comparison()


@pytest.mark.parametrize(
    ("output", "any_case"),
    [
        ("Print YES or NO. You may print each letter in any case.", True),
        ("Print YES or NO; the checker is case-insensitive.", True),
        ('Print YES or NO. Words like "yEs" count too.', True),
        ("Print YES or NO (case-sensitive).", False),
        ("For each test case, print YES or NO.", False),
    ],
)
def test_letter_case(output, any_case):
    assert comparison(output, "YES") == Comparison(any_case=any_case)
