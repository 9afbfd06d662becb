"""A classic bug of each kind is found, and shrunk to its known smallest input."""

import subprocess
import sys

import pytest
from support.problems import ARRAY, cpp, problem_with, python

import countercase
from countercase.problem.model import Program

# A search ends as soon as it proves a finding, so a long budget costs nothing.
BUDGET = 60

ONE = 's.int("n", 1, 10**18)'
TWO = 's.int("a", 1, 10**9); s.int("b", 1, 10**9)'
READ = "input(); a = list(map(int, input().split()))\n"
READ_CPP = 'int n; scanf("%d", &n); std::vector<ll> a(n); for (auto &x : a) scanf("%lld", &x);\n'
READ_ONE_CPP = 'll n; scanf("%lld", &n);\n'
READ_TWO_CPP = 'll a, b; scanf("%lld %lld", &a, &b);\n'
READ_TREE = "n = int(input()); d = [0] * (n + 1)\nfor v, p in enumerate(map(int, input().split()), 2): "
READ_TREE_CPP = 'int n; scanf("%d", &n); std::vector<int> d(n + 1); int best = 0;\nfor (int v = 2, p; v <= n; v++) '
TREE = 'n = s.size("n", 2, 1000); s.newline(); s.parents("p", n)'

# name: (spec, sample, answer, reference, wrong Python, wrong C++, smallest failing input)
BUGS = {
    "one small case": (
        's.int("a", 0, 1000); s.int("b", 0, 1000)',
        *("5 5", "10", "print(sum(map(int, input().split())))"),
        "a, b = map(int, input().split()); print(a + b + (a * b * 10 + a == 215 - 2))",
        READ_TWO_CPP + 'printf("%lld", a + b + (a * b * 10 + a == 215 - 2));',
        "3 7\n",
    ),
    "upper boundary": (
        's.int("n", 1, 777777)',
        *("5", "5", "print(input())"),
        "print(int(input()) % (7 * 111111))",
        READ_ONE_CPP + 'printf("%lld", n % (7 * 111111));',
        "777777\n",
    ),
    "equal values": (
        's.int("a", 10**8, 10**9); s.int("b", 10**8, 10**9)',
        *("100000000 200000000", "200000000", "print(max(map(int, input().split())))"),
        "a, b = map(int, input().split()); print(a if a > b else b if b > a else 0)",
        READ_TWO_CPP + 'printf("%lld", a > b ? a : b > a ? b : 0);',
        "100000000 100000000\n",
    ),
    "neighbour of a constant": (
        ONE,
        *("5", "0", "print(int(int(input()) >= 86400))"),
        "print(int(int(input()) > 86400))",
        READ_ONE_CPP + 'printf("%d", n > 86400);',
        "86400\n",
    ),
    "power of two": (
        's.int("n", 10**6, 10**18)',
        *("1000000", "20", "print(int(input()).bit_length())"),
        "print((int(input()) - 1).bit_length())",
        READ_ONE_CPP + 'printf("%d", 64 - __builtin_clzll(n - 1));',
        "1048576\n",
    ),
    "square of a prime": (
        's.int("n", 100, 10**6)',
        *("101", "1", "n = int(input()); print(int(all(n % d for d in range(2, min(n, 1001)))))"),
        "n = int(input()); print(int(all(n % d for d in range(2, min(n, 1001)) if d * d < n)))",
        READ_ONE_CPP + 'int ok = 1; for (ll d = 2; d * d < n; d++) ok &= n % d > 0; printf("%d", ok);',
        "121\n",
    ),
    "32 bits": (
        's.int("n", 1, 10**9)',
        *("5", "25", "print(int(input()) ** 2)"),
        "import ctypes; print(ctypes.c_int(int(input()) ** 2).value)",
        'unsigned n; scanf("%u", &n); printf("%d", (int)(n * n));',
        "46341\n",
    ),
    "a double's precision": (
        ONE,
        *("5", "5", "print(input())"),
        "print(int(float(input())))",
        'double n; scanf("%lf", &n); printf("%.0f", n);',
        "9007199254740993\n",
    ),
    "sorted": (
        'n = s.size("n", 12, 1000); s.newline(); s.permutation("p", n)',
        *("12\n2 1 3 4 5 6 7 8 9 10 11 12", "1", READ + "print(sum(x < y for x, y in zip(a[1:], a)))"),
        READ + "print(sum(x < y for x, y in zip(a[1:], a)) % (len(a) - 1))",
        READ_CPP + 'int c = 0; for (int i = 1; i < n; i++) c += a[i] < a[i - 1]; printf("%d", c % (n - 1));',
        "12\n12 11 10 9 8 7 6 5 4 3 2 1\n",
    ),
    "palindrome": (
        's.string("s", "abcdefghijklmnopqrstuvwxyz", 9, 100)',
        *("abcdefghi", "0", "s = input(); print(int(s == s[::-1]) * len(set(s)))"),
        "s = input(); print(int(s == s[::-1]))",
        'char s[101]; scanf("%s", s); int n = strlen(s), ok = 1;\n'
        'for (int i = 0; i < n; i++) ok &= s[i] == s[n - 1 - i];\nprintf("%d", ok);',
        "aaaabaaaa\n",
    ),
    "a deep tree": (
        TREE,
        *("3\n1 1", "1", READ_TREE + "d[v] = d[p] + 1\nprint(max(d))"),
        READ_TREE + "d[v] = min(d[p] + 1, 7)\nprint(max(d))",
        READ_TREE_CPP + '{ scanf("%d", &p); d[v] = (d[p] + 1) & 7; if (d[v] > best) best = d[v]; }\n'
        'printf("%d", best);',
        "9\n1 2 3 4 5 6 7 8\n",
    ),
    "a crash on one element": (
        ARRAY,
        *("2\n3 4", "4", READ + "print(max(a))"),
        READ + "a.sort(); print(max(a[-1], a[-2]))",
        READ_CPP + 'll best = a.at(1); for (ll x : a) if (x > best) best = x; printf("%lld", best);',
        "1\n1\n",
    ),
}


