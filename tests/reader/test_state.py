from support.reading import accepts, check, spec_of

QUERIES = "The first line contains an integer $q$ ($1 \\le q \\le 1000$). Each of the next $q$ lines contains a query:"
ADD = "- `1 x` ($1 \\le x \\le 10^9$): add $x$ to the set."
REMOVE = "- `2 x` ($1 \\le x \\le 10^9$): remove $x$ from the set. It is guaranteed that $x$ is in the set."
SAMPLE = "3\n1 5\n1 7\n2 7"


def statement(story, *lines):
    return "\n\n".join([story, "## Input", *lines, "## Output", "Print the size."])


def test_an_item_is_there_to_be_removed_and_new_when_added():
    new = f"{ADD} It is guaranteed that $x$ is not in the set before this query."
    spec = spec_of(statement("Keep a set, at first empty.", QUERIES, new, REMOVE), SAMPLE)
    check(spec, ["3\n1 5\n2 5\n1 5"], ["1\n2 5", "2\n1 5\n1 5", "3\n1 5\n2 5\n2 5"])


def test_with_an_unknown_start_only_what_is_drawn_is_narrowed():
    spec = spec_of(statement("Keep a set of numbers.", QUERIES, ADD, REMOVE), SAMPLE)
    assert not spec.complete
    assert accepts(spec, "1\n2 5")
    assert not any(spec.cautious.validate(spec.sample(30)))
    assert not accepts(spec.cautious, "1\n2 5")


def test_a_query_that_changes_more_than_one_item_leaves_the_promise_open():
    clear = "- `3 x` ($1 \\le x \\le 10^9$): remove all the numbers below $x$."
    assert not spec_of(statement("The set is initially empty.", QUERIES, ADD, REMOVE, clear), SAMPLE).complete


def test_a_stack_is_not_popped_when_empty():
    push = "- `1 x` ($1 \\le x \\le 100$): push $x$."
    pop = "- `2`: pop the top. It is guaranteed that the stack is not empty at this moment."
    spec = spec_of(statement("You have an empty stack.", QUERIES, push, pop), "3\n1 5\n2\n1 7")
    check(spec, ["2\n1 5\n2"], ["1\n2", "3\n1 5\n2\n2"])


def test_only_an_edge_that_exists_is_cut():
    tree = (
        "The first line contains two integers $n$ and $q$ ($2 \\le n \\le 100$, $1 \\le q \\le 100$). Each of the next "
        "$n - 1$ lines contains two integers $a$ and $b$ ($1 \\le a, b \\le n$). "
        "It is guaranteed that the edges form a "
        "tree. Each of the next $q$ lines contains a query:"
    )
    cut = (
        "- `1 u v` ($1 \\le u, v \\le n$): remove the edge between $u$ and $v$. It is guaranteed that this edge exists."
    )
    link = "- `2 u v` ($1 \\le u, v \\le n$): add an edge between $u$ and $v$."
    spec = spec_of(statement("You are given an undirected graph.", tree, cut, link), "3 2\n1 2\n2 3\n1 3 2\n2 1 3")
    check(spec, ["3 2\n1 2\n2 3\n2 1 3\n1 3 1"], ["3 1\n1 2\n2 3\n1 1 3", "3 2\n1 2\n2 3\n1 1 2\n1 2 1"])


def test_a_type_has_to_occur_and_another_to_come_first():
    ask = "- `2 x` ($1 \\le x \\le 10^9$): print the count of $x$."
    promise = "It is guaranteed that the first query is of type 1. There is at least one query of the second type."
    spec = spec_of(statement("Keep a set.", QUERIES, ADD, ask, promise), SAMPLE)
    check(spec, ["2\n1 5\n2 6"], ["2\n2 5\n1 6", "2\n1 5\n1 6"])
