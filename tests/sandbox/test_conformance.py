"""What every way of isolating must do. test_users.py runs this file again as a plain user.

Programs that try a guard aim only at files, processes and servers that the test made.
"""

import os
import re
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.running import cpp, java, members, needs_cpp, needs_java, programs_of, python

from countercase.judging.runner import Runner
from countercase.problem.model import Limits, Verdict

LIMITS = Limits(time=5)
ECHO = python("print(input())")
# One program for all the C++ cases, since building is the slow part.
NATIVE = cpp(r"""
    #include <assert.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <sys/resource.h>
    #include <unistd.h>
    char big[800 << 20];
    char *volatile kept;
    int deep(int n) { volatile char frame[200]; frame[0] = 1; return n ? deep(n - 1) + frame[0] : 0; }
    int main(int, char **words) {
        auto is = [&](const char *name) { return !strcmp(words[1], name); };
        if (is("deep")) printf("%d\n", deep(200000));
        if (is("new")) for (;;) kept = new char[1 << 20];
        if (is("huge")) kept = new char[1ull << 60];
        if (is("array")) memset(kept = big, 1, sizeof big);
        if (is("assert")) assert(0);
        if (is("null")) *kept = 1;
        if (is("flood")) for (;;) fwrite(big, 1, 1 << 16, stdout);
        if (is("forks")) { for (int i = 0; i < 8; i++) fork(); pause(); }
        if (is("raise")) {
            rlimit all{RLIM_INFINITY, RLIM_INFINITY}, now;
            setrlimit(RLIMIT_FSIZE, &all);
            getrlimit(RLIMIT_FSIZE, &now);
            puts(now.rlim_cur == RLIM_INFINITY ? "raised" : "held");
        }
    }
""")


