import json
import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support.running import cpp, needs_cpp

from countercase import cache
from countercase.errors import Fault, UserError
from countercase.judging.installations import installation_of
from countercase.judging.java import class_names
from countercase.judging.languages import languages
from countercase.judging.runner import Runner
from countercase.judging.toolchains import language_of
from countercase.problem.model import Limits, Program, Verdict

LIMITS = Limits(time=10, memory=128)
# Each prints its input, crashes on 0, and asks for far too much memory on 1.
SOURCES = {
    ".c": """#include <stdio.h>
        #include <stdlib.h>
        int main() { int n; scanf("%d", &n); if (!n) abort();
            while (n == 1) *(volatile char *)malloc(4096) = 1;
            printf("%d\\n", n); }""",
    ".pypy": "n = int(input()); 1 // n; n == 1 and [0] * 2**50; print(n)",
    ".java": """package contest; public class Echo { public static void main(String[] words) {
        int n = new java.util.Scanner(System.in).nextInt();
        System.out.println(new long[n == 1 ? 1 << 28 : n].length * n / n); } }""",
    ".rs": """fn main() { let n: usize = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();
        assert!(n > 0); println!("{}", std::hint::black_box(vec![1u8; if n == 1 { 1 << 50 } else { n }]).len()); }""",
}


@pytest.fixture
def table(tmp_path, monkeypatch):
    def write(text):
        (tmp_path / "languages.toml").write_text(text, encoding="utf-8")
        monkeypatch.setenv("COUNTERCASE_LANGUAGES", str(tmp_path / "languages.toml"))

    return write


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COUNTERCASE_CACHE", str(tmp_path / "a cache é"))
    return cache.cache_folder("builds")


@pytest.mark.parametrize("bubblewrap", ["1", "0"])
@pytest.mark.parametrize("suffix", SOURCES)
def test_each_language_gives_its_verdicts(suffix, bubblewrap, monkeypatch):
    program = Program(SOURCES[suffix], suffix)
    try:
        installation_of(language_of(program))
    except UserError as missing:
        pytest.skip(str(missing))
    monkeypatch.setenv("COUNTERCASE_BUBBLEWRAP", bubblewrap)
    with Runner() as runner:
        runs = runner.run_many(program, [b"7", b"0", b"1"], LIMITS)
    assert [run.failure for run in runs] == [None, Verdict.RE, Verdict.MLE], runs
    assert runs[0].output == b"7\n"


@needs_cpp
def test_a_checked_build_names_the_line(runner):
    program = cpp("int a[3];\nint main(int count, char **) {\n  a[count + 2] = 1;\n}")
    assert runner.run(program, b"", LIMITS).failure is None
    assert "main.cpp:3" in runner.run(program, b"", LIMITS, checked=True).stderr


@needs_cpp
@pytest.mark.parametrize(
    "source",
    [
        "#include <array>\nusing namespace std;\nint data;\nint main() { return data; }",
        "#include <bit>\nint main() { return std::popcount(0u); }",
    ],
)
def test_a_program_for_another_standard_builds(runner, source):
    assert runner.build(cpp(source)).error is None


@needs_cpp
def test_a_compile_error_is_told_in_the_programs_own_standard(runner):
    error = runner.build(cpp("#include <bit>\nint main() { std::popcount(0u);\n return typo; }")).error
    assert "typo" in error
    assert "popcount" not in error


@needs_cpp
def test_parallel_builds_of_a_program_in_several_files_make_one_entry(own_cache):
    files = (("lib/two.h", b"int two();"), ("lib/two.cpp", b"int two() { return 2; }"))
    program = Program('#include "lib/two.h"\nint main() { return two() - 2; }', ".cc", files=files)

    def run(_):
        with Runner(jobs=1) as runner:
            return runner.run(program, b"", LIMITS).failure

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(run, range(3))) == [None] * 3
    assert len([entry for entry in own_cache.iterdir() if entry.is_dir()]) == 1


@needs_cpp
def test_the_header_is_precompiled_at_its_third_use(own_cache, table):
    table('[cpp]\nheader = "cassert"')
    with Runner() as runner:
        for number in range(3):
            assert not list(own_cache.glob("*/*.gch"))
            assert runner.build(cpp(f"#include <cassert>\nint main() {{ assert({number}); }}")).error is None
        assert len(list(own_cache.glob("*/*.gch"))) == 1
        unsuited = cpp("#define NDEBUG\n#include <cassert>\n#include <cassert>\nint main() { assert(0); }")
        assert runner.run(unsuited, b"", LIMITS).failure is None


