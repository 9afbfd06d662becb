"""hack, spec, gen, validate and select as a user types them."""

import json
import shutil
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import pytest

from countercase.inputs.sketch import sketch_spec
from countercase.inputs.spec import Spec

HACK = ("hack", "my próblem", "my próblem/candidate.py", "--ref", "my próblem/slow.py", "--budget", 60)
SMALLEST = "3 2\n1 -1 2\n"


@pytest.fixture
def folder(tmp_path):
    return Path(shutil.copytree(str(files("countercase") / "examples/best-stretch"), tmp_path / "my próblem"))


def test_hack_prints_one_json_object_with_a_generator_of_the_smallest_input(cli, folder):
    done = cli(*HACK, "--json", cwd=folder.parent)
    reply = json.loads(done.stdout)
    assert (done.returncode, reply["status"], reply["verdict"]) == (1, "broken", "WA")
    printed = subprocess.run([sys.executable, "-I", "-c", reply["generator"]], capture_output=True, text=True).stdout
    assert printed == reply["input"] == SMALLEST


def test_the_command_that_hack_prints_reproduces_the_finding(cli, folder):
    command = cli(*HACK, cwd=folder.parent).stdout.partition("Reproduce: ")[2].splitlines()[0]
    command = command.replace("| countercase", f"| '{sys.executable}' -m countercase")
    again = subprocess.run(["sh", "-c", command], cwd=folder.parent, capture_output=True, text=True)
    assert again.returncode == 1
    assert "after 1 input" in again.stdout


def test_save_adds_a_test_and_overwrites_none(cli, folder):
    (folder / "test").mkdir()
    (folder / "test/hack-001.in").write_text("1 1\n5\n")
    cli(*HACK, "--save", cwd=folder.parent)
    assert (folder / "test/hack-001.in").read_text() == "1 1\n5\n"
    assert [(folder / f"test/hack-002.{end}").read_text() for end in ("in", "out")] == [SMALLEST, "2\n"]


def test_an_unreadable_statement_gives_a_suspect_at_best_and_leaves_no_file(cli, tmp_path):
    (tmp_path / "test").mkdir()
    (tmp_path / "statement.md").write_text("Addiere die Zahlen.")
    (tmp_path / "test/1.in").write_text("3\n4 5 6\n")
    (tmp_path / "test/1.out").write_text("15\n")
    (tmp_path / "crash.py").write_text("input(); a = list(map(int, input().split())); print(sum(a) + 0 // (a[0] - 1))")
    done = cli("hack", ".", "crash.py", cwd=tmp_path)
    assert done.returncode == 3
    assert "could not be read" in done.stdout
    assert not (tmp_path / "spec.py").exists()


@pytest.mark.parametrize(
    "samples",
    [
        [b"3 2\n1 2 3\n1 2\n2 3\n", b"2 1\n5 5\n1 2\n"],
        [b"2\nab 1.5\nc 2\n"],
        [b"2 3\n1 2 3\n4 5 6\n", b"1 2\n1 2\n"],
    ],
)
def test_a_sketched_spec_accepts_the_samples_and_generates(samples):
    spec = Spec(sketch_spec(samples), None)
    assert spec.validate(samples + spec.sample(5)) == [None] * (len(samples) + 5)


def test_spec_gen_and_validate_agree(cli, folder):
    (folder / "spec.py").write_text(cli("spec", folder).stdout)
    reply = json.loads(cli("gen", folder, "--count", 3, "--json").stdout)
    assert reply["complete"]
    for index, text in enumerate([*reply["inputs"], "1 2\n5\n"]):
        (folder / f"{index}.in").write_text(text)
    done = cli("validate", ".", *(f"{index}.in" for index in range(4)), cwd=folder)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        *(f"{i}.in: legal" for i in range(3)),
        "3.in: illegal: line 1: k is 2, outside 1..1",
    ]
    assert cli("gen", folder, "--size", "max").stdout.startswith("100000 ")


def test_select_names_the_winner_as_it_was_given(cli, folder):
    (folder / "zero.py").write_text("print(0)")
    assert json.loads(cli("select", ".", "zero.py", "./slow.py", "--json", cwd=folder).stdout)["winner"] == "./slow.py"
    assert cli("select", ".", "zero.py", "./slow.py", cwd=folder).stdout.startswith("Winner: ./slow.py\n")


def test_hack_without_a_candidate_says_what_the_official_tests_miss(cli, tmp_path):
    contents = {
        "problem.yaml": "name: Echo\n",
        "problem_statement/problem.en.tex": "\\section*{Input}\nOne integer $n$ ($1 \\le n \\le 20$).",
        "data/sample/1.in": "1\n",
        "data/sample/1.ans": "1\n",
        "data/secret/1.in": "20\n",
        "data/secret/1.ans": "20\n",
        "submissions/accepted/a_right.py": "print(input())",
        "submissions/accepted/b_right.py": "print(int(input()))",
        "submissions/accepted/lucky.py": "n = int(input()); print(n + (n == 13))",
        "submissions/wrong_answer/capped.py": "print(min(int(input()), 9))",
    }
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    done = cli("hack", tmp_path, "--json", "--budget", 60)
    found = {
        Path(one["name"]).stem: (one["missed"], one["result"]["input"])
        for one in json.loads(done.stdout)["submissions"]
    }
    assert done.returncode == 1
    assert found == {
        "a_right": (False, None),
        "b_right": (False, None),
        "lucky": (True, "13\n"),
        "capped": (False, "10\n"),
    }


@pytest.mark.parametrize(
    ("written", "words", "cause"),
    [
        ({}, ["nothing.py"], "nothing.py"),
        ({"statement.md": " \n"}, ["candidate.py"], "empty"),
        ({"statement.md": "Guess what."}, ["candidate.py"], "nothing to try"),
        ({"a.cobol": "x"}, ["a.cobol"], "language"),
        ({"zero.py": "print(0)"}, ["candidate.py", "--ref", "zero.py"], "the reference zero.py fails"),
        ({"spec.py": "def spec(s):\n    s.int('n', 1, 2)"}, ["candidate.py"], "the spec rejects"),
        ({"bad.in": "1 2\n5\n"}, ["candidate.py", "--input", "bad.in"], "bad.in is not legal"),
        ({}, ["candidate.py", "--budget", "-1"], "--budget"),
        ({}, [], "CANDIDATE"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(cli, folder, written, words, cause):
    for name, text in written.items():
        (folder / name).write_text(text)
    done = cli("hack", ".", *words, cwd=folder)
    assert done.returncode == 2
    assert len(done.stderr.splitlines()) == 1
    assert cause in done.stderr
