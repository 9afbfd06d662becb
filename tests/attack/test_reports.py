"""What `hack` shows and keeps, and what it leaves alone."""

import os
import re

import pytest
from support.problems import ARRAY, problem_with, python
from support.scripted import ScriptedModel

import countercase
from countercase import store
from countercase.attack.schedule import Schedule
from countercase.cli.shell import printable
from countercase.llm.model import Request
from countercase.llm.replay import Replayed
from countercase.problem.save import save_test

STATEMENT = """## Input

One integer $n$ ($1 \\le n \\le 20$). {}

## Output

Print the maximum weight.

## Sample Input 1

5

## Sample Output 1

5
"""
HACK = ("hack", "p", "a.py", "--ref", "ref.py", "--budget", 60)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "p").mkdir()
    (tmp_path / "p/statement.md").write_text(STATEMENT.format(""))
    (tmp_path / "a.py").write_text("n = int(input()); print('\\x1b[2J\\u202e' if n == 7 else n)")
    (tmp_path / "ref.py").write_text("print(input())")
    return tmp_path


def test_the_reading_and_each_open_sentence_are_shown(cli, folder):
    (folder / "p/statement.md").write_text(STATEMENT.format("It is guaranteed that the crate floats."))
    shown = cli("hack", "p", "ref.py", cwd=folder).stdout.partition("The input was read as")[2]
    assert "20" in shown.partition("Not checked")[0]
    assert "the crate floats" in shown.partition("Not checked")[2]


def test_survived_says_what_was_not_tried(runner, monkeypatch):
    monkeypatch.setattr(Schedule, "next_turn", lambda *_, **__: None)
    problem = problem_with(ARRAY, "1\n1\n", "1\n", skipped=["The crate floats."])
    said = countercase.hack(problem, python("print(1)"), runner=runner).diagnosis
    assert all(words in said for words in ("No answer was compared", "not understood", "largest size", "very few"))


def test_a_search_of_every_input_has_nothing_to_confess(runner):
    echo = python("print(input())")
    result = countercase.hack(problem_with('s.int("n", 1, 9)', "1\n", "1\n"), echo, ref=[echo], runner=runner)
    opening, strain = result.diagnosis.splitlines()
    assert opening == "No failure in 9 inputs. That does not prove the program correct."
    assert re.fullmatch(r"The slowest run took \S+ s of the 1 s allowed, on an input of 2 bytes.* 256 MiB.", strain)


def test_control_and_direction_characters_are_spelled_out(cli, folder):
    done = cli(*HACK, cwd=folder)
    assert done.returncode == 1
    assert not {"\x1b", "\u202e"} & set(done.stdout + done.stderr)
    assert printable("a\u2066b\x9b") == "a\\u2066b\\x9b"


def test_a_lost_character_is_refused_only_where_it_may_be_part_of_a_bound(folder):
    statement = folder / "p/statement.md"
    statement.write_bytes(("Café.\n\n" + STATEMENT.format("")).encode("cp1252"))
    assert countercase.load_problem(statement).samples
    statement.write_bytes(STATEMENT.format("Also n–1 > 0.").encode("cp1252"))
    with pytest.raises(countercase.UserError, match="save it again as UTF-8"):
        countercase.load_problem(statement)


def test_an_empty_spec_counts_as_absent(cli, folder):
    (folder / "p/spec.py").touch()
    assert "s.int(" in cli("spec", "p", cwd=folder).stdout


def test_a_cache_that_cannot_be_written_costs_no_finding(cli, folder):
    done = cli(*HACK, cwd=folder, env=os.environ | {"COUNTERCASE_CACHE": str(folder / "a.py")})
    assert done.returncode == 1
    assert "cannot write to the cache" in done.stderr


def fail_after(monkeypatch, writes):
    """As a disk that fills up does."""
    left = iter([None] * writes)

    def fsync(_):
        if next(left, "full"):
            raise OSError(28, "No space left on device")

    monkeypatch.setattr(store.os, "fsync", fsync)


def test_nor_a_models_reply(monkeypatch):
    fail_after(monkeypatch, 0)
    [reply] = Replayed(ScriptedModel(["paid for"])).sample(Request([{"role": "user", "content": "full disk"}]))
    assert reply.text == "paid for"


@pytest.mark.parametrize("writes", [0, 1])
def test_a_failed_save_leaves_nothing(folder, monkeypatch, writes):
    fail_after(monkeypatch, writes)
    with pytest.raises(countercase.UserError, match="No space"):
        save_test(countercase.load_problem(folder / "p"), b"7\n", b"7\n")
    assert list((folder / "p/test").iterdir()) == []


def test_a_failed_save_keeps_the_finding(folder, runner, monkeypatch):
    fail_after(monkeypatch, 0)
    result = countercase.hack(folder / "p", folder / "a.py", ref=[folder / "ref.py"], save=True, runner=runner)
    assert (result.status, result.saved) == ("broken", None)
    assert any("No space" in note for note in result.notes)


def test_a_fault_in_the_reader_is_reported_and_proves_nothing(folder, runner, monkeypatch, caplog):
    monkeypatch.setattr("countercase.inputs.reader.read.read_spec", lambda _: 1 / 0)
    problem = countercase.load_problem(folder / "p")
    assert not countercase.spec(problem, runner=runner).complete
    assert "ZeroDivisionError" in caplog.text
