"""LiveCodeBench's code generation rows."""

import base64
import io
import pickle
import zlib
from copy import replace
from typing import Any, NoReturn

from pydantic import BaseModel, Json, TypeAdapter

from countercase.experiments.data.apps import with_starter
from countercase.experiments.data.parts import TextTest, split_tests, with_stated_limits
from countercase.experiments.data.row import Row
from countercase.problem.load import problem_from_statement

LARGEST_TESTS = 1 << 30
# What the benchmark's own harness allows a test.
_SECONDS = 6.0
_MEGABYTES = 1024


class _LiveCodeBenchMetadata(BaseModel):
    func_name: str | None = None


class _LiveCodeBenchLine(BaseModel):
    question_id: str
    question_content: str
    starter_code: str = ""
    difficulty: str = ""
    public_test_cases: Json[list[TextTest]]
    private_test_cases: str
    metadata: Json[_LiveCodeBenchMetadata]


class _TextUnpickler(pickle.Unpickler):
    """A pickle can run code only by naming a global."""

    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it names {module}.{name}")


def livecodebench_row(fields: dict[str, Any]) -> Row:
    line = _LiveCodeBenchLine.model_validate(fields)
    packed = line.private_test_cases
    private = TypeAdapter(list[TextTest]).validate_json(packed if packed.startswith("[") else _unpack(packed))
    # Its tests lack the last newline, which programs that read whole lines rely on.
    pairs = [(_ended(test.input), _ended(test.output)) for test in [*line.public_test_cases, *private]]
    tests = split_tests(pairs, len(line.public_test_cases))
    statement = with_starter(line.question_content, line.starter_code)
    problem = problem_from_statement(statement, "txt", name=line.question_id, tests=tests)
    problem = replace(with_stated_limits(problem, _SECONDS, _MEGABYTES), function=line.metadata.func_name)
    return Row(line.question_id, problem, split=line.difficulty)


def _ended(text: str) -> bytes:
    return text.removesuffix("\n").encode() + b"\n"


def _unpack(packed: str) -> str:
    """The JSON text in base64 over zlib over a pickle."""
    inflater = zlib.decompressobj()
    try:
        pickled = inflater.decompress(base64.b64decode(packed), LARGEST_TESTS)
        if inflater.unconsumed_tail:
            raise ValueError(f"its private tests unpack to more than {LARGEST_TESTS >> 20} MiB")
        text = _TextUnpickler(io.BytesIO(pickled)).load()
    except (zlib.error, pickle.UnpicklingError, EOFError, MemoryError) as error:
        raise ValueError(f"its private tests cannot be unpacked: {error}") from error
    if not isinstance(text, str):
        raise ValueError("its private tests are not a pickled string")
    return text
