"""Stand-alone Python programs that print an input, or that carry the engine into the sandbox."""

import base64
import json
import lzma
import re
from dataclasses import asdict
from functools import cache
from importlib.resources import files

from countercase.inputs.engine.styles import Hints, Recipe
from countercase.problem.model import Program

GENERATOR_BYTES = 64 * 1024
"""A generator for an input that a spec made is smaller than this."""

_READABLE_BYTES = 2000
_ENGINE = """\
import base64, importlib.abc, importlib.util, json, lzma, sys

# countercase's input engine: standard library only, Python 3.11 or later.
SOURCES = json.loads(lzma.decompress(base64.b85decode({packed!r})))


class Importer(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    def find_spec(self, name, path, target=None):
        if name in SOURCES:
            return importlib.util.spec_from_loader(name, self, is_package="." not in name)

    def exec_module(self, module):
        exec(compile(SOURCES[module.__name__], module.__name__, "exec"), vars(module))


sys.meta_path.insert(0, Importer())
"""


@cache
def _engine_sources() -> dict[str, str]:
    modules = sorted((path for path in files("countercase.inputs.engine").iterdir() if path.is_file()), key=str)
    return {path.name[:-3]: path.read_text(encoding="utf-8") for path in modules if path.name.endswith(".py")}


@cache
def engine_service() -> Program:
    """The program that runs a spec in the sandbox."""
    modules = tuple((f"input_engine/{name}.py", source.encode()) for name, source in _engine_sources().items())
    return Program("from input_engine.service import serve\n\nserve()\n", ".py", "spec", modules)


@cache
def _packed_engine(module: str) -> bytes:
    """The module and all that it imports."""
    sources, needed = _engine_sources(), [module]
    for name in needed:
        needed += [other for other in re.findall(r"^from \.(\w+)", sources[name], re.MULTILINE) if other not in needed]
    carried = {"input_engine": ""} | {f"input_engine.{name}": sources[name] for name in needed}
    return base64.b85encode(lzma.compress(json.dumps(carried).encode()))


def recipe_generator(spec_source: str, recipe: Recipe, hints: Hints) -> str:
    # Only the whole engine can give an input traits.
    module, maker = ("engine", "Engine") if hints.traits else ("generator", "Generator")
    return _ENGINE.format(packed=_packed_engine(module)) + (
        f"from input_engine.{module} import {maker}\n\n"
        f"SPEC = {spec_source!r}\nRECIPE = {asdict(recipe)!r}\nHINTS = {asdict(hints)!r}\n"
        f"sys.stdout.buffer.write({maker}(SPEC).generate([RECIPE], HINTS)[0].encode())\n"
    )


def literal_generator(data: bytes) -> str:
    if len(data) <= _READABLE_BYTES:
        return f"import sys\n\nsys.stdout.buffer.write({data!r})\n"
    packed = base64.b85encode(lzma.compress(data, preset=1))
    return f"import base64, lzma, sys\n\nsys.stdout.buffer.write(lzma.decompress(base64.b85decode({packed!r})))\n"


def fits_in_generator(data: bytes) -> bool:
    """Whether `literal_generator` stays under the limit. Gives up early on large data that does not compress."""
    room = (GENERATOR_BYTES - 200) * 4 // 5
    if len(data) < room - 200:
        return True
    compressor, used = lzma.LZMACompressor(preset=1), 0
    for start in range(0, len(data), GENERATOR_BYTES):
        used += len(compressor.compress(data[start : start + GENERATOR_BYTES]))
        if used > room:
            return False
    return used + len(compressor.flush()) <= room