def test_the_cache_drops_what_was_used_longest_ago(own_cache, monkeypatch):
    monkeypatch.setenv("COUNTERCASE_CACHE_MB", "1")
    for name, age in {"oldest": 3000, "old": 2000, "newer": 1000, "in use": 0}.items():
        (own_cache / name).mkdir()
        (own_cache / name / "main").write_bytes(bytes(400_000))
        os.utime(own_cache / name, (time.time() - age,) * 2)
    cache.trim_after_adding(own_cache / "in use")
    assert sorted(os.listdir(own_cache)) == ["in use", "newer"]
    monkeypatch.setenv("COUNTERCASE_CACHE_MB", "0")
    cache.trim(own_cache)
    assert os.listdir(own_cache) == ["in use"]


def test_an_evicted_build_is_made_again(own_cache, monkeypatch):
    program = Program("import helper", ".py", files=(("helper.py", b"print(1)"),))
    with Runner(jobs=1) as runner:
        runner.run(program, b"", LIMITS)
        os.utime(runner.build(program).folder, (0, 0))
        monkeypatch.setenv("COUNTERCASE_CACHE_MB", "0")
        cache.trim(own_cache)
        assert not any(entry.is_dir() for entry in own_cache.iterdir())
        assert runner.run(program, b"", LIMITS).output == b"1\n"


def test_a_user_adds_a_language(runner, table):
    table('\ufeff[shell]\r\nsuffixes = [".sh"]\r\ntool = "bash"\r\nsource = "a.sh"\r\nrun = ["{tool}", "{build}/a.sh"]')
    assert runner.run(Program("read n; echo $((n + 1))", ".sh"), b"1\n", LIMITS).output == b"2\n"


def test_a_user_gives_an_ending_to_another_language(table):
    table('[pypy]\nsuffixes = [".py"]')
    assert language_of(Program("", ".PY")).name == "pypy"


@pytest.mark.parametrize("step", ["compile", "run"])
def test_a_broken_toolchain_is_a_fault_and_not_a_verdict(runner, table, step):
    steps = {"compile": "true", "run": "true", step: "echo broken >&2; exit 1"}
    commands = "\n".join(f'{name} = ["{{tool}}", "-c", "{line}"]' for name, line in steps.items())
    table(f'[odd]\nsuffixes = [".odd"]\ntool = "bash"\nsource = "a"\nhello = "hi"\n{commands}')
    with pytest.raises(Fault, match="odd does not work in the sandbox: broken"):
        runner.run(Program("", ".odd"), b"", LIMITS)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("[cpp", "languages.toml"),
        ("cpp = 1", "must be a table"),
        ("[cpp]\nflag = []", "unknown key 'flag'"),
        ('[cpp]\nflags = "-O3"', "flags"),
        ('[cpp]\nout_of_memory = "("', "broken pattern"),
        ('[go]\ntool = "go"', "needs the key"),
    ],
)
def test_a_bad_table_gets_a_clear_message(table, text, complaint):
    table(text)
    with pytest.raises(UserError, match=complaint):
        languages()


def test_unknown_and_missing_languages(runner, table):
    table('[rust]\ntool = "no-such-compiler"')
    with pytest.raises(UserError, match=r"a\.xyz: unknown language"):
        runner.build(Program("", ".xyz", "a.xyz"))
    with pytest.raises(UserError, match="no-such-compiler, which is not installed"):
        runner.build(Program("", ".rs"))


@pytest.mark.parametrize(
    ("source", "names"),
    [
        ("class A { public static void main(String[] a) {} }", ("A", "A")),
        (
            "// public class X {\nclass A { char c = '{'; } public final class B { void main(String... a) {} }",
            ("B", "B"),
        ),
        (
            "package p.q; public class A { public static class In {} } class B { void main(String a[]) {} }",
            ("A", "p.q.B"),
        ),
        (
            "public class A { Object o = A.class; static class B { static void main(final String[] a) {} } }",
            ("A", "A$B"),
        ),
        ("", ("Main", "Main")),
    ],
)
def test_java_class_names(source, names):
    assert class_names(source) == names


def test_doctor_says_what_works(cli, table):
    table("\n".join(f'[{name}]\ntool = "absent-{name}"' for name in languages() if name != "python"))
    report = json.loads(cli("doctor", "--json").stdout)
    assert report["isolated"]
    assert [check["name"] for check in report["languages"] if check["works"]] == ["python"]
    assert "WITHOUT isolation" in cli("doctor", "--no-sandbox").stdout
