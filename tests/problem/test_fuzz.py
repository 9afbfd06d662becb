"""Whatever a reader is given, it returns a problem or raises a one-line UserError."""

import os
import random
import re

import pytest
from support.packages import EVERY_FORMAT, POLYGON, STATEMENT, TEX, lay_out, zipped

from countercase.errors import UserError
from countercase.problem.load import load_problem, problem_from_statement
from countercase.problem.model import Problem

ROUNDS = int(os.environ.get("COUNTERCASE_FUZZ_ROUNDS", "60"))
PIECES = [
    *"{}[]<>$%&#*`'\"\\/:,=-_^\n\0 é²",
    *("", "\n\n", "```", "..", "-1", "0", "1e999", ".nan", "9" * 5000, "null", "[]", "{}", "!!set", "\\ud800", "%s"),
    *("\nInput\n", "\nOutput\n", "\nExample\n", "\nSample Output\n", "Input: a = [", "error 10^-", "time limit 0 s"),
    *("<pre>", "</pre>", "<h2>", "<sub>", "<math>", "<msup>", "<li>", "<script>", "&#0;", "<?xml?>", "<!--", "<a:b>"),
    *(r"\begin{", r"\end", r"\def", r"\newcommand{\a}[1]", r"\a", "#1", r"\verb", r"\exmp", r"\begin{problem}"),
]


def mutated(text, rng):
    tokens = re.findall(r"\w+|\W", text)
    for _ in range(rng.choice([1, 1, 2, 10])):
        start = rng.randrange(len(tokens) + 1)
        tokens[start : start + rng.choice([0, 1, 1, 5])] = [rng.choice(PIECES + tokens[:20])]
    return "".join(tokens)


def check(read, *arguments):
    try:
        assert isinstance(read(*arguments), Problem)
    except UserError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize("markup", ["md", "txt", "html", "tex"])
def test_mutated_statements(markup):
    rng = random.Random(0)
    for _ in range(3 * ROUNDS):
        text = rng.choice([STATEMENT, TEX, "".join(rng.choices(PIECES, k=30))])
        check(problem_from_statement, mutated(text, rng), markup)


@pytest.mark.parametrize("markup", ["md", "html", "tex"])
@pytest.mark.parametrize("piece", [" ", "{", "**a ", "<div>", "<sub>", "\\texttt{", "any ", "1", "Input\n"])
def test_long_runs_of_one_piece(markup, piece):
    check(problem_from_statement, f"Output\n# {piece * 3000}!\nSample Output\n{piece * 3000}", markup)


@pytest.mark.parametrize("package", EVERY_FORMAT.values(), ids=EVERY_FORMAT)
def test_mutated_packages(tmp_path, package):
    rng = random.Random(0)
    lay_out(tmp_path, package)
    settings = [name for name in package if name.endswith((".yaml", ".xml", ".conf", ".prob"))]
    for _ in range(ROUNDS):
        name = rng.choice(settings * 10 + list(package))
        if rng.random() < 0.1:
            (tmp_path / name).unlink()
        else:
            lay_out(tmp_path, {name: mutated(package[name], rng)})
        check(load_problem, tmp_path)
        lay_out(tmp_path, {name: package[name]})


def test_damaged_zips(tmp_path):
    rng = random.Random(0)
    whole = zipped(tmp_path / "whole.zip", POLYGON).read_bytes()
    for number in range(ROUNDS):
        damaged = bytearray(whole[: rng.choice([len(whole)] * 9 + [100])])
        damaged[rng.randrange(len(damaged))] = rng.randrange(256)
        check(load_problem, lay_out(tmp_path, {f"{number}.zip": damaged}) / f"{number}.zip")
