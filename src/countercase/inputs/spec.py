"""A spec, and the inputs that it generates, accepts and simplifies."""

import ast
import json
import math
import random
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from countercase.errors import UserError
from countercase.inputs.bundle import engine_service, recipe_generator
from countercase.inputs.engine.engine import Engine
from countercase.inputs.engine.generator import SPEC_FILE
from countercase.inputs.engine.service import describe
from countercase.inputs.engine.styles import LARGEST, Hints, Recipe
from countercase.problem.model import Limits, read_data

if TYPE_CHECKING:
    from countercase.judging.runner import Runner

type Origin = Literal["file", "statement", "validator", "samples", "model", "none"]
"""Whose a spec is: the user's, the reader's, a validator's, a guess from the samples or a model's; or there is none."""

MAX_SPEC_BYTES = 256 * 1024

_LIMITS = Limits(time=30, memory=4096, output=256)
_NO_HINTS = Hints()
_SMALL_SIZES = (2, 3, 4, 5, 6, 8, 10, 20)


class SpecError(UserError):
    """The spec itself is wrong."""


class Spec:
    def __init__(self, source: str, runner: Runner | None, origin: Origin = "file") -> None:
        """With a runner the spec runs in the sandbox, as every spec that countercase did not write must."""
        self.source, self._runner, self.origin = source, runner, origin
        self._is_served = False
        self.skipped = _skipped_sentences(source)

    @property
    def complete(self) -> bool:
        return not self.skipped

    @property
    def is_trusted(self) -> bool:
        """One model's word that its spec is complete is only an opinion."""
        return self.origin in ("file", "statement")

    @property
    def proves_legality(self) -> bool:
        return self.complete and self.is_trusted

    @property
    def reading(self) -> list[str]:
        """What the reader took the input to be, in a few lines."""
        return (ast.get_docstring(ast.parse(self.source)) or "").splitlines() if self.origin == "statement" else []

    @cached_property
    def cautious(self) -> Spec | None:
        """The reader's spec with its hints as conditions, if it has any. They come from the story or the samples."""
        functions = [node.name for node in ast.parse(self.source).body if isinstance(node, ast.FunctionDef)]
        has_hints = self.origin == "statement" and "cautious" in functions
        return Spec(f"{self.source}\nspec = cautious\n", self._runner, self.origin) if has_hints else None

    @property
    def sandboxed(self) -> bool:
        return self._runner is not None

    def move_to(self, runner: Runner) -> None:
        """From now on a lasting process in the sandbox does the work. Only a search may trust what that says."""
        self._runner, self._is_served = runner, True

    def validate(self, inputs: Sequence[bytes], *, strict: bool = False) -> list[str | None]:
        """None for a legal input, else where and why. Unless `strict`, stray spaces and CRLF are forgiven."""
        return list(self._call("validate", [_text(data) for data in inputs], strict)) if inputs else []

    def sample(self, count: int, seed: int = 0, size: Literal["small", "max"] = "small") -> list[bytes]:
        """Legal inputs, distinct as far as the spec has that many."""
        rng = random.Random(seed)
        found: list[bytes] = []
        for round_number in range(6 if size == "small" else 2):
            wanted = count - len(set(found))
            recipes = [_sample_recipe(rng, size, round_number + index) for index in range(wanted)]
            found += [data for data in self.generate(recipes) if data is not None]
        if not found and count:
            raise SpecError("the spec rejects every input that it draws: turn its `require` calls into bounds")
        distinct = list(dict.fromkeys(found))
        return [distinct[index % len(distinct)] for index in range(count)]

    def generate(
        self, recipes: Sequence[Recipe], hints: Hints = _NO_HINTS, deadline: float = math.inf
    ) -> list[bytes | None]:
        """None for a recipe that the spec rejects, or that is not done when `time.monotonic()` passes the deadline."""
        return (
            _encoded(self._call("generate", [vars(recipe) for recipe in recipes], vars(hints), deadline))
            if recipes
            else []
        )

    def generator(self, recipe: Recipe, hints: Hints) -> str:
        """A stand-alone program that prints what `generate` gives."""
        return recipe_generator(self.source, recipe, hints)

    def in_order(self, cursor: list[Any] | None, count: int) -> tuple[list[bytes], list[Any] | None]:
        texts, cursor = self._call("in_order", cursor, count)
        return [text.encode() for text in texts], cursor

    def cases_in_order(self, cursor: list[Any] | None, count: int) -> tuple[list[bytes], list[Any] | None]:
        texts, cursor = self._call("cases_in_order", cursor, count)
        return [text.encode() for text in texts], cursor

    def mutate(
        self, inputs: Sequence[bytes], seed: int, hints: Hints, compared: Sequence[tuple[int, int] | None] = ()
    ) -> list[bytes | None]:
        return _encoded(self._call("mutate", [_text(data) for data in inputs], seed, vars(hints), compared))

    def between(self, pairs: Sequence[tuple[bytes, bytes]]) -> list[bytes | None]:
        return _encoded(self._call("between", [(_text(a), _text(b)) for a, b in pairs]))

    def simpler(
        self, data: bytes, start: int, count: int, deadline: float = math.inf
    ) -> list[tuple[int, bytes]] | None:
        found = self._call("simpler", _text(data), start, count, deadline)
        return None if found is None else [(number, text.encode()) for number, text in found]

    def shared_traits(self, inputs: Sequence[bytes]) -> list[tuple[str, str, float]]:
        return list(map(tuple, self._call("shared_traits", list(map(_text, inputs)))))

    def lacked_traits(self, inputs: Sequence[bytes], traits: Sequence[tuple[str, str]]) -> list[list[int]]:
        return list(self._call("lacked_traits", list(map(_text, inputs)), traits))

    def with_traits(self, inputs: Sequence[bytes], traits: Sequence[tuple[str, str]]) -> list[bytes | None]:
        return _encoded(self._call("with_traits", list(map(_text, inputs)), traits))

    def split(self, data: bytes) -> list[bytes]:
        return [text.encode() for text in self._call("split", _text(data))]

    @cached_property
    def has_cases(self) -> bool:
        return bool(self._call("has_cases"))

    @cached_property
    def _engine(self) -> Engine:
        return Engine(self.source)

    def _call(self, method: str, *arguments: object) -> Any:
        if self._runner is None:
            try:
                return getattr(self._engine, method)(*arguments)
            except Exception as error:
                raise SpecError(f"the spec fails: {describe(error)}") from error
        request = json.dumps({"source": self.source, "method": method, "arguments": arguments})
        # The argument keeps each spec out of every other's process.
        name = [str(hash(self.source))]
        [run] = self._runner.run_many(
            engine_service(), [request.encode()], _LIMITS, arguments=name, served=self._is_served
        )
        try:
            reply = json.loads(read_data(run.output))
        except ValueError:
            raise SpecError(f"the spec fails: {run.detail or 'it ends the program'}") from None
        if "error" in reply:
            raise SpecError(f"the spec fails: {reply['error']}")
        return reply["result"]