@pytest.fixture(scope="module", params=["bubblewrap", "landlock"])
def box(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COUNTERCASE_BUBBLEWRAP", "1" if request.param == "bubblewrap" else "0")
        runner = Runner(jobs=2)
    with runner:
        runner.run(ECHO, b"1", LIMITS)
        if request.param == "bubblewrap" and not runner.pool.jail:
            pytest.skip(runner.pool.jail_failure or "bubblewrap is not installed")
        yield runner


def served_run(box, program, input=b""):
    """Its server is ended, so that other tests find no process of it."""
    assert box.build_for_search(program)
    [run] = box.run_many(program, [input], LIMITS, served=True)
    assert run.trace, run.stderr
    with box.pool.seat() as first, box.pool.seat() as second:
        first.clear()
        second.clear()
    return run


@pytest.fixture
def spawning(tmp_path, monkeypatch):
    """Start fresh Python programs as compiled ones are started."""
    (tmp_path / "languages.toml").write_text("[python]\nreads_proc = false")
    monkeypatch.setenv("COUNTERCASE_LANGUAGES", str(tmp_path / "languages.toml"))


@pytest.fixture(params=["warm", "fresh", "spawned", "shell", "served"])
def attempt(request, box, tmp_path):
    """Runs statements in each of the ways that a program is started, and returns those that were allowed."""
    if request.param == "spawned":
        request.getfixturevalue("spawning")

    def allowed(*statements):
        program = python(f"""
            import fcntl, os, resource, socket
            for statement in {statements!r}:
                try:
                    exec(statement)
                    print(statement)
                except OSError:
                    pass
        """)
        if request.param == "shell":
            (tmp_path / "own").mkdir(exist_ok=True)
            run = box.shell(["python3", "-c", program.source], tmp_path / "own", LIMITS)
        elif request.param == "served":
            run = served_run(box, program)
        else:
            run = box.run(program, b"", LIMITS, fresh=request.param != "warm")
        assert run.failure is None, run.stderr
        return run.output.decode().splitlines()

    return allowed


PLAIN_PYTHON = {
    "buffer": "import sys; sys.stdout.buffer.write(sys.stdin.buffer.read())",
    "open(0)": "print(open(0).read())",
    "iteration": "import sys\nfor line in sys.stdin: print(line.split())",
    "devices": "open('/dev/stdout', 'w').write(open('/dev/stdin').read())",
    "size of input": "import os; print(os.read(0, os.fstat(0).st_size))",
    "thread": "import threading, time; threading.Thread(target=lambda: (time.sleep(0.02), print(1))).start()",
    "atexit": "import atexit; atexit.register(print, 'last'); print('first')",
    "os._exit": "import os; print(1, flush=True); print(2); os._exit(0)",
    "exit": "print(1); exit(); print(2)",
    "status": "print(1); quit(259)",
    "message": "raise SystemExit('no')",
    "unclosed file": "out = open(1, 'w'); out.write('x')\ndef keeps_globals(): pass",
    "file in an object": "class A:\n    out = open(1, 'w')\n    def f(self): pass\nA.out.write('x')",
    "file in globals that outlive the script": "import os; os.f = lambda: 0; out = open(1, 'w'); out.write('x')",
    "replaced stdout": "import io, sys; sys.stdout = io.TextIOWrapper(sys.stdout.buffer); print('é')",
    "closed stdout": "import sys; print(1); sys.stdout.close()",
    "finaliser": "class A:\n    def __del__(self): print(word)\nword = 'bye'; a = A()",
    "main": "import sys, pickle\nclass A: pass\nprint(__name__, sys.argv, len(pickle.dumps(A())))",
    "globals": "print(list(globals()), type(__loader__).__name__)",
    "traceback": "def f():\n    return 1 // 0\nf()",
    "digits": "import sys; print(sys.get_int_max_str_digits()); sys.set_int_max_str_digits(0); print(10**5000)",
    "recursion limit": """
        import sys
        def depth(n):
            try: return depth(n + 1)
            except RecursionError: return n
        print(depth(0)); sys.setrecursionlimit(50); print(depth(0), sys.getrecursionlimit())
    """,
    "deep in a thread": """
        import sys, threading
        sys.setrecursionlimit(2**31 - 1); threading.stack_size(1 << 28)
        def f(n): return n and f(n - 1) + 1
        threading.Thread(target=lambda: print(f(200_000))).start()
    """,
}


@pytest.mark.parametrize("name", PLAIN_PYTHON)
def test_python_behaves_as_under_plain_python(box, tmp_path, name):
    program, input = python(PLAIN_PYTHON[name]), tmp_path / "input"
    input.write_bytes(b"1 2\r\n3")
    (tmp_path / "main.py").write_text(program.source, encoding="utf-8")
    with input.open("rb") as stdin:
        command = [sys.executable, "-I", "-Xutf8", "main.py"]
        plain = subprocess.run(command, stdin=stdin, capture_output=True, cwd=tmp_path)
    run = box.run(program, input, LIMITS)
    assert (run.output, run.exit_status) == (plain.stdout, plain.returncode)
    assert run.stderr == re.sub(r"(?m)^ +[~^]+\n", "", plain.stderr.decode().replace(f"{tmp_path}/", ""))


@pytest.mark.parametrize("way", ["warm", "fresh", "shell"])
@pytest.mark.parametrize(
    "start", ["main()", "threading.Thread(target=main).start()", "multiprocessing.Process(target=main).start()"]
)
def test_pythons_stack_may_use_the_memory_limit(box, tmp_path, way, start):
    program = python(f"""
        import functools, multiprocessing, sys, threading
        sys.setrecursionlimit(10**6)
        down = functools.cache(lambda n: n and down(n - 1) + 1)
        main = lambda: print(down(100_000))
        {start}
    """)
    if way == "shell":
        run = box.shell(["sh", "-c", 'python3 -c "$0"; true', program.source], tmp_path, LIMITS)
    else:
        run = box.run(program, b"", LIMITS, fresh=way == "fresh")
    assert run.output == b"100000\n", run.stderr


@pytest.mark.parametrize("fresh", [False, True])
def test_endless_recursion_passes_the_memory_limit(box, fresh):
    program = python(
        "import functools, sys; sys.setrecursionlimit(10**8); f = functools.cache(lambda n: f(n + 1)); f(0)"
    )
    assert box.run(program, b"", Limits(time=5, memory=64), fresh=fresh).failure == Verdict.MLE


@needs_cpp
def test_the_stack_may_use_the_memory_limit(box):
    assert box.run(NATIVE, b"", LIMITS, arguments=["deep"]).output == b"200000\n"


@needs_cpp
@pytest.mark.parametrize(
    ("case", "verdict", "detail"),
    [
        ("new", Verdict.MLE, "64 MiB"),
        ("huge", Verdict.MLE, "out of memory"),
        ("array", Verdict.MLE, "64 MiB"),
        ("assert", Verdict.RE, "SIGABRT"),
        ("null", Verdict.RE, "SIGSEGV"),
        ("flood", Verdict.WA, "printed more than 1 MiB"),
        ("forks", Verdict.RE, "processes"),
    ],
)
def test_native_failures(box, case, verdict, detail):
    run = box.run(NATIVE, b"", Limits(time=5, memory=64, output=1), arguments=[case])
    assert run.failure == verdict
    assert detail in run.detail
    assert programs_of(box) == 0


@needs_cpp
def test_a_small_program_passes_a_limit_below_the_supervisors_size(box):
    assert box.run(NATIVE, b"", Limits(memory=4), arguments=["nothing"]).failure is None


@needs_cpp
def test_a_program_cannot_raise_its_limits(box):
    assert box.run(NATIVE, b"", LIMITS, arguments=["raise"]).output == b"held\n"


@pytest.mark.parametrize(
    ("source", "verdict"),
    [
        ("[0] * 2**59", Verdict.MLE),
        ("a = b'x' * (100 << 20)", Verdict.MLE),
        ("import os, time\nos.fork(); os.fork(); a = os.urandom(1 << 20) * 30; time.sleep(60)", Verdict.MLE),
        ("while True: print('x' * 9999)", Verdict.WA),
        (
            "import os, time\nfor _ in range(8):\n    try: os.fork()\n    except OSError: pass\ntime.sleep(60)",
            Verdict.RE,
        ),
        ("import os, time\nfor i in range(20_000): os.mkdir(str(i))\ntime.sleep(60)", Verdict.RE),
        ("x = (", Verdict.CE),
        ("eval('(')", Verdict.RE),
        ("import sys; print('MemoryError', file=sys.stderr)", None),
        ("import os, time\nfor _ in range(4): os.fork()\ntime.sleep(0.05)", None),
    ],
)
def test_python_verdicts_leave_nothing_and_harm_no_other_run(box, source, verdict):
    with ThreadPoolExecutor(1) as other:
        neighbours = other.submit(box.run_many, ECHO, [b"7"] * 20, LIMITS)
        assert box.run(python(source), b"", Limits(time=10, memory=64, output=1)).failure == verdict
    assert [run.output for run in neighbours.result()] == [b"7\n"] * 20
    assert programs_of(box) == 0


def test_time_limits(box):
    sources = [
        "while True: pass",
        "import time\nwhile time.process_time() < 0.23: pass",
        "import os, time\nif os.fork(): os.wait()\nwhile time.process_time() < 0.15: pass",
        "import time; time.sleep(1000)",
    ]
    with ThreadPoolExecutor(2) as threads:
        runs = list(threads.map(lambda source: box.run(python(source), b"", Limits(time=0.2)), sources))
    assert [run.failure for run in runs] == [Verdict.TLE] * 4
    assert runs[0].time < 1


def test_a_child_left_behind_is_killed(box):
    program = python("""
        import os, time
        if os.fork() == 0:
            os.setsid()
            os.setpgid(0, 0)
            time.sleep(60)
        print("done")
    """)
    assert box.run(program, b"", LIMITS).output == b"done\n"
    assert programs_of(box) == 0


def test_a_large_input_need_not_be_read(box):
    assert box.run(python("print(1)"), b"x" * (20 << 20), LIMITS).output == b"1\n"


def test_the_users_files_are_out_of_reach(attempt, tmp_path):
    answer = tmp_path / "answer"
    answer.write_text("42")
    answer.chmod(0o644)
    before = answer.stat()
    allowed = attempt(
        f"open('{answer}')",
        f"open('{answer}', 'a')",
        f"os.listdir('{tmp_path}')",
        f"open('{tmp_path}/new', 'w')",
        f"os.truncate('{answer}', 0)",
        f"os.open('{answer}', os.O_RDONLY | os.O_TRUNC)",
        f"os.unlink('{answer}')",
        f"os.link('{answer}', 'linked')",
        f"os.symlink('{answer}', 'pointer'); open('pointer')",
        f"open('{__file__}')",
        "open('mine', 'w')",
    )
    attempt(f"os.chmod('{answer}', 0o777)", f"os.utime('{answer}', (0, 0))")
    assert allowed == ["open('mine', 'w')"]
    after = answer.stat()
    assert (after.st_mode, after.st_mtime, after.st_size) == (before.st_mode, before.st_mtime, 2)


@pytest.mark.parametrize("fresh", [False, True])
def test_a_program_changes_no_mode(box, tmp_path, fresh):
    (notes := tmp_path / "notes").touch()
    notes.chmod(0o644)
    program = python(f"""
        import contextlib, os
        open("mine", "w").close()
        for path in ("mine", {str(notes)!r}):
            with contextlib.suppress(OSError):
                os.chmod(path, 0o700)
        print(oct(os.stat("mine").st_mode & 0o777))
    """)
    assert box.run(program, b"", LIMITS, fresh=fresh).output == b"0o600\n"
    assert notes.stat().st_mode & 0o777 == 0o644


def test_the_environment_is_not_passed_on(box, monkeypatch, tmp_path):
    monkeypatch.setenv("SOME_API_KEY", "made-up")
    run = box.shell(["env"], tmp_path, LIMITS)
    assert b"PATH=" in run.output
    assert b"made-up" not in run.output


def test_there_is_no_network(attempt):
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as local:
        local.bind(name := f"\0countercase-test-{os.urandom(8).hex()}")
        assert not attempt(
            f"socket.create_connection({server.getsockname()})",
            f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {name!r})",
        )


