import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from countercase.inputs.bundle import GENERATOR_BYTES, fits_in_generator, literal_generator
from countercase.inputs.engine.styles import LARGEST, Hints, Recipe
from countercase.inputs.spec import Spec, SpecError


def spec_of(body, header="", runner=None):
    lines = "".join(f"    {line}\n" for line in body.strip("\n").split("\n"))
    return Spec(f"{header}\ndef spec(s):\n{lines}", runner)


N = 'n = s.size("n", 1, 2000); s.newline()\n'
BODIES = {
    "scalars": 'a = s.int("a", -1e18, 1e18); s.int("b", a, 1e18, step=2); s.int("c", 2, 99, where=(7).__rmod__)',
    "huge": 's.int("a", 1, 10**5000)',
    "array": N + 's.ints("a", n, -5, 10**9)',
    "ordered": N + 's.ints("a", n, 1, 4000, order="<"); s.newline(); s.ints("b", n, 0, 9, order=">=", sep="\\n")',
    "summed": N + 's.ints("a", n, 0, 10**4, sum=(3 * n, 3 * n))',
    "permutation": N + 's.permutation("p", n)',
    "empty line": 'n = s.size("n", 0, 5); s.newline(); s.ints("a", n, 1, 9); s.newline(); s.int("k", 1, 3)',
    "strings": N + 's.string("s", "ab", n); s.newline(); s.string("t", "xy z", 1, 50, counts={"x": (1, 2)})',
    "pattern": 's.pattern("w", "[A-Z][a-z]*( [a-z]+)*", 1, 60); s.newline(); s.pattern("d", r"\\d\\d-\\d\\d", 5, 5)',
    "clock": 's.int("h", 0, 23, digits=2); s.glue(); s.literal(":"); s.glue(); s.int("m", 0, 59, digits=2)',
    "reals": 's.real("x", "-1.5", 100, 3); s.real("p", 0, 1, 2, exact=True)',
    "grid": 's.grid("g", s.size("h", 2, 50), s.size("w", 1, 50), ".#SG", counts={"S": (1, 1), "G": (1, 1)})',
    "tree": N + 's.tree("e", n, rest=lambda u, v: s.int("w", 1, 9))',
    "parents": N + 's.parents("p", n); s.newline(); s.parents("q", n, ordered=False)',
    "graph": 'n = s.size("n", 1, 60); m = s.size("m", n - 1, n * (n - 1) // 2)\ns.graph("e", n, m, connected=True)',
    "dag": 'n = s.size("n", 2, 60); m = s.size("m", 0, n * (n - 1) // 2)\n'
    's.graph("e", n, m, directed=True, acyclic=True)',
    "points": N + 's.rows(n, lambda _: (s.int("x", 0, 99), s.int("y", 0, 99)), order="<")',
    "queries": N + 'def query(_):\n    if s.choice("t", [1, "ask"]) == 1:\n        s.int("r", s.int("l", 1, n), n)\n'
    "s.rows(n, query)",
    "cases": 't = s.size("t", 1, 100)\ndef case(_):\n    n = s.size("n", 2, 500, total=500); s.newline()\n'
    '    s.require(sum(s.ints("a", n, 0, 9)) % 2 == 0)\ns.cases(t, case)',
    "to the end": 's.rows(s.more("k", 1, 30), lambda _: s.int("x", 1, 9))',
}
SPECS = {name: spec_of(body) for name, body in BODIES.items()}
SPECS["json"] = spec_of(
    's.array("rows", 0, 9, lambda n: s.rows(n, lambda _:'
    ' s.array("row", 1, 4, lambda k: s.ints("x", k, -9, 9)), sep=" "))\n'
    's.newline(); s.string("s", "a b", 0, 9); s.newline(); s.choice("flag", [False, True])',
    header='FORMAT = "json"',
)
HINTS = Hints(numbers=(7, 1000), words=("abba",))


@pytest.mark.parametrize("name", SPECS)
@settings(max_examples=6)
@given(seed=st.integers(0, 2**32))
def test_every_generated_mutated_or_shrunk_input_passes_its_own_spec(name, seed):
    spec = SPECS[name]
    made = spec.sample(8, seed)
    mutated = [data for data in spec.mutate(made, seed, HINTS) + spec.between([(made[0], made[1])]) if data]
    shrunk = [data for _, data in spec.simpler(max(made, key=len), seed % 5, 12)]
    inputs = made + mutated + shrunk
    assert spec.validate(inputs, strict=True) == [None] * len(inputs)
    assert all(len(data) <= len(max(made, key=len)) for data in shrunk)


@pytest.mark.parametrize("name", SPECS)
def test_the_first_and_the_largest_inputs_are_legal(name):
    spec = SPECS[name]
    inputs = spec.in_order(None, 40)[0] + spec.sample(3, size="max")
    assert spec.validate(inputs, strict=True) == [None] * len(inputs)


