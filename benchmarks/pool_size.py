"""Times `countercase select` on pools of 8 and 64 programs, in Python and in C++, with an empty build cache.

python benchmarks/pool_size.py [BUDGET]
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

STATEMENT = """\
## Input
The first line contains an integer $n$ ($1 \\le n \\le 10^5$).

The second line contains $n$ integers $a_1, \\ldots, a_n$ ($1 \\le a_i \\le 10^9$).

## Output
Print their sum.

## Sample Input 1
2
3 4

## Sample Output 1
7
"""
# Every third program caps its items, each at another value.
SOURCES = {
    "py": "input()\nprint(sum(min(int(x), CAP) for x in input().split()))\n",
    "cpp": '#include <bits/stdc++.h>\nint main() { long long n, x, s = 0; scanf("%lld", &n);\n'
    'while (n--) { scanf("%lld", &x); s += std::min(x, CAPLL); } printf("%lld", s); }\n',
}


def timed(suffix, count, budget):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "statement.md").write_text(STATEMENT)
        names = [f"{index}.{suffix}" for index in range(count)]
        for index, file in enumerate(names):
            (folder / file).write_text(SOURCES[suffix].replace("CAP", str((10**9 if index % 3 else 10) + index)))
        command = [sys.executable, "-m", "countercase", "select", "statement.md", *names, "--json", "--budget", budget]
        environment = {**os.environ, "COUNTERCASE_CACHE": str(folder / "cache")}
        began = time.monotonic()
        reply = json.loads(subprocess.run(command, cwd=folder, env=environment, capture_output=True, check=True).stdout)
        return time.monotonic() - began, reply["runs"], names.index(reply["winner"]) % 3 > 0


if __name__ == "__main__":
    for suffix in SOURCES:
        for count in (8, 64):
            seconds, inputs, right = timed(suffix, count, sys.argv[1] if len(sys.argv) > 1 else "10")
            print(f"{count:3} .{suffix:3} {seconds:6.1f} s {inputs:6} inputs, {'right' if right else 'wrong'} winner")
