import stat
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from support.packages import CPH, EVERY_FORMAT, ICPC_2025, ICPC_LEGACY, PLAIN, POLYGON, UOJ, edited, lay_out, zipped

from countercase.errors import UserError
from countercase.problem import files
from countercase.problem.load import load_problem
from countercase.problem.model import Comparison, Limits, Subtask
from countercase.problem.save import save_test

every_format = pytest.mark.parametrize("package", EVERY_FORMAT.values(), ids=EVERY_FORMAT)


def promises(problem):
    return {one.program.name.rpartition("/")[2]: sorted(one.promised) for one in problem.submissions}


def test_icpc_legacy(tmp_path):
    problem = load_problem(lay_out(tmp_path, ICPC_LEGACY | {"submissions/accepted/double.cpp.bin": b"\0"}))
    assert [(test.name, test.sample) for test in problem.tests] == [("sample/1", True), ("secret/1", False)]
    assert (problem.name, problem.statement.sections["input"]) == ("Double", "One integer $n$.")
    assert problem.comparison == Comparison(1e-7, 1e-7, any_case=True)
    assert (problem.limits.defaulted, problem.time_multiplier) == (("time", "memory"), 3)
    assert ([tool.convention for tool in problem.validators], problem.checker) == (["ctd"], None)
    assert promises(problem) == {"double.py": ["AC"], "two.py": ["WA"]}


def test_icpc_legacy_interactor_and_time_limit(tmp_path):
    extra = {
        "problem.yaml": "validation: custom interactive\nvalidator_flags: easy\n",
        "output_validators/talk/talk.py": "exit(42)",
        "domjudge-problem.ini": "timelimit='3'\n",
    }
    problem = load_problem(lay_out(tmp_path, ICPC_LEGACY | extra))
    assert (problem.interactor.arguments, problem.checker, problem.limits.time) == (("easy",), None, 3)


def test_icpc_legacy_scores(tmp_path):
    extra = {
        "problem.yaml": "type: scoring\n",
        "data/secret/1.in": None,
        "data/secret/testdata.yaml": "grader_flags: min\n",
        "data/secret/a/testdata.yaml": "accept_score: 40\n",
        "data/secret/b/testdata.yaml": "accept_score: 30\ngrader_flags: sum\n",
        **{f"data/secret/{name}.in": "1\n" for name in ("a/1", "b/1", "b/2")},
    }
    assert load_problem(lay_out(tmp_path, ICPC_LEGACY | extra)).subtasks == (
        Subtask("secret/a", 40, ("secret/a/1",)),
        Subtask("secret/b", 60, ("secret/b/1", "secret/b/2"), "sum"),
    )


def test_icpc_2025(tmp_path):
    problem = load_problem(lay_out(tmp_path, ICPC_2025))
    assert problem.statement.sections["input"] == "An integer up to $1\\,000$."
    assert (problem.limits, len(problem.tests)) == (Limits(1.5, 512, 4), 3)
    assert problem.validators[0].arguments == ("1000",)
    assert "<= 1000" in problem.validators[0].program.source
    assert (problem.checker.arguments, list(dict(problem.checker.program.files))) == (("strict",), ["help.h"])
    assert problem.subtasks == (
        Subtask("secret/easy", 30, ("secret/easy/1",)),
        Subtask("secret/hard", 70, ("secret/easy/1", "secret/hard/1")),
    )
    assert promises(problem) == {"double.py": ["AC"], "slow.py": ["TLE"], "count.py": ["MLE", "RE", "TLE"]}


def test_polygon(tmp_path):
    problem = load_problem(lay_out(tmp_path, POLYGON))
    assert [(test.input, test.answer) for test in problem.tests] == [
        (b"1\n", b"2\n"),
        (b"7\n", b"14\n"),
        (b"9\n", None),
    ]
    assert (problem.name, problem.limits, problem.statement.sections["output"]) == (
        "Double",
        Limits(1.5, 64),
        "Its double.",
    )
    assert problem.checker.program.files == (("testlib.h", b"// The package's own.\n"),)
    assert problem.subtasks == (Subtask("test 02", 40, ("02",)), Subtask("2", 60, ("02", "03")))
    assert list(promises(problem).items()) == [("double.py", ["AC"]), ("two.py", ["WA"])]
    assert problem.submissions[1].program.language == "pypy"
    assert "1 of 4 tests" in problem.omissions[0]