def test_in_order_lists_a_finite_space_once_and_stops():
    spec = spec_of('a = s.int("a", -2, 3); s.int("b", a, 3)')
    inputs, cursor = spec.in_order(None, 1000)
    assert cursor is None
    assert inputs[0] == b"0 0\n"
    assert sorted(inputs) == sorted(f"{a} {b}\n".encode() for a in range(-2, 4) for b in range(a, 4))


def test_the_largest_input_reaches_the_bounds():
    first_line, values = SPECS["array"].sample(1, size="max")[0].splitlines()
    assert first_line == b"2000"
    assert max(map(int, values.split())) == 10**9


def test_the_largest_input_of_many_cases_uses_the_whole_sum():
    lines = SPECS["cases"].sample(1, size="max")[0].splitlines()
    assert sum(map(int, lines[1::2])) == 500


def test_sizes_that_are_too_large_together_give_way():
    spec = spec_of(
        'h = s.size("h", 1, 10**6); w = s.size("w", 1, 10**6); s.require(h * w <= 10**4)\ns.grid("g", h, w, "ab")'
    )
    assert len(spec.sample(1, size="max")[0]) > 3000


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("array", "2\n1\n", "line 2: expected 2 values of a"),
        ("array", "2\n1 2 3\n", "line 2: expected the end of the line"),
        ("array", "1\n01\n", "line 2: expected a"),
        ("array", "1\n-6\n", "line 2: a value of a is -6, outside -5..1000000000"),
        ("array", "1\n5\n5\n", "line 3: the input goes on"),
        ("array", "1 5\n", "line 1: expected the end of the line"),
        ("permutation", "2\n1 1\n", "repeated value"),
        ("tree", "4\n1 2 1\n2 3 1\n3 1 1\n", "cycle"),
        ("graph", "4 3\n1 2\n2 3\n1 3\n", "not connected"),
        ("dag", "3 2\n1 2\n2 1\n", "cycle"),
        ("grid", "2 1\nS\nS\n", "number of 'S'"),
        ("reals", "1 0.5\n", "exactly 2 decimals"),
        ("clock", "7:30\n", "2 digits"),
        ("cases", "2\n300\n" + "0 " * 299 + "0\n300\n", "sum of n passes 500"),
        ("json", '[[1],[]]\n""\ntrue\n', "length of row is 0"),
    ],
)
def test_an_illegal_input_is_refused_with_the_place_and_the_cause(name, text, reason):
    assert reason in SPECS[name].validate([text.encode()])[0]


@pytest.mark.parametrize("data", [b"2\r\n1 2\r\n", b"\xef\xbb\xbf2\n1 2", b"2 \n1  2 \n\n"])
def test_untidy_input_is_legal_only_when_not_strict(data):
    assert SPECS["array"].validate([data]) == [None]
    assert SPECS["array"].validate([data], strict=True) != [None]


def test_cases_split_into_inputs_of_their_own():
    assert SPECS["cases"].split(b"2\n2\n1 1\n3\n0 2 4\n") == [b"1\n2\n1 1\n", b"1\n3\n0 2 4\n"]


def printed_by(source):
    return subprocess.run([sys.executable, "-I", "-S", "-"], input=source.encode(), capture_output=True).stdout


def test_a_generator_stands_alone_and_stays_small():
    spec = spec_of('n = s.size("n", 1, 50000); s.newline(); s.ints("a", n, 1, 10**9)')
    recipe = Recipe(1, LARGEST, fill=True, mood="uniform", shape="random")
    [data] = spec.generate([recipe], HINTS)
    assert not fits_in_generator(data)
    assert len(spec.generator(recipe, HINTS)) < GENERATOR_BYTES
    assert printed_by(spec.generator(recipe, HINTS)) == data
    for plain in (b"1 '\\\n", b"7 " * 10**6):
        assert fits_in_generator(plain)
        assert printed_by(literal_generator(plain)) == plain


def test_a_spec_in_the_sandbox_gives_the_same_inputs_and_cannot_write_files(runner, tmp_path):
    assert spec_of(BODIES["tree"], runner=runner).sample(5, seed=3) == SPECS["tree"].sample(5, seed=3)
    with pytest.raises(SpecError, match="line 3"):
        spec_of(f"open({str(tmp_path / 'made')!r}, 'w')", runner=runner).sample(1)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("def spec(s:", "not valid Python"),
        ("x = 1", "no `def spec"),
        ("SKIPPED = make()\ndef spec(s): pass", "plain list"),
        ("def spec(s):\n    s.number('n')", "line 2: AttributeError"),
        ("def spec(s):\n    s.require(False)", "rejects every input"),
        ("def spec(s):\n    def row(_): s.rows(1, row)\n    s.rows(1, row)", "nested more than"),
    ],
)
def test_a_wrong_spec_gets_a_message(source, cause):
    with pytest.raises(SpecError, match=cause):
        Spec(source, None).sample(1)
