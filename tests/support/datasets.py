"""A small data set of our own, in the JSON Lines form."""

import json

STATEMENT = """Print the largest of n integers.

## Input

The first line contains one integer n (1 ≤ n ≤ 100).

The second line contains n integers a_1, a_2, ..., a_n (-100 ≤ a_i ≤ 100).

## Output

Print one integer, the largest of them.
"""
VALIDATOR = """
n = int(input())
a = list(map(int, input().split()))
raise SystemExit(42 if 1 <= n == len(a) <= 100 and max(map(abs, a)) <= 100 else 43)
"""
READ = "n = int(input())\na = list(map(int, input().split()))\n"
RIGHT = READ + "print(max(a))\n"
ALSO_RIGHT = READ + "a.sort()\nprint(a[-1])\n"
STARTS_AT_ZERO = READ + "print(max([0] + a))\n"
FAILS_THE_SAMPLE = READ + "print(min(a))\n"


def program(id, source, accepted, passes_samples=True):
    return {"id": id, "language": "python", "source": source, "accepted": accepted, "passes_samples": passes_samples}


def line(id="largest", **changes):
    return {
        "id": id,
        "statement": STATEMENT,
        "statement_format": "md",
        "time_limit_s": 2,
        "memory_limit_mb": 256,
        "samples": [{"input": "3\n1 5 2\n", "output": "5\n"}],
        "tests": [{"input": "2\n-77 -78\n", "output": "-77\n"}, {"input": "2\n71 72\n", "output": "72\n"}],
        "validator": VALIDATOR,
        "programs": [
            program("zero", STARTS_AT_ZERO, False),
            program("right", RIGHT, True),
            program("sorted", ALSO_RIGHT, True),
            program("least", FAILS_THE_SAMPLE, False, False),
        ],
    } | changes


def write(path, *lines):
    path.write_text("".join(json.dumps(fields) + "\n" for fields in lines))
    return path


def many(path, count):
    return write(path, *(line(f"largest-{number}") for number in range(count)))


def package(folder):
    """The same problem as an ICPC package."""
    files = {
        "problem.yaml": "name: Largest",
        "problem_statement/problem.md": STATEMENT,
        "data/sample/1.in": "1\n4\n",
        "data/sample/1.ans": "4\n",
        "data/secret/1.in": "1\n-4\n",
        "data/secret/1.ans": "-4\n",
        "submissions/accepted/a.py": RIGHT,
        "submissions/accepted/b.py": ALSO_RIGHT,
        "submissions/wrong_answer/c.py": STARTS_AT_ZERO,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def finished(run):
    """The items of a run's whole lines, as a reader of the file sees them."""
    path = run / "records.jsonl"
    lines = path.read_text().split("\n")[:-1] if path.exists() else []
    return [json.loads(one)["item"] for one in lines]
