import base64
import gzip
import json
import os
import pickle
import zipfile
import zlib

import pyarrow
import pyarrow.parquet
import pytest
from support import datasets

from countercase.errors import UserError
from countercase.experiments.data import livecodebench
from countercase.experiments.data.apps import apps_tests
from countercase.experiments.data.read import fingerprint, read_rows
from countercase.experiments.data.row import BadRow, Row


@pytest.fixture
def read(tmp_path):
    return lambda *lines: list(read_rows(datasets.write(tmp_path / "data.jsonl", *lines)))


def pairs(tests):
    return [(test.input, test.answer) for test in tests]


def apps_line(count=2, **changes):
    tests = {"inputs": [f"{n}\n" for n in range(count)], "outputs": [f"{2 * n}\n" for n in range(count)]}
    fields = {"id": 7, "question": "Double n.", "solutions": '["print(2 * int(input()))"]', "difficulty": "interview"}
    return fields | {"input_output": json.dumps(tests)} | changes


def test_a_method_sees_nothing_hidden(read):
    [row] = read(datasets.line(any_case=True))
    assert pairs(row.public.tests) == [(b"3\n1 5 2\n", b"5\n")]
    assert len(row.hidden_tests) == 2
    assert row.problem.validators and row.problem.comparison.any_case
    assert not row.public.validators and not row.public.comparison.any_case
    assert row.id not in row.public.name


def test_bad_rows_are_named_and_the_rest_are_read(tmp_path):
    good, lacking = json.dumps(datasets.line()), json.dumps(datasets.line("b", time_limit_s="soon"))
    path = tmp_path / "data.jsonl"
    path.write_text("\n".join(["{oops", good, "[1]", lacking, '{"colour": 1}', good, json.dumps(datasets.line("c"))]))
    rows = list(read_rows(path))
    assert [row.id for row in rows if isinstance(row, Row)] == ["largest", "c"]
    reasons = {row.id: row.reason for row in rows if isinstance(row, BadRow)}
    assert list(reasons) == ["data.jsonl:1", "data.jsonl:3", "data.jsonl:4", "data.jsonl:5", "largest"]
    assert "time_limit_s" in reasons["data.jsonl:4"] and "colour" in reasons["data.jsonl:5"]


def test_a_file_of_another_kind_is_given_up_early(read):
    with pytest.raises(UserError, match="none of the first 100 rows"):
        read(*[{"text": "a"}] * 500)


