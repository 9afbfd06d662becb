"""Constants in the statement and the programs: the places where a program changes its mind."""

import re
from collections.abc import Sequence

from countercase.inputs.engine.styles import Hints
from countercase.problem.model import Problem, Program, read_data

_NUMBER = re.compile(
    r"(?<![\w.])(?:(\d{1,2}) ?(?:\\times|\\cdot|[×·*]) ?)?(\d{1,19})"
    r"(?:(?: ?\^ ?\{?| ?\*\* ?)(\d{1,2})|e\+?(\d{1,2})|(?:LL|ll)? ?<< ?(\d{1,2}))?"
)
_QUOTED = re.compile(r"""["'`“«]([^\s"'`”»\\]{1,20})["'`”»]|\\texttt\{(\w{1,20})\}""")
_MOST_NUMBERS = 80
_MOST_WORDS = 30
_CHARACTERS_READ = 20_000


def hints_for(problem: Problem, programs: Sequence[Program]) -> Hints:
    sections = [text for name, text in problem.statement.sections.items() if name != "notes"]
    texts = [text[:_CHARACTERS_READ] for text in (*(program.source for program in programs), *sections)]
    numbers = [_value(found) for text in texts for found in _NUMBER.finditer(text)]
    words = [found[1] or found[2] for text in texts for found in _QUOTED.finditer(text)]
    for test in problem.samples:
        words += [word for word in read_data(test.input)[:200].decode(errors="replace").split()[:3] if len(word) <= 12]
    return Hints(
        tuple(dict.fromkeys(number for number in numbers if number < 10**30))[:_MOST_NUMBERS],
        tuple(dict.fromkeys(words))[:_MOST_WORDS],
    )


def shapes_aimed_at(programs: Sequence[Program]) -> list[str]:
    """Shapes that make a program's hash tables collide or its text searches crawl. They are unfair within a pool."""
    uses = {
        "against_cpp_hash": r"\bunordered_(?:multi)?(?:map|set) ?<",
        "against_python_hash": r"\b(?:set|\w*dict|Counter)[(.]|= ?\{\}$",
        "words": r"\.replace\(|\.find\([\"']",
    }
    return [shape for shape, use in uses.items() if len(programs) == 1 and re.search(use, programs[0].source, re.M)]


def _value(found: re.Match[str]) -> int:
    factor, base, power, exponent, shift = found.groups()
    value: int = int(factor or 1) * int(base) ** int(power or 1) * 10 ** int(exponent or 0)
    return value << int(shift or 0)
