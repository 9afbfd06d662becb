"""Judge a program that prints 50 MB, with `countercase judge` and with `oj test`, and print the ratios.

`oj` (online-judge-tools, from PyPI) must be on PATH. Both commands run the same program on the same test.
"""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROUNDS = 3
MEGABYTES = 50
# A block of lines, repeated: the program costs next to nothing, so the time is the judges'.
PRINTER = """
import sys
block = b"".join({line!r} % number for number in range(100_000, 200_000))
for _ in range({repeats}):
    sys.stdout.buffer.write(block)
"""
# The answer's lines, the output's lines, the statement, and the options that make `oj` compare in the same way.
CASES = {
    "identical": (b"%d\n", b"%d\n", "Print numbers.", []),
    "other spaces": (b"%d\n", b"%d \n", "Print numbers.", ["--ignore-spaces-and-newlines"]),
    "other digits, tolerance": (
        b"%d.500000\n",
        b"%d.5000001\n",
        "Print numbers. An absolute or relative error of at most 10^{-6} is accepted.",
        ["--error", "1e-6"],
    ),
}


def write_problem(folder: Path, answer_line: bytes, output_line: bytes, statement: str) -> None:
    repeats = round(MEGABYTES * 10 / len(output_line % 100_000))
    (folder / "statement.md").write_text(f"# Numbers\n\n## Output\n\n{statement}\n")
    (folder / "printer.py").write_text(PRINTER.format(line=output_line, repeats=repeats))
    (folder / "test").mkdir()
    (folder / "test/1.in").write_text("\n")
    with (folder / "test/1.out").open("wb") as answer:
        source = PRINTER.format(line=answer_line, repeats=repeats)
        subprocess.run([sys.executable, "-c", source], stdout=answer, check=True)


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds and peak MiB of a command that must accept the program."""
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"`{' '.join(command)}` did not accept the program")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    if shutil.which("oj") is None:
        sys.exit("oj is not on PATH: install online-judge-tools")
    print(f"{'case':<24}{'countercase':>20}{'oj test':>20}{'speed':>9}")
    for name, (answer_line, output_line, statement, oj_options) in CASES.items():
        ours = [sys.executable, "-m", "countercase", "judge", ".", "printer.py", "--time-limit", "10"]
        theirs = ["oj", "test", "--silent", "--command", f"{sys.executable} printer.py", *oj_options]
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            write_problem(folder, answer_line, output_line, statement)
            rounds = [(*measure(ours, folder), *measure(theirs, folder)) for _ in range(ROUNDS)]
        our_time, our_memory, their_time, their_memory = map(statistics.median, zip(*rounds, strict=True))
        print(
            f"{name:<24}{our_time:>9.2f} s{our_memory:>5.0f} MiB{their_time:>9.2f} s{their_memory:>5.0f} MiB"
            f"{their_time / our_time:>7.1f} x",
            flush=True,
        )


if __name__ == "__main__":
    main()
