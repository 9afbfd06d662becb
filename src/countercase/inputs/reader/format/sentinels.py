"""Finds the line, such as "0 0", that ends an input of several data sets."""

import re
from collections.abc import Sequence
from copy import replace

from countercase.inputs.reader.format.layout import Loop, Node
from countercase.inputs.reader.sentences.sentence import Sentence

_MARK = re.compile(r"0( 0)*|-1( -1)*|[#.*]|END")
_ENDING = re.compile(
    r"\b(input|file|data ?sets?|cases?|it) (is |will be |are )?(terminated|terminates|ends|ended)\b|end of (the )?input"
    r"|(last|final) (data ?set|test case|case) is followed by|not (be )?process",
    re.IGNORECASE,
)


def is_about_ending(sentence: Sentence) -> bool:
    return bool(_ENDING.search(sentence.text)) and not re.search(r"\bEOF\b|end of file", sentence.text)


def find_sentinel(sentences: Sequence[Sentence], samples: Sequence[str]) -> str | None:
    """The last line of every sample, if the statement speaks of a line that ends the input."""
    endings = {" ".join(sample.strip().rpartition("\n")[2].split()) for sample in samples}
    if len(endings) == 1 and any(map(is_about_ending, sentences)) and _MARK.fullmatch(ending := endings.pop()):
        return ending
    return None


def ended_by(sentinel: str, body: list[Node]) -> list[Node]:
    last = body[-1]
    if isinstance(last, Loop) and not last.count:
        return [*body[:-1], replace(last, sentinel=sentinel)]
    return [Loop(None, body, cases=True, sentinel=sentinel)]
