"""Runs in the sandbox: model-written `check` functions behind the ICPC convention for checkers.

Their files lie beside this one. With no arguments it tries out the first, and lets its errors show.
"""

import contextlib
import io
import sys
from pathlib import Path
from typing import Any

RIGHT, WRONG = 42, 43


def complaint(source: str, input: str, output: str, answer: str) -> str | None:
    names: dict[str, Any] = {"__name__": "checker"}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(compile(source, "checker.py", "exec"), names)
        said = names["check"](input, output, answer)
    if said is not None and not (isinstance(said, str) and said):
        raise TypeError(f"check must return None or a message, not {said!r}")
    return said


def sound_complaint(source: str, input: str, output: str, answer: str) -> str | None:
    """A function that crashes, or that refuses the expected answer itself, has no say on this input."""
    try:
        said = complaint(source, input, output, answer)
        return said if said and complaint(source, input, answer, answer) is None else None
    except Exception, SystemExit:
        return None


def main() -> None:
    sources = [path.read_text() for path in sorted(Path(__file__).parent.glob("written_check_*.py"))]
    input, answer = (Path(name).read_text(errors="replace") for name in ("input", "answer"))
    output = sys.stdin.buffer.read().decode(errors="replace")
    if len(sys.argv) == 1:
        print(complaint(sources[0], input, output, answer) or "", end="")
        return
    complaints = [sound_complaint(source, input, output, answer) for source in sources]
    if output.split() == answer.split() or not all(complaints):
        sys.exit(RIGHT)
    print(f"both model-written checkers refuse it: {' '.join(str(complaints[0]).split())}", file=sys.stderr)
    sys.exit(WRONG)


if __name__ == "__main__":
    main()
