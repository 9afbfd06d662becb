import json
import subprocess
import sys

import pytest
from support.packages import PLAIN, STATEMENT, WITH_TESTLIB, lay_out

from countercase import gen, interactor
from countercase.errors import UserError
from countercase.problem.files import confined_to
from countercase.problem.load import is_problem, load_input, load_problem, load_program
from countercase.problem.model import Comparison
from countercase.problem.save import save_test


def test_a_plain_folder(tmp_path):
    extra = {"spec.py": "def spec(s): ...", "checker.py": "", "validator.ctd": "EOF", "test/10.in": "", "test/9.in": ""}
    folder = lay_out(tmp_path / "côté b", PLAIN | extra)
    problem = load_problem(folder)
    assert (problem.name, problem.folder, problem.spec_source) == ("côté b", folder, "def spec(s): ...")
    assert [(test.name, test.answer) for test in problem.tests] == [("sample-1", b"2\n"), ("9", None), ("10", None)]
    assert (problem.checker.convention, problem.validators[0].convention) == ("unstated", "ctd")
    assert load_problem(folder / "statement.md") == problem
    assert is_problem(folder)
    assert not is_problem(tmp_path)


@pytest.mark.parametrize(
    ("inputs", "samples"),
    [({"a": "1", "b": "2"}, ["a", "b"]), ({"a": "1", "b": "4"}, ["b"]), ({"hack-001": "1"}, ["sample-1"])],
)
def test_which_tests_are_samples(tmp_path, inputs, samples):
    files = {f"test/{name}.{suffix}": text for name, text in inputs.items() for suffix in ("in", "out")}
    problem = load_problem(lay_out(tmp_path, {"statement.md": STATEMENT, **files}))
    assert [test.name for test in problem.samples] == samples
    assert [test.name for test in problem.tests if not test.official] == [name for name in inputs if "hack" in name]


@pytest.mark.parametrize("lines", [1, 50_000])
@pytest.mark.parametrize("saved", [b"\xef\xbb\xbf%s1 2\n", b"%s1 2\r\n", b"%s1 2"])
def test_inputs_are_mended(tmp_path, saved, lines):
    lay_out(tmp_path, {"a.in": saved % (b"1 2\n" * lines)})
    assert load_input(tmp_path / "a.in") == b"1 2\n" * (lines + 1)


def test_a_large_test_stays_on_disk(tmp_path):
    problem = load_problem(lay_out(tmp_path, PLAIN | {"test/big.in": "1\n" * 100_000}))
    assert problem.tests[-1].input == tmp_path / "test/big.in"


def test_a_page_keeps_the_name_that_the_browser_gave_it(tmp_path):
    problem = load_problem(lay_out(tmp_path, {"Problem - A.htm": "<h3>Input</h3>A number.", "notes.md": "Mine"}))
    assert problem.statement.sections == {"input": "A number."}


def test_settings_outrank_the_statement(tmp_path):
    settings = {"timeLimit": 500, "tolerance": 1e-4, "manyAnswers": True, "function": "double"}
    problem = load_problem(lay_out(tmp_path, PLAIN | {"problem.json": json.dumps(settings)}))
    assert (problem.limits.time, problem.limits.memory, problem.function) == (0.5, 64, "double")
    assert problem.comparison == Comparison(1e-4, 1e-4, many_answers=True)


def test_an_interactive_problem_needs_an_interactor(tmp_path):
    lay_out(tmp_path, {"statement.txt": "This is an interactive problem."})
    with pytest.raises(UserError, match="needs an interactor"):
        gen(tmp_path)
    assert "def interact(" in interactor(tmp_path).source
    assert load_problem(lay_out(tmp_path, {"interactor.py": "pass"})).interactor.program.source == "pass"


@pytest.mark.parametrize(
    ("files", "path", "cause"),
    [
        ({}, "gone.md", "does not exist"),
        ({}, ".", "no statement and no tests"),
        ({"a.pdf": "%PDF"}, "a.pdf", "no PDF: save"),
        ({"statement.pdf": "%PDF"}, ".", "PDF files are not read"),
        ({"a.cpp": ""}, "a.cpp", "is not a problem"),
        ({"a.txt": "Input".encode("utf-16")}, "a.txt", "UTF-16"),
        (PLAIN | {"test/a.in": "1".encode("utf-16")}, ".", "a.in is not UTF-8"),
        (PLAIN | {"problem.json": '{"timeLimit": -1}'}, ".", "problem.json: timeLimit"),
        ({"a.md": "a" * (9 << 20)}, "a.md", "limit for a statement is 8 MiB"),
    ],
)
def test_refusals_name_their_cause(tmp_path, files, path, cause):
    with pytest.raises(UserError, match=cause):
        load_problem(lay_out(tmp_path, files) / path)


