"""Assembles the markers and declarations of a prose format into a layout. What the words leave open is a choice."""

from collections.abc import Sequence
from copy import replace
from dataclasses import dataclass

from countercase.inputs.reader.format.choices import Choices
from countercase.inputs.reader.format.declarations import Declaration, Event, Marker
from countercase.inputs.reader.format.layout import Branch, Field, Loop, Node, Switch, Unreadable, as_row_of_characters
from countercase.inputs.reader.format.queries import Form
from countercase.inputs.reader.sentences.expression import ONE, Expr, minus, name, number, plus
from countercase.inputs.reader.sentences.tokens import word_set

_KINDS = {"int": "int", "real": "real", "text": "text", "characters": "text"}
_MOVES_ON = word_set("second third fourth fifth sixth seventh next last following final another")
_CASE_WORDS = word_set("testcase testcases test case dataset scenario set")
_SPELLED_OUT = 4
"""A row of at most this many unnamed values gets a field for each."""


@dataclass
class _Open:
    loop: Loop
    is_block: bool
    """Whether each round has several lines, so that "the next line" does not end the loop."""
    marker: Marker
    branch: Branch | None = None


def read_prose(
    events: Sequence[Event], forms: Sequence[Form], choices: Choices, allow_spaces: bool, known: Sequence[Node] = ()
) -> list[Node]:
    """With `allow_spaces`, a string may turn out to be a whole line. The `known` values can be counts too."""
    if not events and not forms:
        raise Unreadable
    return _Assembler(events, forms, choices, allow_spaces, known).assemble()