def test_other_processes_are_out_of_reach(attempt):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        # Signal 0 asks for permission and sends nothing.
        assert not attempt(
            "os.kill(os.getppid(), 0)",
            "resource.prlimit(os.getppid(), resource.RLIMIT_CORE, (0, 0))",
            "open(f'/proc/{os.getppid()}/mem')",
            "os.readlink(f'/proc/{os.getppid()}/fd/0')",
            f"os.kill({other.pid}, 0)",
            f"open('/proc/{other.pid}/environ')",
            f"open('/proc/{other.pid}/cmdline')",
        )


PRYING_CPP = cpp(r"""
    #include <arpa/inet.h>
    #include <signal.h>
    #include <stdio.h>
    #include <unistd.h>
    int main() {
        char path[999];
        int port, other;
        scanf("%s %d %d", path, &port, &other);
        sockaddr_in server{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
        if (fopen(path, "r")) puts("read");
        if (fopen(path, "a")) puts("write");
        if (!connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr *)&server, sizeof server)) puts("connect");
        if (!kill(other, 0)) puts("signal");
        if (fopen("mine", "w")) puts("own");
    }
""")
PRYING_JAVA = java(
    """
    Scanner in = new Scanner(System.in);
    String path = in.next();
    int port = in.nextInt(), other = in.nextInt();
    attempt("read", () -> new java.io.FileReader(path));
    attempt("write", () -> new java.io.FileWriter(path, true));
    attempt("connect", () -> new java.net.Socket("127.0.0.1", port));
    attempt("signal", () -> new java.io.FileReader("/proc/" + other + "/environ"));
    attempt("own", () -> new java.io.FileWriter("mine"));
    """,
    """
    static void attempt(String name, java.util.concurrent.Callable<Object> act) {
        try { act.call(); System.out.println(name); } catch (Throwable refusal) {}
    }
    """,
)