def test_a_url_is_not_fetched():
    with pytest.raises(UserError, match=r"fetches no URL.*statement\.html"):
        load_problem("https://judge.example/problem/1")


def test_a_program_gets_testlib_and_no_other_file_of_the_users(tmp_path, monkeypatch):
    monkeypatch.delenv("COUNTERCASE_TESTLIB", raising=False)
    lay_out(tmp_path, {"a.cpp": '#include "private.h"\n' + WITH_TESTLIB, "private.h": "", "lib/testlib.h": "set"})
    assert b"#error" in dict(load_program(tmp_path / "a.cpp").files)["testlib.h"]
    monkeypatch.setenv("COUNTERCASE_TESTLIB", str(tmp_path / "lib"))
    assert load_program(tmp_path / "a.cpp").files == (("testlib.h", b"set"),)
    lay_out(tmp_path, {"testlib.h": "beside"})
    assert load_program(tmp_path / "a.cpp").files == (("testlib.h", b"beside"),)


def test_a_folder_is_a_program_whose_main_file_has_the_entry_point(tmp_path):
    main = "class B { public static void main(String[] a) {} }"
    program = load_program(lay_out(tmp_path, {"A.java": "class A {}", "B.java": main, "A.class": b"\0"}))
    assert (program.source, program.suffix, program.files) == (main, ".java", (("A.java", b"class A {}"),))


def test_confinement_follows_links(tmp_path):
    lay_out(tmp_path, {"private.py": "key", "open/a.py": "pass"})
    (tmp_path / "open/b.py").symlink_to(tmp_path / "private.py")
    with confined_to(tmp_path / "open"):
        assert load_program(tmp_path / "open/a.py").source == "pass"
        with pytest.raises(UserError, match="is outside"):
            load_program(tmp_path / "open/b.py")
    assert load_program(tmp_path / "open/b.py").source == "key"


def test_a_plain_folder_imports_no_parser(tmp_path):
    script = "import sys, countercase.problem.load as it; it.load_problem('.'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], cwd=lay_out(tmp_path, PLAIN), text=True).split()
    assert not {"lxml", "pydantic", "yaml"}.intersection(modules)


def test_latex_includes_files_beside_it(tmp_path):
    statement = r"\input{limits}\section{Input}\input{parts/input.tex}\begin{figure}\input{gone}\end{figure}%\input{no}"
    files = {"statement.tex": statement, "limits.tex": r"\def\most{9}", "parts/input.tex": r"One $n \le \most$."}
    assert load_problem(lay_out(tmp_path, files)).statement.sections["input"] == r"One $n \le 9$."


@pytest.mark.parametrize(
    ("name", "message"),
    [("gone", "includes gone, which is not beside it"), ("../other", "is outside"), ("statement", "includes itself")],
)
def test_latex_that_includes_what_cannot_be_read(tmp_path, name, message):
    lay_out(tmp_path, {"problem/statement.tex": rf"Story. \input{{{name}}}", "other.tex": "Private."})
    with pytest.raises(UserError, match=message):
        load_problem(tmp_path / "problem")


@pytest.mark.parametrize(
    ("load", "form"), [(load_problem, "problem_from_statement"), (load_program, "Program"), (load_input, "bytes")]
)
def test_text_in_place_of_a_path(load, form):
    with pytest.raises(UserError, match=f"give text as {form}"):
        load(STATEMENT)


def test_a_test_with_carriage_returns_alone(tmp_path):
    assert load_input(lay_out(tmp_path, {"1.in": "2\r1 2\r"}) / "1.in") == b"2\n1 2\n"


def test_a_web_archive_is_named(tmp_path):
    with pytest.raises(UserError, match="save the page again"):
        load_problem(lay_out(tmp_path, {"page.mhtml": "MIME-Version: 1.0"}) / "page.mhtml")


def test_the_folder_of_tests_may_have_a_plural_name(tmp_path):
    problem = load_problem(lay_out(tmp_path, {"statement.md": STATEMENT, "tests/a.in": "3\n", "tests/a.out": "6\n"}))
    assert [test.name for test in problem.tests] == ["a"]
    assert save_test(problem, b"5\n", b"10\n") == tmp_path / "tests/hack-001.in"


def test_a_statement_under_another_name_is_pointed_out(tmp_path):
    with pytest.raises(UserError, match=r"give its path, such as .*README\.md"):
        load_problem(lay_out(tmp_path, {"README.md": STATEMENT}))


def test_a_whole_test_suite_is_not_all_samples(tmp_path):
    problem = load_problem(lay_out(tmp_path, {f"test/{n}.{end}": f"{n}\n" for n in range(50) for end in ("in", "ans")}))
    assert [test.name for test in problem.samples] == [str(n) for n in range(20)]
    assert [test.answer for test in problem.tests] == [b"%d\n" % n for n in range(50)]
