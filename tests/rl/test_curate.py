import json
from collections import Counter

import pytest
from support.scripted import ScriptedModel, fenced
from support.training import adding, program, row, write_rows

from countercase.errors import UserError
from countercase.rl.curate import curate
from countercase.rl.tasks import TaskSet


@pytest.fixture
def build(tmp_path, runner):
    def from_rows(rows, **settings):
        return curate(write_rows(tmp_path / "rows.jsonl", rows), tmp_path / "set", runner=runner, **settings)

    return from_rows


def stored(folder, split):
    tasks = TaskSet(folder)
    for line in tasks.rows(split):
        problem, candidate = line["task"].split("/")
        yield line["band"], tasks.load(problem).problem, tasks.load(problem).candidates[candidate]


def names(folder, split):
    return {problem.name for _, problem, _ in stored(folder, split)}


def test_splits_share_no_problem_and_keep_true_scores_without_hidden_tests(task_set):
    assert len(names(task_set, "train")) == 4
    assert len(names(task_set, "validation") - names(task_set, "train")) == 1
    found = Counter((band, candidate.verdict, candidate.score) for band, _, candidate in stored(task_set, "train"))
    assert found == {("100", "AC", 100): 4, ("76-99", "WA", 80): 4, ("1-75", "WA", 40): 4, ("0", "WA", 0): 4}
    assert all([test.input for test in problem.tests] == [b"1\n"] for _, problem, _ in stored(task_set, "train"))


def test_programs_are_judged_once_and_again_when_a_test_changes(build):
    assert build([row(1), row(2)]).judged == 8
    assert build([row(1), row(2)], size=3, seed=1).judged == 0
    assert build([row(1), row(2, tests=row(2)["tests"][1:])]).judged == 4


def test_a_program_that_keeps_timing_out_is_not_run_on_every_test(build):
    tests = [{"input": f"{x}\n", "output": f"{x + 1}\n"} for x in range(2, 11)]
    looping = program("x = int(input())\nwhile 1 < x < 9: pass\nprint(x + 1)\n", False)
    slow = row(1, tests=tests, time_limit_s=0.1, programs=[program(adding(1), True), looping])
    out = build([slow, row(2)]).out
    found = {(band, one.verdict, one.score) for split in ("train", "validation") for band, _, one in stored(out, split)}
    assert ("1-75", "TLE", 10) in found


def test_the_cap_holds_and_short_bands_are_reported(build):
    result = build([row(amount, programs=row(amount)["programs"][:3]) for amount in (1, 2)], size=11, per_problem=2)
    assert result.train.tasks == result.validation.tasks == 2
    assert "train has 0 of 1 candidates with score 0" in result.unfilled


def test_evaluation_problems_are_known_by_statement_or_by_samples(build, tmp_path):
    samples = [{"input": "11\n", "output": "1234567890134\n"}]
    big = row(1234567890123, samples=samples)
    retyped = [row(1, id="other", statement=row(1)["statement"].upper()), big | {"statement": "Add them up."}]
    result = build([row(1), row(2), row(3), big], exclude=write_rows(tmp_path / "evaluation.jsonl", retyped))
    assert names(result.out, "train") | names(result.out, "validation") == {"add-2", "add-3"}
    assert result.passed_over == {"problems that are for evaluation": 2}


def test_what_cannot_be_used_is_counted(build):
    extra = [program(adding(2).replace("\n", " \r\n\r\n"), True), program(adding(2, 99), False)]
    result = build(
        [
            row(1),
            row(1, id="again"),
            row(2, programs=row(2)["programs"] + extra),
            row(3, many_answers=True),
            row(4, validator=None, statement="Do as the samples do."),
            row(5, programs=row(5)["programs"][1:]),
            row(6, validator="raise SystemExit(43)"),
            {"statement": "no more"},
        ]
    )
    assert result.passed_over == {
        "problems that repeat an earlier one": 1,
        "programs that repeat an earlier one": 1,
        "programs whose label the tests contradict": 1,
        "problems with many right answers and no checker": 1,
        "problems without a validator or a complete spec": 1,
        "problems without a program that passes, as a reference": 1,
    }
    assert [error.id.rpartition(":")[2] for error in result.errors] == ["add-6", "8"]


def test_programs_come_from_the_output_of_solve(tmp_path, runner):
    for amount in (1, 2):
        folder = tmp_path / "problems" / f"add {amount} é"
        (folder / "data" / "secret").mkdir(parents=True)
        (folder / "data" / "sample").mkdir()
        (folder / "problem.yaml").write_text("name: add\n")
        (folder / "statement").mkdir()
        (folder / "statement" / "problem.en.md").write_text(row(amount)["statement"])
        (folder / "input_validators").mkdir()
        (folder / "input_validators" / "validate.py").write_text(row(amount)["validator"])
        for place, x in (("sample", 1), ("secret", 90)):
            (folder / "data" / place / "1.in").write_text(f"{x}\n")
            (folder / "data" / place / "1.ans").write_text(f"{x + amount}\n")
        pool = [{"source": adding(amount)}, {"source": adding(amount, 50)}]
        (folder / "solve.json").write_text(json.dumps({"suffix": ".py", "programs": pool}))
    result = curate(tmp_path / "problems", tmp_path / "set", runner=runner)
    assert sorted(candidate.verdict for _, _, candidate in stored(result.out, "train")) == ["AC", "WA"]


def test_programs_come_from_a_run_of_bench(tmp_path, runner):
    from countercase.experiments.bench import bench

    data = write_rows(tmp_path / "rows.jsonl", [row(1), row(2)])
    model = ScriptedModel(lambda request: fenced(adding(1, 10)))
    bench("solve", data, out=tmp_path / "run", methods=["one-sample"], model=model, runner=runner)
    result = curate([tmp_path / "run", data], tmp_path / "set", runner=runner)
    assert (result.judged, result.passed_over) == (10, {})


@pytest.mark.parametrize(
    ("rows", "settings", "message"),
    [([row(1), row(2, many_answers=True)], {}, "not 1; 1 problems with many"), ([], {"size": 0}, "--size")],
)
def test_mistakes_are_named(build, rows, settings, message):
    with pytest.raises(UserError, match=message):
        build(rows, **settings)


def test_a_folder_of_other_files_is_left_alone(build, tmp_path):
    (tmp_path / "set").mkdir()
    (tmp_path / "set" / "train.jsonl").write_text("mine")
    with pytest.raises(UserError, match="other files"):
        build([row(1), row(2)])
    assert (tmp_path / "set" / "train.jsonl").read_text() == "mine"


def test_the_command(cli, tmp_path):
    write_rows(tmp_path / "rows.jsonl", [row(1), row(2)])
    done = cli("curate", "rows.jsonl", "--out", "set", cwd=tmp_path)
    assert "train: 4 candidates on 1 problems" in done.stdout and "not filled" in done.stdout
