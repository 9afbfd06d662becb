"""An interactor's skeleton, in the testlib convention, with a spec for the hidden input."""

import re
from copy import replace

from countercase.inputs.reader.format.layout import Layout, Loop
from countercase.inputs.reader.output.description import describe
from countercase.inputs.reader.read import read_layouts, read_spec
from countercase.inputs.reader.spec.code import indent
from countercase.inputs.reader.spec.plain import PlainReader
from countercase.inputs.reader.spec.printing import python
from countercase.inputs.reader.text.markup import normalise
from countercase.problem.model import Problem, Statement
from countercase.problem.wording import written_sentences
from countercase.skeletons.templates import Skeleton, rendered, to_do

_HACKS = re.compile(r"^\W*(?:hack\w*(?: format)?\W*$|(?:for|to|in) (?:\w+ ){0,4}hack)", re.IGNORECASE | re.MULTILINE)
_QUERY_LIMIT = re.compile(
    r"(?:at most|more than|up to|exceed)\b.{0,40}\b(?:quer|question|guess|request)", re.IGNORECASE
)
_UNCHECKED = "No sample shows a hidden input, so check this spec against the statement's format for hacks."
_UNREAD_SPEC = """SKIPPED = ["The statement gives no format for the hidden input, so this one is only an example."]


def spec(s):
    n = s.size("n", 1, 100)
    s.newline()
    s.ints("a", n, 1, 100)
"""


def interactor_skeleton(problem: Problem) -> Skeleton:
    hidden = _hidden_input(problem)
    spec, (layout, _) = read_spec(hidden), read_layouts(hidden)
    limits = filter(_QUERY_LIMIT.search, written_sentences(problem.statement, "story", "input", "interaction"))
    dialogue = [
        "talk.say()  # What the program is told first.",
        *(f"# {''.join(filter(str.isprintable, sentence))[:110]}" for sentence in list(limits)[:1]),
        "for query in talk.queries(most=100):",
        *indent([to_do("reply to each query in interact, and then check talk.answer")]),
    ]
    if not (spec and layout):
        example = ["n = int(next(tokens))", "a = [int(next(tokens)) for _ in range(n)]"]
        return Skeleton.of(rendered("interactor", spec=_UNREAD_SPEC, read_hidden=[*example, *dialogue]))
    without_reading = spec.split('"""\n', 2)[-1].lstrip()
    opening = f'SKIPPED = [\n    "{_UNCHECKED}",'
    unchecked = without_reading.replace("SKIPPED = []", "SKIPPED = [\n]", 1).replace("SKIPPED = [", opening, 1)
    return Skeleton.of(rendered("interactor", spec=unchecked, read_hidden=_around(layout, dialogue)))


def _hidden_input(problem: Problem) -> Problem:
    """A problem whose input is what the statement asks of a hack, which is the interactor's file."""
    sections = problem.statement.sections
    described = [text[found.end() :] for text in sections.values() if (found := _HACKS.search(text))]
    text = describe(normalise(described[0]), "").text if described else ""
    # Rewording leaves out "for each test case", and no sample can show the loop.
    if described and re.search(r"\btest ?cases\b", described[0]) and "test case contains" not in text:
        text = re.sub(r"\nThe next (?:and only )?line", "\nThe first line of each test case", text, count=1)
    return replace(problem, statement=Statement(text, {"story": sections.get("story", ""), "input": text}), tests=())


def _around(layout: Layout, dialogue: list[str]) -> list[str]:
    plain, last = PlainReader("tokens"), layout.body[-1]
    if not (isinstance(last, Loop) and last.cases and last.count):
        return [*plain.body(layout.body), *dialogue]
    rounds = [f"for {last.ident} in range({python(last.count)}):", *indent([*plain.body(last.body), *dialogue])]
    return [*plain.body(layout.body[:-1]), f"talk.say({python(last.count)})", *rounds]
