"""A fault of a reference, a test or a tool is not the candidate's."""

import shutil
from copy import replace

import pytest
from support.problems import cpp, problem_with, python
from support.running import needs_cpp

import countercase
from countercase.attack.arena import Arena
from countercase.inputs.spec import Spec
from countercase.judging.judge import Judge
from countercase.problem.model import Comparison, Limits, Program, Submission, Test, Tool, Verdict

PROBLEM = problem_with('s.int("n", 1, 30)', "5\n", "5\n")
ECHO = python("print(input())", "echo")
ALSO_RIGHT = python("print(int(input()))")
WRONG_ON_7 = python("n = int(input()); print(n + (n == 7))", "seven")
OVERFLOWS_FROM_22 = cpp('int n; scanf("%d", &n); volatile int big = n * 100000000; printf("%d", big / 100000000);')


@pytest.fixture
def hack(runner):
    return lambda problem, candidate, **options: countercase.hack(
        problem, candidate, budget=60, runner=runner, **options
    )


def package(*accepted):
    return replace(PROBLEM, submissions=tuple(Submission(one, frozenset({Verdict.AC})) for one in accepted))


def stated(section, **fields):
    text = f"## Input\n\n{section}\n\n## Output\n\nPrint the maximum weight."
    problem = countercase.problem_from_statement(text, "md", tests=PROBLEM.tests)
    return replace(problem, limits=PROBLEM.limits, **fields)


@needs_cpp
def test_a_reference_that_overflows_convicts_nobody(hack):
    result = hack(PROBLEM, ECHO, ref=[OVERFLOWS_FROM_22])
    assert result.status == "suspect"
    assert "overflow" in result.diagnosis


@needs_cpp
def test_it_still_convicts_where_it_is_sound(hack):
    result = hack(PROBLEM, WRONG_ON_7, ref=[OVERFLOWS_FROM_22], input=b"25\n")
    assert (result.status, result.input) == ("broken", b"7\n")


@needs_cpp
def test_under_an_open_sentence_it_marks_the_input_as_illegal(hack):
    problem = problem_with('s.int("n", 1, 30)', "5\n", "5\n", skipped=["The weight fits in 32 bits."])
    assert hack(problem, ECHO, ref=[OVERFLOWS_FROM_22]).status == "survived"


def test_the_capitals_of_yes_and_no_prove_nothing(hack):
    problem = problem_with('s.int("n", 1, 30)', "5\n", "YES\n")
    says = [
        python(f"print({yes!r} if int(input()) < {top} else 'NO')") for yes, top in (("YES", 9), ("Yes", 9), ("Yes", 8))
    ]
    assert [hack(problem, one, ref=says[:1]).status for one in says[1:]] == ["suspect", "broken"]


def test_a_packages_solutions_are_checked_against_each_other(hack):
    result = hack(package(WRONG_ON_7, ALSO_RIGHT), ECHO)
    assert result.status == "suspect"
    assert "give different answers" in result.diagnosis
    wrong_on_9 = python("n = int(input()); print(n + (n == 9))")
    assert hack(package(WRONG_ON_7, ALSO_RIGHT), wrong_on_9).input == b"9\n"


def test_an_accepted_solution_is_convicted_only_by_two_others(hack):
    assert hack(package(WRONG_ON_7, ECHO), WRONG_ON_7).status == "suspect"
    assert hack(package(WRONG_ON_7, ECHO, ALSO_RIGHT), WRONG_ON_7).status == "broken"


def test_a_models_program_is_no_reference_however_it_is_passed(hack):
    assert hack(PROBLEM, WRONG_ON_7, ref=[replace(ECHO, origin="model")]).status == "suspect"


def test_a_models_spec_proves_nothing_alone(runner):
    arena = Arena(Judge(PROBLEM, runner), spec=Spec(PROBLEM.spec_source, runner, "model"))
    assert arena.legality([b"7\n"])[0].strength == "weak"


def test_an_official_test_that_the_validator_refuses_proves_nothing_and_is_reported(hack):
    problem = replace(PROBLEM, tests=(*PROBLEM.tests, Test("secret/9", b"0\n", b"0\n")))
    validator = python("raise SystemExit(42 if int(input()) else 43)")
    result = hack(problem, python("n = int(input()); print(n * n // n)"), validator=validator)
    assert result.status == "survived"
    assert any("refuses the test secret/9" in note for note in result.notes)


def test_a_promise_that_the_validator_does_not_check_is_open(hack):
    section = "One integer n (1 ≤ n ≤ 30). It is guaranteed that the load can be split."
    careless, careful = (python(f"raise SystemExit(43 if int(input()) in {odd} else 42)") for odd in ([], [1, 2]))
    assert hack(stated(section), WRONG_ON_7, ref=[ECHO], validator=careful).status == "broken"
    result = hack(stated(section), WRONG_ON_7, ref=[ECHO], validator=careless)
    assert result.status == "suspect"
    assert "the load can be split" in result.legal.reason


def test_a_validator_that_is_wider_than_the_statement_proves_nothing_there(runner):
    problem = stated("One integer n (1 ≤ n ≤ 30).", validators=(Tool(python("raise SystemExit(42)"), "icpc"),))
    assert [leg.strength for leg in Arena(Judge(problem, runner)).legality([b"30\n", b"31\n"])] == ["proven", "weak"]


def test_an_answer_file_may_be_a_note_for_the_checker(hack):
    checker = python("""
        import sys
        given, note = (open(path).read().strip() for path in sys.argv[1:3])
        sys.exit(42 if note == "same" and input() == given else 43)
    """)
    problem = replace(PROBLEM, tests=(Test("1", b"5\n", b"same\n", True),), checker=Tool(checker, "icpc"))
    result = hack(problem, ALSO_RIGHT, ref=[ECHO])
    assert result.status == "survived"
    assert "No answer was compared" in result.diagnosis


def test_a_saved_answer_does_not_outrank_a_reference(hack):
    problem = replace(PROBLEM, tests=(*PROBLEM.tests, Test("hack-001", b"7\n", b"8\n", official=False)))
    result = hack(problem, ECHO, ref=[ECHO])
    assert result.status == "survived"
    assert any("hack-001 has another answer" in note for note in result.notes)


def test_an_unplaced_difference_is_suspect_until_the_reference_shows_that_it_is_free(hack):
    problem = replace(PROBLEM, comparison=Comparison(unplaced="it may be free"))
    assert "it may be free" in hack(problem, WRONG_ON_7, ref=[ECHO]).diagnosis
    assert hack(problem, ECHO, ref=[python("print(int(input()) + 1)")]).status == "survived"


def test_a_no_break_space_in_a_sample_is_a_space():
    problem = countercase.problem_from_statement("Add.\n## Sample Input\n1\u00a02\n## Sample Output\n3\u00a0\n", "md")
    assert (problem.samples[0].input, problem.samples[0].answer.split()) == (b"1 2\n", [b"3"])


@pytest.mark.skipif(not shutil.which("javac"), reason="Java is not installed")
def test_java_has_its_whole_limit_as_heap_in_any_thread(runner):
    source = """public class Main { public static void main(String[] words) {
        int megabytes = new java.util.Scanner(System.in).nextInt();
        new Thread(() -> System.out.println(new byte[megabytes << 20].length >> 20)).start(); } }"""
    runs = runner.run_many(Program(source, ".java"), [b"120", b"200"], Limits(time=10, memory=128))
    assert [(run.failure, run.output) for run in runs] == [(None, b"120\n"), (Verdict.MLE, b"")]
