"""Peak memory of `bench` and `report` at 1,000 and at 10,000 items. It should be nearly the same."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path


def line(number: int) -> str:
    sources = {
        "sum": "print(2 * int(input()))",
        "shift": "print(int(input()) << 1)",
        "square": "print(int(input()) ** 2)",
    }
    programs = [
        {"id": id, "language": "python", "source": source, "accepted": id != "square", "passes_samples": True}
        for id, source in sources.items()
    ]
    fields = {"id": f"double-{number}", "statement": "Print twice the number.", "statement_format": "md"}
    fields |= {"time_limit_s": 1, "memory_limit_mb": 256, "samples": [{"input": "2\n", "output": "4\n"}]}
    # Makes rows and records large enough that holding on to them would show.
    programs[0]["source"] = f"{sources['sum']}  # {'padding ' * 1000}"
    return json.dumps(fields | {"programs": programs}) + "\n"


def measure(*words: object) -> str:
    started = time.monotonic()
    command = [sys.executable, "-m", "countercase", *map(str, words)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed")
    return f"{usage.ru_maxrss / 1024:.0f} MiB, {time.monotonic() - started:.1f} s"


def main() -> None:
    for count in (1_000, 10_000):
        with tempfile.TemporaryDirectory() as name:
            data, run = Path(name, "data.jsonl"), Path(name, "run")
            with data.open("w") as file:
                file.writelines(map(line, range(count)))
            bench = ("bench", "select", data, "--out", run, "--method", "random")
            print(f"{count:>6} items  bench: {measure(*bench)}", end="  ")
            print(f"resume: {measure(*bench)}  report: {measure('report', run, '--out', Path(name, 'report.html'))}")


if __name__ == "__main__":
    main()