class _Assembler:
    def __init__(
        self,
        events: Sequence[Event],
        forms: Sequence[Form],
        choices: Choices,
        allow_spaces: bool,
        known: Sequence[Node],
    ) -> None:
        self.choices, self.allow_spaces, self.known = choices, allow_spaces, known
        self.forms = list(forms) if forms and choices.whether("typed rows", True) else []
        tags = {event.tag for event in events if isinstance(event, Marker) and event.tag}
        by_type = len(tags) > 1 and not self.forms and choices.whether("described by type", True)
        self.events = [event for event in events if by_type or event.kind != "type"]
        self.top: list[Node] = []
        self.open: list[_Open] = []
        self.counts: list[Expr | None] = []
        self.unnamed = self.last_sentence = 0

    @property
    def body(self) -> list[Node]:
        if not self.open:
            return self.top
        return self.open[-1].branch.body if self.open[-1].branch else self.open[-1].loop.body

    def assemble(self) -> list[Node]:
        forms, described = self.forms, {form.origin[0] for form in self.forms}
        for position, event in enumerate(self.events):
            if self.forms and (0, 0) <= forms[0].origin <= event.origin:
                self.typed_rows()
            is_about_forms = bool(forms) and not self.forms and event.origin[0] <= max(described)
            if isinstance(event, Marker) and not is_about_forms:
                self.marker(event, self.events[position + 1] if position + 1 < len(self.events) else None)
            elif isinstance(event, Declaration) and not is_about_forms:
                self.declaration(event)
        if self.forms:
            self.typed_rows()
        while self.open:
            self.close()
        return self.top or self.nodes(Declaration("", (0, 0)))

    def declaration(self, declaration: Declaration) -> None:
        follows_forms = bool(self.open and self.body) and isinstance(self.body[-1], Switch)
        if self.choices.whether(("declared", declaration.origin), declaration.likely and not follows_forms):
            if self.open and self.body and self.last_sentence < declaration.origin[0]:
                self.leave(Marker("line", declaration.origin, []), False)
            self.last_sentence = declaration.origin[0]
            nodes, row = self.nodes(declaration), self.open[-1].loop.body if self.open else []
            # A type's own description may list the type again.
            tags = [node.tag.label for node in row if isinstance(node, Switch)]
            self.body.extend(node for node in nodes if not (isinstance(node, Field) and node.label in tags))

    def typed_rows(self) -> None:
        if not self.open or (self.body and self.choices.whether("rows follow", self.open[-1].is_block)):
            self.begin(Marker("each", self.forms[0].origin, []), False)
        self.body[:] = [Switch(self.tag_field(), [form.branch() for form in self.forms])]
        self.forms = []

    def tag_field(self) -> Field:
        first = self.body[0] if self.body else None
        return (
            first
            if isinstance(first, Field) and first.kind != "text" and first.label.text in ("t", "type")
            else Field(name("kind"))
        )

    def branch(self, marker: Marker) -> None:
        """As in "if the type is 1, two integers follow"."""
        if not self.open:
            self.begin(marker, False)
        current = self.open[-1]
        row = current.loop.body
        if not row or not isinstance(row[-1], Switch):
            tag = row.pop() if row else Field(name("kind"))
            if not isinstance(tag, Field):
                raise Unreadable
            row.append(Switch(tag, []))
        switch = row[-1]
        assert isinstance(switch, Switch)
        current.branch = next((branch for branch in switch.branches if branch.tag == marker.tag), None)
        if not current.branch:
            current.branch = Branch(marker.tag, [])
            switch.branches.append(current.branch)

    def marker(self, marker: Marker, following: Event | None) -> None:
        if marker.kind == "type":
            self.branch(marker)
        elif marker.kind in ("lines", "blocks"):
            self.counted(marker)
        elif marker.kind != "line":
            self.each(marker)
        elif self.open and self.body:
            self.leave(marker, not self.open[-1].is_block and bool(_MOVES_ON & set(marker.words)))
        elif self.top and not self.open and "first" in marker.words:
            # A second "first line" is that of a test case.
            self.each(replace(marker, kind="line of each", words=[*marker.words, "case"]))
        elif self.open and "first" in marker.words:
            self.open[-1].is_block = True
        # A line that is said to contain something, but no value that we know, has one token of its own.
        if marker.kind in ("line", "line of each") and not isinstance(following, Declaration):
            continues = following is not None and following.origin[0] == marker.origin[0]
            if self.choices.whether(("bare", marker.origin), marker.promises and not continues):
                self.body.extend(self.nodes(Declaration("", marker.origin)))

    def leave(self, marker: Marker, likely: bool) -> None:
        while self.open and self.choices.whether(("leave", marker.origin, len(self.open)), likely):
            self.close()
            likely = False

    def counted(self, marker: Marker) -> None:
        """Such as "the next n lines"."""
        current, words = self.open[-1] if self.open else None, set(marker.words)
        refers_back = bool(words & {"the", "these"}) and not words & {*_MOVES_ON, "follow", "follows"}
        if current and current.marker.count == marker.count and (not self.body or refers_back):
            return
        # "The input has three lines" is usually followed by what each of them holds.
        is_summary = marker.count is not None and marker.count.op == "number" and self.next_is_first_line(marker)
        if self.choices.whether(("repeats", marker.origin), not is_summary and marker.count != ONE):
            if current and self.body:
                self.leave(marker, not current.is_block)
            self.begin(marker, marker.kind == "blocks" and bool(words & {"blocks", "groups", *_CASE_WORDS}))

    def next_is_first_line(self, marker: Marker) -> bool:
        later = [event for event in self.events if event.origin > marker.origin]
        return bool(later) and isinstance(later[0], Marker) and "first" in later[0].words

    def each(self, marker: Marker) -> None:
        """Such as "each query" or "the first line of each test case": a loop whose count may have to be guessed."""
        is_case = bool(_CASE_WORDS & set(marker.words))
        is_block = is_case or marker.kind == "line of each"
        if is_case and self.open:
            self.open[0].is_block = True
            if marker.kind == "line of each" and len(self.open) > 1 and self.body:
                self.leave(marker, True)
        elif self.open and not self.body:
            self.open[-1].is_block |= is_block
        elif self.top or self.open:
            later = [event for event in self.events if event.origin > marker.origin]
            declares = bool(later) and isinstance(later[0], Declaration) and later[0].likely
            is_new = not self.open or (self.open[-1].is_block and marker.kind == "each thing")
            if self.choices.whether(
                ("repeats", marker.origin), is_new and (is_case or (declares and bool(self.spare_counts())))
            ):
                self.begin(marker, is_block)
        elif self.choices.whether("until the end", False):
            self.begin(marker, is_block)

    def spare_counts(self) -> list[Expr]:
        """The numbers read so far that nothing counts by yet, latest first."""
        return [label for label in self.scalars() if label not in self.counts]

    def visible(self) -> list[Field]:
        bodies = [self.known, self.top, *(entry.loop.body for entry in self.open)]
        return [node for body in bodies for node in body if isinstance(node, Field)]

    def scalars(self) -> list[Expr]:
        return [found.label for found in reversed(self.visible()) if found.kind in ("", "int")][:4]

    def letters(self) -> set[str]:
        return {found.label.text for found in self.visible()}

    def likely_counts(self) -> list[Expr]:
        spare = self.spare_counts()
        return [*spare, *(label for label in self.scalars() if label not in spare)]

    def begin(self, marker: Marker, is_block: bool) -> None:
        guesses = [*self.likely_counts(), *(plus(label, -1) for label in self.scalars()[-1:]), None]
        loop = Loop(marker.count or self.choices.pick(("count", marker.origin), guesses), [])
        self.counts.append(loop.count)
        self.body.append(loop)
        self.open.append(_Open(loop, is_block, marker))

    def close(self) -> None:
        loop = self.open[-1].loop
        if not loop.body:
            self.body.extend(self.nodes(Declaration("", self.open[-1].marker.origin)))
        self.open.pop()
        # Two strings get a field each, so that one can be compared with the other.
        if loop.count == number(2) and len(loop.body) == len(loop.fields) == 1 and not loop.fields[0].label.args:
            first = replace(loop.fields[0], ends_line=True)
            self.body[-1:] = [first, replace(first, seen=[])]

    def nodes(self, declaration: Declaration) -> list[Node]:
        count, names = declaration.count, declaration.names
        if count is None and not any(found.op == "list" for found in names):
            count = self.guess_count(declaration)
        if count is None or any(found.op == "list" for found in names):
            return [self.named(declaration, found) for found in names]
        size = int(count.value) * declaration.width if count.op == "number" else None
        is_short = size is not None and size <= (_SPELLED_OUT if self.open and not names else 1)
        if (
            size is not None
            and (len(names) > 1 or is_short)
            and (declaration.kind != "characters" or len(names) > 1 or size == 1)
        ):
            missing = max(0, min(size - len(names), _SPELLED_OUT))
            return [self.named(declaration, found) for found in [*names, *(self.invent() for _ in range(missing))]]
        labels = [*names, *(self.invent() for _ in range(declaration.width - len(names)))]
        return [self.array(declaration, labels, count, ONE)]

    def guess_count(self, declaration: Declaration) -> Expr | None:
        names = declaration.names
        if len(names) > 1:
            return None
        arrays = self.likely_counts()
        if not names and declaration.kind in ("", "int", "number", "real"):
            arrays += map(number, (2, 3, 4))
        is_array = declaration.plural and declaration.kind != "characters"
        is_array = is_array or bool(names and names[0].args and names[0].args[0].text == "i" and not self.open)
        return self.choices.pick(("count", declaration.origin, 0), [*arrays, ONE] if is_array else [ONE, *arrays])

    def invent(self) -> Expr:
        self.unnamed += 1
        return name("item" if self.unnamed == 1 else f"item{self.unnamed}")

    def named(self, declaration: Declaration, label: Expr) -> Node:
        if label.op != "list":
            return self.field(declaration, label)
        head, tail = label.args[0], label.args[-1]
        axis = next(
            (at for at, (one, other) in enumerate(zip(head.args, tail.args, strict=False)) if one != other), None
        )
        if axis is None:
            return self.array(declaration, [head], declaration.count or ONE, ONE)
        counts = [plus(minus(tail.args[axis], head.args[axis]), 1)]
        if declaration.count and declaration.count not in counts and len(declaration.names) == 1:
            counts.insert(0, declaration.count)
        element = replace(head, args=(*head.args[:axis], name("#"), *head.args[axis + 1 :]))
        return self.array(
            declaration, [element], self.choices.pick(("length", declaration.origin), counts), head.args[axis]
        )

    def field(self, declaration: Declaration, label: Expr) -> Field:
        found = Field(label, _KINDS.get(declaration.kind, ""), declaration.origin)
        if declaration.kind == "characters" and not declaration.plural:
            found.length = ONE
        elif self.allow_spaces and (found.kind == "text" or not (declaration.kind or declaration.names)):
            found.whole_line = self.choices.whether(("whole line", declaration.origin), False)
        return found

    def array(self, declaration: Declaration, labels: list[Expr], count: Expr, first: Expr) -> Node:
        if declaration.kind == "characters" and count.op == "name" and count.text not in self.letters():
            return Field(name(labels[0].text), "text", declaration.origin, length_name=count)
        labels = [label if label.args else replace(label, args=(name("#"),)) for label in labels]
        is_text = declaration.kind == "characters"
        body: list[Node] = [Field(label, _KINDS.get(declaration.kind, ""), declaration.origin) for label in labels]
        loop = Loop(count, body, first, "j" if self.open else "i", across_lines=False)
        self.counts.append(count)
        if (
            len(body) == 1
            and declaration.kind != "text"
            and self.choices.whether(("glued", declaration.origin), is_text)
        ):
            return as_row_of_characters(loop)
        if is_text:
            loop.fields[0].length = ONE
        return loop
