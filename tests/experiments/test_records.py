from countercase.experiments.records import as_stored


def test_long_outputs_keep_the_place_where_they_differ():
    same = b"7\n" * 100_000
    stored = as_stored({"input": same, "expected": same + b"yes\n" + same, "actual": same + b"no!\n" + same})
    assert max(map(len, stored.values())) < 9000
    pairs = zip(stored["expected"].split("\n"), stored["actual"].split("\n"), strict=True)
    assert [pair for pair in pairs if pair[0] != pair[1]] == [("yes", "no!")]


def test_short_tests_and_all_sources_are_kept_whole():
    result = {"input": "1\n", "expected": None, "actual": "2\n", "generator": "#" * 60_000}
    assert as_stored(result) == result
