import pytest
from support.problems import spec_source

from countercase.inputs.engine.engine import simplicity
from countercase.inputs.engine.styles import Hints
from countercase.inputs.spec import Spec

SET = """
items = s.bag("the set", distinct=True)

def query(_):
    if s.choice("kind", [1, 2]) == 1:
        items.add(s.int("x", 1, 10**9))
    else:
        items.remove(s.member("y", items))

s.rows(s.size("q", 1, 20000), query)
"""
EDGES = """
n = s.size("n", 2, 50)
edges = s.bag("the graph", s.tree("edges", n), unordered=True)
s.rows(s.size("q", 1, n - 1), lambda _: edges.remove(s.member(("u", "v"), edges)))
"""
# The row changes the bag, and is refused only afterwards.
STACK = """
stack = s.bag("the stack")

def query(_):
    stack.add() if s.choice("kind", ["push", "pop"]) == "push" else stack.remove()
    s.require(s.int("x", 1, 3) != 2)

s.rows(s.size("q", 1, 100), query)
"""
WORDS = """
names = s.bag("the names", ["ann", "bob"])
s.rows(s.size("q", 1, 2), lambda _: names.remove(s.member("name", names)))
"""


def spec(body):
    return Spec(spec_source(body), None)


@pytest.mark.parametrize(
    ("body", "text", "why"),
    [
        (SET, "3\n1 5\n2 5\n1 5\n", None),
        (SET, "2\n1 5\n2 6\n", "line 3: y is 6, which is not in the set"),
        (SET, "2\n1 5\n1 5\n", "line 3: 5 is in the set already"),
        (SET, "1\n2 5\n", "the set is not empty"),
        (EDGES, "3\n1 2\n2 3\n2\n2 1\n2 3\n", None),
        (EDGES, "3\n1 2\n2 3\n2\n2 1\n1 2\n", "u, v is (1, 2), which is not in the graph"),
        (STACK, "2\npush 1\npop 1\n", None),
        (STACK, "1\npop 1\n", "the stack is empty"),
        (WORDS, "2\nbob\nbob\n", "name is 'bob', which is not in the names"),
    ],
)
def test_a_query_is_legal_only_in_its_state(body, text, why):
    [found] = spec(body).validate([text.encode()], strict=True)
    assert why in found if why else found is None


@pytest.mark.parametrize("body", [SET, EDGES, STACK, WORDS])
def test_all_that_is_drawn_listed_or_edited_is_legal(body):
    one = spec(body)
    drawn = one.sample(60)
    edited = [data for data in one.mutate(drawn, 1, Hints()) if data]
    simpler = [data for source in drawn[:10] for _, data in one.simpler(source, 0, 20)]
    inputs = [*drawn, *one.sample(2, size="max"), *one.in_order(None, 50)[0], *edited, *simpler]
    assert edited
    assert not any(one.validate(inputs, strict=True))


def test_a_large_input_removes_many_items():
    assert max(data.count(b"\n2 ") for data in spec(SET).sample(4, size="max")) > 1000


def test_shrinking_keeps_a_removal_with_its_item():
    def removes_the_older(data):
        rows = [line.split() for line in data.splitlines()[1:]]
        return any(
            a[0] == b[0] == b"1" and c == [b"2", a[1]] for a, b, c in zip(rows, rows[1:], rows[2:], strict=False)
        )

    one, best = spec(SET), b"6\n1 907\n2 907\n1 5123\n1 77\n2 5123\n1 4\n"
    while smaller := [data for _, data in one.simpler(best, 0, 1000) if removes_the_older(data)]:
        best = min(smaller, key=simplicity)
    assert best in (b"3\n1 1\n1 2\n2 1\n", b"3\n1 2\n1 1\n2 2\n")
