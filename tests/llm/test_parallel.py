import threading

import pytest

from countercase.llm.parallel import MAX_IN_FLIGHT, concurrently


def test_items_run_together_and_their_results_keep_their_order():
    together = threading.Barrier(MAX_IN_FLIGHT, timeout=60)
    items = range(3 * MAX_IN_FLIGHT)
    assert concurrently(lambda item: (together.wait(), item)[1], items) == list(items)


def test_nothing_more_starts_after_an_error():
    started = []

    def fail(item):
        started.append(item)
        raise LookupError(item)

    with pytest.raises(LookupError, match=r"^0$"):
        concurrently(fail, range(1000))
    assert sorted(started) == list(range(MAX_IN_FLIGHT))