def test_stock_checkers_become_comparisons(tmp_path):
    polygon = edited(POLYGON, "problem.xml", "<checker ", '<checker name="std::rcmp4.cpp" ')
    uoj = edited(UOJ, "problem.conf", "n_tests", "use_builtin_checker rcmp4\nn_tests")
    for name, package in (("polygon", polygon), ("uoj", uoj)):
        problem = load_problem(lay_out(tmp_path / name, package))
        assert (problem.checker, problem.comparison) == (None, Comparison(1e-4, 1e-4))


def test_uoj(tmp_path):
    problem = load_problem(lay_out(tmp_path, UOJ))
    assert [(test.name, test.sample) for test in problem.tests] == [("ex_1", True), ("1", False), ("2", False)]
    assert (problem.limits, problem.checker.convention, len(problem.validators)) == (Limits(3, 128), "uoj", 1)
    assert problem.subtasks == (Subtask("1", 25, ("1",)), Subtask("2", 75, ("1", "2")))
    assert promises(problem) == {"std.py": ["AC"]}


def test_cph(tmp_path):
    problem = load_problem(lay_out(tmp_path, CPH | {"statement.txt": "Print any divisor."}))
    assert (problem.name, problem.limits, problem.samples[0].answer) == ("A. Double", Limits(1.5, 64), b"2\n")
    assert problem.comparison.many_answers
    assert load_problem(tmp_path / next(iter(CPH))) == problem
    save_test(problem, b"3\n", b"6\n")
    assert '"srcPath": "a.cpp"' in problem.manifest.read_text()


@pytest.mark.parametrize(
    ("package", "cause"),
    [
        (ICPC_LEGACY | {"problem.yaml": "a: b\n c: d"}, "line 2: this is not valid YAML"),
        (ICPC_LEGACY | {"problem.yaml": "limits: {memory: lots}"}, "limits.memory"),
        (ICPC_LEGACY | {"problem.yaml": "validator_flags: float_tolerance"}, "float_tolerance"),
        (ICPC_LEGACY | {"problem.yaml": "validation: custom"}, "one output validator"),
        (ICPC_LEGACY | {"problem.yaml": "a: &a [*a, *a]"}, "more than 100,000 values"),
        (edited(ICPC_2025, "problem.yaml", "scoring", "multi-pass"), "multi-pass"),
        (POLYGON | {"problem.xml": "<problem>"}, "not valid XML"),
        (edited(POLYGON, "problem.xml", 'input-file=""', 'input-file="a.in"'), "named files"),
        (edited(POLYGON, "problem.xml", "files/val.cpp", "../private.cpp"), "is outside"),
        (edited(POLYGON, "problem.xml", "statements/english/problem.tex", "../private.txt"), "is outside"),
        (edited(UOJ, "problem.conf", "input_pre d", "input_pre ../private"), "is outside"),
        (edited(UOJ, "problem.conf", "n_tests 2", "n_tests 999999999"), "past the limit"),
        (UOJ | {"d2.in": None}, "d2.in does not exist"),
        (CPH | {".cph/.b.prob": "{}"}, "holds 2 problems"),
    ],
)
def test_refusals_name_their_cause(tmp_path, package, cause):
    lay_out(tmp_path, {"private.cpp": "key", "private.txt": "key"})
    with pytest.raises(UserError, match=cause):
        load_problem(lay_out(tmp_path / "package", package))


def test_a_packages_links_stay_inside_it(tmp_path):
    folder = lay_out(tmp_path / "package", ICPC_LEGACY)
    (folder / "data/secret/2.in").symlink_to("../sample/1.in")
    assert load_problem(folder).tests[-1].input == b"1\n"
    (folder / "data/secret/3.in").symlink_to(lay_out(tmp_path, {"private": "key"}) / "private")
    with pytest.raises(UserError, match="is outside"):
        load_problem(folder)


