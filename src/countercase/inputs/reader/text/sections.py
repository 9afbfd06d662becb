"""The sections of a statement, in plain notation."""

import re
from collections.abc import Mapping, Sequence
from itertools import product
from typing import NamedTuple

from countercase.inputs.reader.text.markup import normalise

LONGEST_SECTION = 12_000
"""Characters. Only so much of a section is read, and the spec then says that it is incomplete."""
_SECTIONS = ("story", "input", "constraints", "output", "notes")


class PlainText(NamedTuple):
    sections: Mapping[str, str]
    parameters: Sequence[str]
    """Those of a function-call task."""
    is_cut: bool


def read_text(sections: Mapping[str, str], parameters: Sequence[str]) -> PlainText:
    texts = {title: normalise(sections.get(title, "")[:LONGEST_SECTION]) for title in _SECTIONS}
    for parameter, title in product(parameters, _SECTIONS):
        texts[title] = re.sub(rf"“(\|?{re.escape(parameter)}(\[\w\])*\|?)”", r"\1", texts[title])
    return PlainText(texts, parameters, any(len(sections.get(title, "")) > LONGEST_SECTION for title in _SECTIONS))