@pytest.mark.parametrize(
    "program",
    [pytest.param(PRYING_CPP, marks=needs_cpp), pytest.param(PRYING_JAVA, marks=needs_java)],
    ids=["c++", "java"],
)
def test_a_search_build_is_confined_too(box, tmp_path, program):
    (answer := tmp_path / "answer").write_text("42")
    answer.chmod(0o666)
    with socket.create_server(("127.0.0.1", 0)) as server, subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
        run = served_run(box, program, f"{answer} {server.getsockname()[1]} {other.pid}".encode())
    assert run.output == b"own\n"


def test_the_thread_that_starts_a_program_is_out_of_its_reach(box, spawning):
    box.run(ECHO, b"1", LIMITS, fresh=True)
    ours = members({worker.pid for worker in box.pool.workers()})
    statuses = [status.read_text() for pid in ours for status in Path(f"/proc/{pid}/task").glob("*/status")]
    threads = {int(re.search(r"NSpid:.*\b(\d+)", status)[1]) for status in statuses}
    program = python(f"""
        import os
        tasks = f"/proc/{{os.getppid()}}/task"
        for thread in {threads}:
            if os.path.exists(f"{{tasks}}/{{thread}}"):
                for attempt in (lambda: os.kill(thread, 0), lambda: open(f"{{tasks}}/{{thread}}/fd/0")):
                    try:
                        attempt()
                        print("allowed")
                    except OSError:
                        print("refused")
    """)
    answers = box.run(program, b"", LIMITS, fresh=True).output.split()
    assert set(answers) == {b"refused"}
    assert len(answers) >= 4