@every_format
def test_a_package_saved_on_windows_is_the_same(tmp_path, package):
    def saved(name, text):
        return text if name.endswith(".h") else "\ufeff" + text.replace("\r", "").rstrip().replace("\n", "\r\n")

    clean = load_problem(
        lay_out(
            tmp_path,
            {name: text.rstrip() if name.endswith((".py", ".cpp", ".ctd")) else text for name, text in package.items()},
        )
    )
    assert load_problem(lay_out(tmp_path, {name: saved(name, text) for name, text in package.items()})) == clean


@every_format
@pytest.mark.parametrize("prefix", ["", "double/"])
def test_a_zip_reads_as_its_folder(tmp_path, package, prefix):
    archive = zipped(tmp_path / "double.zip", {prefix + name: text for name, text in package.items()})
    unzipped = load_problem(lay_out(tmp_path / "double", package))
    assert load_problem(archive) == replace(unzipped, folder=None, manifest=None)
    with pytest.raises(UserError, match="no folder to save"):
        save_test(load_problem(archive), b"1\n", None)


def link(name):
    entry = zipfile.ZipInfo(name)
    entry.external_attr = (stat.S_IFLNK | 0o777) << 16
    return entry


def test_a_link_in_a_zip_is_a_copy(tmp_path):
    problem = load_problem(zipped(tmp_path / "a.zip", PLAIN | {link("test/again.in"): "sample-1.in"}))
    assert problem.tests[-1].input == b"1\n"


def test_a_zip_cannot_reach_outside(tmp_path):
    outside = str(tmp_path / "escaped")
    entries = [{outside: ""}, {"../" * 20 + outside: ""}, {link("out"): str(tmp_path), "out/escaped": ""}]
    for number, entry in enumerate(entries):
        with pytest.raises(UserError, match="leads outside"):
            load_problem(zipped(tmp_path / f"{number}.zip", PLAIN | entry))
    assert not (tmp_path / "escaped").exists()


def test_a_zip_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setitem(files.MAX_BYTES, "zip file", files.MIB)
    copies = {link(f"copy-{number}"): "zeros" for number in range(3)}
    with pytest.raises(UserError, match="more than 1 MiB"):
        load_problem(zipped(tmp_path / "a.zip", PLAIN | {"zeros": bytes(400_000)} | copies))


@every_format
def test_saved_tests_are_read_back_and_replace_none(tmp_path, package):
    before = load_problem(lay_out(tmp_path, package))
    added = [(b"%d\n" % number, b"%d\n" % (2 * number)) for number in range(20, 26)] + [(b"99\n", None)]
    with ThreadPoolExecutor(4) as pool:
        assert all(path.is_file() for path in pool.map(lambda test: save_test(before, *test), added))
    after = load_problem(tmp_path)
    assert tuple(test for test in after.tests if test.official) == before.tests
    assert after.samples == before.samples
    assert sorted((test.input, test.answer) for test in after.tests if not test.official) == added


def test_saving_leaves_a_stray_file_alone(tmp_path):
    lay_out(tmp_path / "plain", PLAIN | {"test/hack-001.out": "mine"})
    assert save_test(load_problem(tmp_path / "plain"), b"3\n", b"6\n").name == "hack-002.in"
    folder = lay_out(tmp_path / "uoj", UOJ | {"ex_d2.out": "mine"})
    with pytest.raises(UserError, match="there already"):
        save_test(load_problem(folder), b"3\n", b"6\n")
    assert (folder / "problem.conf").read_text() == UOJ["problem.conf"]


@every_format
@pytest.mark.parametrize(("start", "path"), [(".", "a/b"), ("a/b", "."), ("a/b", "../b")])
def test_relative_paths(tmp_path, monkeypatch, package, start, path):
    absolute = load_problem(lay_out(tmp_path / "a/b", package))
    monkeypatch.chdir(tmp_path / start)
    assert replace(load_problem(path), folder=absolute.folder, manifest=absolute.manifest) == absolute
    save_test(load_problem(path), b"3\n", b"6\n")
    assert len(load_problem(tmp_path / "a/b").tests) == len(absolute.tests) + 1


def test_icpc_scores_as_the_drafts_wrote_them(tmp_path):
    draft = edited(
        ICPC_2025, "data/secret/easy/test_group.yaml", "max_score: 30", "scoring: {score: 20, aggregation: sum}"
    )
    assert load_problem(lay_out(tmp_path, draft)).subtasks[0] == Subtask("secret/easy", 20, ("secret/easy/1",), "sum")
