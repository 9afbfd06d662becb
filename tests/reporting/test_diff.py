from countercase.reporting.diff import diff_outputs


def marked(tokens):
    return [token for token, differs in tokens if differs]


def test_only_differing_tokens_are_marked():
    found = diff_outputs("1 2 3\n4\n", "1  9 3 \r\n4")
    assert (found.differing, found.total) == (1, 2)
    assert (marked(found.lines[0].expected), marked(found.lines[0].actual)) == (["2"], ["9"])


def test_missing_output_differs():
    line = diff_outputs("1\n2\n", "1\n").lines[1]
    assert (line.expected, line.actual) == ([("2", True)], [])


def test_a_difference_deep_in_a_large_output_is_found_and_the_rest_left_out():
    before = "7\n" * 50_000 + "7 " * 50_000 + "x" * 50_000
    found = diff_outputs(before + "yes", before + "no")
    assert [line.number for line in found.lines] == [49_999, 50_000, 50_001]
    [token] = marked(found.lines[-1].actual)
    assert token.endswith("xno") and len(token) < 200 and len(found.lines[-1].actual) < 30