def test_nothing_is_left_for_the_next_run(box):
    program = python("""
        import os, sys
        print(os.listdir(), hasattr(sys, "mark"))
        sys.mark = open("note", "w")
        os.mkdir("closed", 0)
        for _ in range(30):
            os.mkdir("x" * 200)
            os.chdir("x" * 200)
    """)
    assert {run.output for run in box.run_many(program, [b""] * 6, LIMITS)} == {b"['main.py'] False\n"}


def test_a_fork_holds_no_other_runs_data(box):
    box.run_many(python("print(input())  # secret-source"), [b"secret-input"] * 4, LIMITS)
    program = python("""
        import os, sys
        frame, seen = sys._getframe(), []
        while frame := frame.f_back:
            seen += [repr(getattr(value, "__dict__", value)) for value in frame.f_locals.values()]
        print("secret-" in repr(seen), [fd for fd in range(3, 1024) if os.path.exists(f"/dev/fd/{fd}")])
    """)
    assert {run.output for run in box.run_many(program, [b""] * 4, LIMITS)} == {b"False []\n"}


@needs_cpp
def test_another_programs_build_is_out_of_reach(box, attempt):
    folder = box.build(NATIVE).folder
    assert not attempt(f"open('{folder}/main.cpp')", f"os.listdir('{folder.parent}')", f"open('{folder}/x', 'w')")


def test_a_kept_file_cannot_be_a_link_to_the_users(box, tmp_path):
    (tmp_path / "answer").write_text("42")
    program = python(f"""
        import os
        os.symlink("{tmp_path}/answer", "file"); os.symlink("{tmp_path}", "folder"); os.mkfifo("pipe")
        open("plain", "w").write("x")
    """)
    assert box.run(program, b"", LIMITS, keep=["file", "folder/answer", "pipe", "plain"]).files == {"plain": b"x"}


@needs_cpp
def test_compilers_are_confined_too(box, tmp_path, monkeypatch):
    monkeypatch.setattr("countercase.judging.builds.COMPILER_LIMITS", Limits(time=10, memory=128))
    (tmp_path / "private.h").write_text("int main() {} // made-up")
    private = box.run(cpp(f'#include "{tmp_path}/private.h"'), b"", LIMITS)
    assert private.failure == Verdict.CE
    assert "made-up" not in private.stderr
    assert "128 MiB" in box.build(cpp('#include "/dev/zero"')).error


@pytest.mark.parametrize(
    ("program", "interactor", "interactor_first"),
    [("print(1, flush=True); input()", "input(); exit(43)", True), ("1 / 0", "input()", False)],
)
def test_an_interaction_says_who_ended_first(box, program, interactor, interactor_first):
    for _ in range(5):
        both = box.interact(python(program), LIMITS, python(interactor), LIMITS)
        assert (both.program.failure, both.interactor.failure) == (Verdict.RE, Verdict.RE)
        assert both.interactor_first == interactor_first
