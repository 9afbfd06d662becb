"""Reading users' files, within stated sizes."""

from pathlib import Path

from countercase.errors import UserError
from countercase.problem.model import Program, Test

MIB = 1 << 20
MAX_BYTES = {"statement": 8 * MIB, "source file": 4 * MIB, "settings file": 16 * MIB, "test": 1024 * MIB}


def check_size(path: Path, kind: str) -> None:
    if not path.is_file():
        raise UserError(f"{path} is not a file" if path.exists() else f"{path} does not exist")
    if path.stat().st_size > MAX_BYTES[kind]:
        raise UserError(f"{path} is too large: the limit for a {kind} is {MAX_BYTES[kind] // MIB} MiB")


def read_text(path: Path, kind: str) -> str:
    check_size(path, kind)
    return path.read_text(encoding="utf-8-sig", errors="replace")


def read_program(path: Path, name: str) -> Program:
    return Program(read_text(path, "source file"), path.suffix, name)


def read_test(name: str, input: Path, answer: Path, *, sample: bool) -> Test:
    return Test(name, input.read_bytes(), answer.read_bytes() if answer.exists() else None, sample)