def test_every_container_gives_the_same_rows(tmp_path, read):
    lines = [datasets.line("a"), datasets.line("b")]
    expected, table = read(*lines), pyarrow.Table.from_pylist(lines)
    text = "\r\n\r\n".join(map(json.dumps, lines))
    (tmp_path / "é saved.jsonl").write_text(text, encoding="utf-8-sig", newline="")
    (tmp_path / "data.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    (tmp_path / "data.json").write_text(json.dumps(lines, indent=2), encoding="utf-8-sig")
    pyarrow.parquet.write_table(table, tmp_path / "data.parquet")
    for name, opener in [("stream.arrow", pyarrow.ipc.new_stream), ("file.arrow", pyarrow.ipc.new_file)]:
        with opener(tmp_path / name, table.schema) as writer:
            writer.write_table(table)
    for path in tmp_path.iterdir():
        assert list(read_rows(path)) == expected, path.name


def test_a_folder_is_read_without_the_caches_of_datasets(tmp_path):
    (tmp_path / "train").mkdir()
    datasets.write(tmp_path / "train" / "one.jsonl", datasets.line())
    (tmp_path / "train" / "cache-1.arrow").write_text("not read")
    assert [row.id for row in read_rows(tmp_path)] == ["largest"]


@pytest.mark.parametrize("name", ["absent.jsonl", "cut.jsonl.gz", "cut.parquet", "cut.arrow", "cut.json"])
def test_a_missing_or_damaged_file_is_the_users_mistake(tmp_path, name):
    if name.startswith("cut"):
        (tmp_path / name).write_bytes(gzip.compress(os.urandom(500))[:40])
    with pytest.raises(UserError, match=name):
        list(read_rows(tmp_path / name))


def test_the_fingerprint_follows_content_not_place(tmp_path):
    first, moved, edited = (datasets.write(tmp_path / f"{n}.jsonl", datasets.line(id)) for n, id in enumerate("aab"))
    assert fingerprint(first) == fingerprint(moved) != fingerprint(edited)


@pytest.mark.parametrize(("count", "public"), [(1, 0), (2, 1), (7, 3), (10, 5), (40, 5)])
def test_the_first_half_of_apps_tests_is_public_up_to_five(read, count, public):
    [row] = read(apps_line(count))
    assert [test.input for test in row.public.tests] == [b"%d\n" % n for n in range(public)]
    assert len(row.hidden_tests) == count - public
    assert (row.split, len(row.accepted)) == ("interview", 1)


@pytest.mark.parametrize(
    ("document", "starter", "expected"),
    [
        ('{"inputs": [["2", "1 2"]], "outputs": [["3"]]}', "", (b"2\n1 2\n", b"3\n")),
        ('{"inputs": ["1"], "outputs": [3]}', "", (b"1\n", b"3\n")),
        ('{"fn_name": "f", "inputs": [[[1, 2.50], "a"]], "outputs": [[true]]}', "", (b'[1, 2.50]\n"a"\n', b"true\n")),
        ('{"fn_name": "f", "inputs": [[{"k": null}]], "outputs": [[1, 2]]}', "", (b'{"k": null}\n', b"[1, 2]\n")),
        ('{"fn_name": "f", "inputs": [[1]], "outputs": [[1]]}', "def f(self, n) -> List[int]:", (b"1\n", b"[1]\n")),
        (f'{{"fn_name": "f", "inputs": [[1]], "outputs": [{"9" * 5000}]}}', "", (b"1\n", b"9" * 5000 + b"\n")),
    ],
    ids=["lines", "number", "wrapped", "list", "list-of-one", "huge"],
)
def test_the_shapes_of_an_apps_test(document, starter, expected):
    assert apps_tests(document, starter)[0] == [expected]


@pytest.mark.parametrize(
    "tests", ["", None, "[]", '{"inputs": ["1"], "outputs": []}', '{"inputs":[[[]]],"outputs":[1]}']
)
def test_an_apps_row_without_usable_tests_is_bad(read, tests):
    assert isinstance(read(apps_line(input_output=tests))[0], BadRow)


def test_taco_has_limits_and_no_ids(read):
    [row] = read(apps_line(id=None, time_limit="1 - 2.5 seconds", memory_limit="64.0 megabytes", difficulty="EASY"))
    assert (row.problem.limits.time, row.problem.limits.memory, row.split) == (2.5, 64, "easy")


def livecodebench_line(private, **changes):
    fields = {"question_id": "q", "question_content": "Double n.", "private_test_cases": private, "metadata": "{}"}
    return fields | {"public_test_cases": '[{"input": "1", "output": "2"}]'} | changes


def packed(value):
    return base64.b64encode(zlib.compress(pickle.dumps(value))).decode()


@pytest.mark.parametrize("pack", [str, packed])
def test_livecodebench_private_tests(read, pack):
    [row] = read(livecodebench_line(pack('[{"input": "4", "output": "8"}]'), metadata='{"func_name": "double"}'))
    assert (pairs(row.public.tests), pairs(row.hidden_tests)) == ([(b"1\n", b"2\n")], [(b"4\n", b"8\n")])
    assert row.problem.function == "double"


def test_a_pickle_runs_no_code(read, tmp_path):
    class MakesAFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    [row] = read(livecodebench_line(packed(MakesAFolder())))
    assert "mkdir" in row.reason
    assert not (tmp_path / "made").exists()


def test_private_tests_are_bounded(read, monkeypatch):
    monkeypatch.setattr(livecodebench, "LARGEST_TESTS", 1 << 20)
    [row] = read(livecodebench_line(packed(" " * (2 << 20))))
    assert "more than 1 MiB" in row.reason


def test_codecontests_leaves_out_python_2_and_generated_tests(read):
    [row] = read(
        {
            "name": "1_A. Double",
            "description": "Double n.",
            "public_tests": {"input": ["1\n"], "output": ["2\n"]},
            "private_tests": {"input": ["2\n"], "output": ["4\n"]},
            "generated_tests": {"input": ["-1\n"], "output": ["-2\n"]},
            "solutions": {"language": [1, 3], "solution": ["print 2 * input()", "print(2 * int(input()))"]},
            "incorrect_solutions": {"language": [2], "solution": ["int main() {}"]},
            "time_limit": {"seconds": 1, "nanos": 500_000_000},
            "memory_limit_bytes": 128_000_000,
        }
    )
    assert {(one.program.suffix, one.accepted) for one in row.candidates} == {(".py", True), (".cpp", False)}
    assert (row.left_out, pairs(row.hidden_tests)) == (1, [(b"2\n", b"4\n")])
    assert (row.problem.limits.time, row.problem.limits.memory) == (1.5, 128)


def test_codecontests_plus_tools_get_the_users_header(read, tmp_path, monkeypatch):
    line = {"source": "site", "id": "1A", "description": "Double n.", "time_limit": 500, "memory_limit": 64}
    line |= {"validator": "// validator", "checker": '#include "testlib.h"', "incorrect_submissions": []}
    line |= {"correct_submissions": [{"language": "py3", "code": "a"}, {"language": "py2", "code": "b"}]}
    line |= {"test_cases": [{"input": "1", "output": "2"}, {"input": "2", "output": "4"}]}
    (tmp_path / "header.h").write_text("// header")
    monkeypatch.setenv("COUNTERCASE_TESTLIB", str(tmp_path / "header.h"))
    [row] = read(line)
    assert row.problem.checker.program.files == (("testlib.h", b"// header"),)
    assert row.problem.validators[0].convention == "testlib"
    assert (row.problem.limits.time, len(row.accepted), row.left_out, row.public.checker) == (0.5, 1, 1, None)


def test_ojbench_reads_the_folder_of_each_prompt(tmp_path):
    folder = tmp_path / "NOI" / "loj-5"
    folder.mkdir(parents=True)
    (folder / "check.cpp").write_text("// checker")
    (folder / "init.yml").write_text(
        "archive: tests.zip\nchecker: {name: bridged, args: {files: check.cpp, type: testlib}}\n"
        "test_cases: [{in: 1.in, out: 1.out}, {batched: [{in: 2.in, out: 2.out}]}]"
    )
    with zipfile.ZipFile(folder / "tests.zip", "w") as archive:
        for name in ("1.in", "1.out", "2.in", "2.out"):
            archive.writestr(name, name)
    (tmp_path / "prompts").mkdir()
    prompt = {"prompt": "Double n.", "dataset": "NOI", "language": "cpp", "difficulty": "easy"}
    datasets.write(tmp_path / "prompts" / "full.jsonl", *(prompt | {"id": id} for id in (5, 6, "../x")))
    row, absent, outside = read_rows(tmp_path)
    assert (row.id, row.suffix, pairs(row.hidden_tests)) == ("loj-5-cpp", ".cpp", [(b"2.in", b"2.out")])
    assert row.problem.checker.program.source == "// checker"
    assert "loj-6" in absent.reason and "outside" in outside.reason


def test_uoj_bench_joins_programs_to_statements(tmp_path):
    (tmp_path / "problems.json").write_text('[{"problem_id": 2, "statement_en": "Double n."}]')
    lines = [("2", "C++11"), ("2", "Pascal"), ("3", "C++"), ("2", "Python3")]
    hacks = [{"hack_id": n, "problem_id": id, "wrong_code": "", "language": name} for n, (id, name) in enumerate(lines)]
    (tmp_path / "hacks.json").write_text(json.dumps(hacks))
    pascal, unstated, row = read_rows(tmp_path / "hacks.json")
    assert "Pascal" in pascal.reason and "problem 3" in unstated.reason
    assert [(one.program.suffix, one.remote_language) for one in row.candidates] == [
        (".cpp", "C++11"),
        (".py", "Python3"),
    ]


def test_a_folder_of_packages(tmp_path):
    for name in ("gold/largest", "silver/spoilt"):
        datasets.package(tmp_path / name)
    (tmp_path / "silver/spoilt/problem.yaml").write_text("[")
    row, spoilt = read_rows(tmp_path)
    assert (row.id, row.split, len(row.hidden_tests), row.public.submissions) == ("gold/largest", "gold", 1, ())
    labels = {one.program.source: one.accepted for one in row.candidates}
    assert labels == {datasets.RIGHT: True, datasets.ALSO_RIGHT: True, datasets.STARTS_AT_ZERO: False}
    assert isinstance(spoilt, BadRow)


def test_apps_solutions_that_were_rewritten_as_a_functions_body_run_alone(read, runner):
    source = (
        "from math import *\nn = int(input())\ndef double():\n\tnonlocal n\n\tn *= 2\ndouble()\nprint(floor(n))\nreturn"
    )
    [row] = read(apps_line(solutions=json.dumps([source])))
    assert runner.run(row.accepted[0].program, b"4\n", row.problem.limits).output == b"8\n"
