import pytest

from countercase import store
from countercase.errors import UserError


def test_a_digest_tells_apart_what_text_would_merge():
    alike = [(b"\xff",), (b"\xfe",), (b"a", b"b"), (b"ab",), ("\ud800",), ("?",), (None,), (b"",)]
    assert len({store.digest(*parts) for parts in alike}) == len(alike)


def test_a_digest_ignores_the_order_of_a_set():
    assert store.digest({0, 8}) == store.digest({8, 0})


def test_a_failed_write_is_a_clear_error_and_leaves_no_draft(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(UserError, match="cannot write"):
        store.save(tmp_path / "taken", [1])
    assert [path.name for path in tmp_path.iterdir()] == ["taken"]


def test_a_damaged_record_reads_as_missing(tmp_path):
    store.save(tmp_path / "whole", {"é": [1]})
    (tmp_path / "torn").write_text('{"a": [')
    assert [store.load(tmp_path / name) for name in ("whole", "torn", "absent")] == [{"é": [1]}, None, None]
