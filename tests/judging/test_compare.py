import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from countercase.judging import compare
from countercase.judging.compare import difference, same
from countercase.problem.model import Comparison

TOKENS = Comparison()
CLOSE = Comparison(absolute_tolerance=1e-6, relative_tolerance=1e-6)
ABSOLUTE = Comparison(absolute_tolerance=1e-6)
RELATIVE = Comparison(relative_tolerance=1e-6)
ANY_CASE = Comparison(any_case=True)
SPACES = Comparison(exact_spaces=True)


@pytest.mark.parametrize(
    ("answer", "output", "comparison"),
    [
        (b"5\n", b"5\r\n", TOKENS),
        (b"\xef\xbb\xbf5\r\n", b"5", TOKENS),
        (b"1 2\n", b"1 2 \n", TOKENS),
        (b"1 2\n", b"1\n2\n", TOKENS),
        (b"", b"\n", TOKENS),
        (b"0.333333333333", b"0.333333", CLOSE),
        (b"0.0314", b"3.14e-2", CLOSE),
        (b"0", b"-0.000000", CLOSE),
        (b"2.5", b"2.500001", ABSOLUTE),
        (b"1000000000.0", b"1000000001.0", RELATIVE),
        (b"Case 1: 0.5", b"Case 1: .5", CLOSE),
        (b"YES", b"yes", ANY_CASE),
        (b"7" * 10_000, b"7" * 10_000 + b"\n", TOKENS),
        (b"7" * 10_000, b"7" * 10_000 + b"\n", CLOSE),
        (b"1 2\r\n3", b"1 2\n3\n", SPACES),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_accepted(answer, output, comparison):
    assert same(answer, output, comparison)
    assert difference(answer, output, comparison) is None


@pytest.mark.parametrize(
    ("answer", "output", "comparison"),
    [
        *((b"1.5", output, CLOSE) for output in (b"nan", b"inf", b"1e999", b"1,5", b"0x1.8p0", b"1.50001")),
        (b"15", b"1_5", CLOSE),
        (b"1e999", b"1", CLOSE),
        (b"50000000000000000", b"50000000000000001", TOKENS),
        (b"1", b"1.0", TOKENS),
        (b"1000000000.0", b"1000000001.0", ABSOLUTE),
        (b"0", b"0.0000001", RELATIVE),
        (b"1\n2\n3", b"1", TOKENS),
        (b"1", b"1\n2\n3", TOKENS),
        (b"1", b"", TOKENS),
        (b"1 2", b"2 1", TOKENS),
        (b"1 2", b"12", TOKENS),
        (b"YES", b"yes", TOKENS),
        (b"7" * 10_000, b"7" * 9_999 + b"8", TOKENS),
        *((b"1 2\n", output, SPACES) for output in (b"1 2 \n", b"1\n2\n", b"1  2\n", b"1 2\n\n")),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_rejected(answer, output, comparison):
    assert not same(answer, output, comparison)
    assert difference(answer, output, comparison)


@pytest.mark.parametrize(
    ("answer", "output", "message"),
    [
        (b"1\n2 3\n", b"1\n2 4\n", "line 2, token 2: expected '3', found '4'"),
        (b"1\n2\n", b"1\n", "line 2, token 1: expected '2', found the end of the output"),
        (b"1\n", b"", "line 1, token 1: expected '1', found no output"),
        (b"1\n", b"1 x\n", "line 1, token 2: expected the end of the output, found 'x'"),
        (b"a\n", b"\x1b[2J\xff\n", "line 1, token 1: expected 'a', found '\\x1b[2J\ufffd'"),
    ],
)
def test_the_message_names_the_first_differing_token(answer, output, message):
    assert difference(answer, output, TOKENS) == message


def test_a_long_token_is_shown_around_its_difference():
    message = difference(b"1" * 500 + b"2" + b"1" * 500, b"1" * 500 + b"3" + b"1" * 500, TOKENS)
    assert "121" in message
    assert "131" in message
    assert len(message) < 150


texts = st.text("ab \n", max_size=40).map(str.encode)


@given(texts, texts, st.integers(3, 8), st.integers(0, 5))
def test_block_boundaries_change_nothing(answer, other, block, indent):
    respaced = b" " * indent + b"\r\n".join(answer.split())
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(compare, "_BLOCK_BYTES", block)
        assert same(answer, respaced, TOKENS)
        for output in (other, answer + other, respaced + other, answer.replace(b" ", b"", 1)):
            assert same(answer, output, TOKENS) == (answer.split() == output.split())


@pytest.mark.parametrize(
    ("unit", "place"), [(b"123456789012345\n", "line 400001, token 1"), (b"1234567890123456", "line 1, token 1")]
)
def test_large_outputs_are_compared_in_bounded_memory(tmp_path, unit, place):
    (tmp_path / "answer").write_bytes(unit * 400_000 + b"1\n")
    (tmp_path / "output").write_bytes(b" " + unit * 400_000 + b"2\n")
    tracemalloc.start()
    try:
        message = difference(tmp_path / "answer", tmp_path / "output", TOKENS)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert message.startswith(place)
    assert peak < 3_000_000
