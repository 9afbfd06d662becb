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
        "Print two weights. They must satisfy the rule above.",
        "There may be multiple correct answers.",
        "Print the day. When two days tie, both are accepted.",
        "Your output is considered correct if the path never crosses itself.",
    ],
)
def test_outputs_with_many_answers(output):
    assert comparison(output, "2\n1 2").many_answers


@pytest.mark.parametrize(
    ("output", "answer", "story"),
    [
        ("Print two primes whose difference is n.", "5 3", "A task."),
        ("Print the position of the tallest tower.", "2", "A task."),
        ("Print the number of the town with the most bridges.", "2", "A task."),
        ("Print the most frequent value.", "2", "A task."),
        ("Print a multiple of n with no zero in it.", "12", "A task."),
        ("Print an integer greater than n.", "12", "A task."),
        ("Print a number that is divisible by both.", "12", "A task."),
        ("Print the longest word of the text.", "lantern", "A task."),
        ("For each query print the index of a heaviest crate.", "2\n1", "A task."),
        ("Print the indices of the lamps.", "1 4", "Switch on k lamps that light the most."),
        ("Print x.", "4", "Find an integer x such that x squared ends in n."),
        ("Print the answer.", "4", "Find a proper divisor of n."),
        ("Print the route. If there are several, print the shortest one.", "1 2 4", "A task."),
        ("Print a length $k$ ($1 \\le k \\le 500$) and a word of that length.", "2 ab", "A task."),
        ("Print the towns.", "1 2 4", "There is exactly one way from each town to another."),
        ("Print all the divisors of n.", "1 2 4", "A task."),
        ("Print n letters, the i-th for the i-th post, or NO if there is no valid plan.", "A B", "A task."),
        ("Print the smallest fee and, on the next line, the stops.", "7\n1 2", "A task."),
        ("Print the smallest fee with stops to match.", "7\n1 2", "A task."),
        ("Print NO if it cannot be done, else YES. Then print the heights of the posts.", "YES\n1 5 2", "A task."),
        ("Print the smallest fee and the day to travel on.", "7 2", "A task."),
    ],
)
def test_a_witness_is_not_taken_to_be_determined(output, answer, story):
    assert not comparison(output, answer, story).determined


def test_a_part_that_cannot_be_placed_is_quoted():
    found = comparison("Be brief. Print two primes whose difference is n.")
    assert not found.many_answers
    assert found.unplaced == 'the statement may allow other answers: "Print two primes whose difference is n."'


@pytest.mark.parametrize(
    ("output", "answer", "story"),
    [
        ("Print the length of the longest word.", "7", "A task."),
        ("Print the name of the ferry that Ana is on.", "Gull", "A task."),
        ("Print the smallest index of a tallest tower.", "2", "A task."),
        ("Print the position of the tallest tower. In case of a tie, print the leftmost.", "2", "A task."),
        ("Print the pair. It can be shown that the answer is unique.", "2 3", "A task."),
        ("Print the lexicographically smallest route.", "1 2 4", "A task."),
        ("Print all the divisors of n in increasing order.", "1 2 4", "A task."),
        ('Print "Ahoy, a ship!" if one is seen, and "Only waves." if not.', "Ahoy, a ship!", "A task."),
        ("Print one number, which is the least fee that pays for all.", "3", "A task."),
        ("Print the row after the last shuffle.", "3 1 2", "A task."),
        ("Print the name of the winner, Ada or Bo.", "Ada", "A task."),
        ("Print the answer.", "4", "Choose some crates. Find their greatest total weight."),
        ("For each day print one integer c ($0 \\le c \\le 500$): the number of guests.", "4\n0", "A task."),
    ],
)
def test_a_value_or_a_settled_tie_is_determined(output, answer, story):
    assert comparison(output, answer, story) == Comparison()


def test_a_note_about_the_way_to_a_value_frees_nothing():
    notes = "Another possible answer is to take the second crate."
    assert comparison("For each case print the minimum cost.", "4\n5", notes=notes).determined
    assert comparison("Print the crates.", notes=notes).many_answers


@pytest.mark.parametrize(
    ("output", "answer", "opening"),
    [
        ("Print YES if a tour exists, else NO. Then print any tour.", "YES\n1 2", 1),
        ("Print the least cost. On the next line print any tour of that cost.", "7\n1 2", 1),
        ("Print the number of stops. On the next line print any tour.", "2\n1 2", 0),
    ],
)
def test_the_opening_of_a_free_output(output, answer, opening):
    found = comparison(output, answer)
    assert (found.many_answers, found.determined_opening) == (True, opening)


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
        ("Print the sum and the product. Do not print any blank lines.", "1 2"),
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
    ("output", "answer", "absolute", "relative", "doubtful"),
    [
        ("The absolute error must be under $5 \\cdot 10^{-4}$.", "0.5", 5e-4, None, None),
        ("Any value within 0.01 of the truth is accepted.", "0.5", 0.01, 0.01, None),
        ("Give at least two digits after the point.", "0.50", 0.015, None, None),
        ("Round to two decimal places.", "0.50", None, None, 0.015),
        ("Print the area.", "3.14159265", None, None, 1e-6),
        ("Print the area.", "2.5", None, None, 1e-3),
        ("Print the address.", "10.0.0.1", None, None, None),
        ("Print the firmware's version.", "3.20", None, None, None),
        ("Print the digits.", "0." + "3" * 60, None, None, None),
        ("Print how many clocks run with a drift or error below 2%.", "14", None, None, None),
        ("Print the mean of the clocks whose error is below 2%.", "1.5", None, None, 1e-3),
    ],
)
def test_only_the_statement_gives_a_tolerance(output, answer, absolute, relative, doubtful):
    found = comparison(output, answer)
    assert (found.absolute_tolerance, found.relative_tolerance, found.doubtful_error) == (absolute, relative, doubtful)


@pytest.mark.parametrize(
    ("asked", "answer", "exact"),
    [
        ("the number of stops and the speed", "3 2.5", True),
        ("the toll and the speed", "3 2.50", True),
        ("the speed of each train", "3\n2.500", False),
        ("the speed", "2.5", False),
    ],
)
def test_integers_beside_reals_are_exact(asked, answer, exact):
    assert comparison(f"Print {asked}, with a relative error of 1e-6.", answer).exact_integers == exact


def test_a_small_number_in_the_story_is_no_tolerance():
    assert comparison("Print the count.", "3", story="The scale has an error of 0.01 grams.") == Comparison()


@pytest.mark.parametrize(
    ("output", "any_case"),
    [
        ("Print YES or NO. You may print each letter in any case.", True),
        ("Print YES or NO; the checker is case-insensitive.", True),
        ('Print YES or NO. Words like "yEs" count too.', True),
        ("Print YES or NO. Any mix of upper and lower case will do.", True),
        ("Print YES or NO; any capitalisation is accepted.", True),
        ("Print YES or NO (case-sensitive).", False),
        ("For each test case, print YES or NO.", False),
    ],
)
def test_letter_case(output, any_case):
    assert comparison(output, "YES") == Comparison(any_case=any_case)