def _text(data: bytes) -> str:
    return data.decode(errors="replace")


def _encoded(texts: list[str | None]) -> list[bytes | None]:
    return [None if text is None else text.encode() for text in texts]


def _sample_recipe(rng: random.Random, size: str, position: int) -> Recipe:
    seed = rng.getrandbits(32)
    if size == "small":
        return Recipe(seed, size=rng.choice(_SMALL_SIZES), cases=rng.randint(1, 4))
    if position == 0:
        return Recipe(seed, LARGEST, fill=True, cases=LARGEST, mood="top", shape="random")
    return Recipe(seed, LARGEST, fill=True, cases=rng.choice((1, 1, LARGEST)))


def _skipped_sentences(source: str) -> tuple[str, ...]:
    """Read without running the spec."""
    if len(source) > MAX_SPEC_BYTES:
        raise SpecError(f"the spec is larger than the limit of {MAX_SPEC_BYTES // 1024} KiB")
    try:
        statements = ast.parse(source, SPEC_FILE).body
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise SpecError(f"the spec is not valid Python: {error}") from None
    if not any(isinstance(node, ast.FunctionDef) and node.name == "spec" for node in statements):
        raise SpecError("the spec has no `def spec(s):`")
    sentences: list[str] = []
    for node in statements:
        match node:
            case (
                ast.Assign(targets=[ast.Name(id="SKIPPED")], value=value)
                | ast.AnnAssign(target=ast.Name(id="SKIPPED"), value=ast.expr() as value)
                | ast.AugAssign(target=ast.Name(id="SKIPPED"), value=value)
            ):
                if not isinstance(value, ast.List | ast.Tuple) or not all(
                    isinstance(e, ast.Constant) for e in value.elts
                ):
                    raise SpecError(f"the spec's SKIPPED (line {node.lineno}) must be a plain list of sentences")
                sentences += map(str, ast.literal_eval(value))
    return tuple(sentences)