@pytest.mark.parametrize("language", ["python", "cpp"])
@pytest.mark.parametrize("bug", BUGS)
def test_a_classic_bug_is_found_at_its_smallest(bug, language, runner):
    spec, sample, answer, reference, wrong_python, wrong_cpp, smallest = BUGS[bug]
    candidate = python(wrong_python) if language == "python" else cpp(wrong_cpp)
    problem = problem_with(spec, sample + "\n", answer)
    result = countercase.hack(problem, candidate, ref=[python(reference)], budget=BUDGET, runner=runner)
    assert (result.status, result.input.decode()) == ("broken", smallest)


DISTINCT = problem_with(ARRAY.replace("100000", "200000"), "2\n3 4\n", "2\n", seconds=0.5)
QUADRATIC = {
    "python": python(READ + "print(sum(x not in a[:i] for i, x in enumerate(a)))"),
    "cpp": cpp(
        READ_CPP + "int c = 0; for (int i = 0; i < n; i++) { int j = 0; while (a[j] != a[i]) j++; c += j == i; }\n"
        'printf("%d", c);'
    ),
}
HASHED = {
    "python": python(READ + "print(len(dict.fromkeys(a)))"),
    "cpp": Program(
        "#include <cstdio>\n#include <unordered_set>\n"
        "int main() { int n; long long x; std::unordered_set<long long> s;\n"
        'scanf("%d", &n); while (n--) { scanf("%lld", &x); s.insert(x); } printf("%zu", s.size()); }',
        ".cpp",
    ),
}


@pytest.mark.parametrize("language", ["python", "cpp"])
def test_a_quadratic_program_is_too_slow_without_any_reference(language, runner):
    result = countercase.hack(DISTINCT, QUADRATIC[language], budget=BUDGET, runner=runner)
    assert (result.status, result.verdict) == ("broken", "TLE")
    assert len(result.generator) < 64 * 1024
    assert subprocess.run([sys.executable, "-I", "-c", result.generator], capture_output=True).stdout == result.input


@pytest.mark.parametrize("language", ["python", "cpp"])
def test_a_hash_table_is_made_to_collide(language, runner):
    result = countercase.hack(DISTINCT, HASHED[language], budget=BUDGET, runner=runner)
    assert (result.status, result.verdict) == ("broken", "TLE")


def test_a_large_given_input_shrinks_to_its_two_needles(runner):
    values = [1000 + index % 999 for index in range(100_000)]
    values[31_415], values[92_653] = 77, 55
    wrong = python(READ + "print(len(a) + (sum(x for x in a if x < 100) == 132 and 77 in a))")
    result = countercase.hack(
        problem_with(ARRAY, "1\n1\n", "1\n"),
        wrong,
        ref=[python(READ + "print(len(a))")],
        input=f"100000\n{' '.join(map(str, values))}\n".encode(),
        budget=BUDGET,
        runner=runner,
    )
    assert result.input == b"2\n55 77\n"
