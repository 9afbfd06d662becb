"""What one clause is about, and the facts that it has given so far."""

from collections.abc import Iterable

from countercase.inputs.reader.binding import Binder, Unbound, chain, is_character, pointer
from countercase.inputs.reader.expression import Expr
from countercase.inputs.reader.facts import Fact
from countercase.inputs.reader.layout import Field, Place
from countercase.inputs.reader.sentences import Sentence


class Clause:
    def __init__(self, sentence: Sentence, binder: Binder, bounded: set[Field]) -> None:
        self.sentence, self.binder, self.layout = sentence, binder, binder.layout
        self.bounded = bounded
        """The fields that some relation names."""
        self.start = self.end = 0
        """The phrase being read."""
        self.subject: list[Expr] = []
        self.subject_before: list[Expr] = []
        """The subject as it was before this phrase."""
        self.linked = False
        """Whether only filler has come between the subject and this phrase."""
        self.part = ""
        """`all`, `first`, `rest` or `last` when the subject is characters of a text."""
        self.explaining = False
        """Whether we are past a dash or "denoting", in the explanation of a value."""
        self.facts: list[Fact] = []
        self.hints: list[Fact] = []

    @property
    def place(self) -> Place:
        return (self.sentence.order, self.start) if self.sentence.section == "input" else (10**9, 0)

    @property
    def words(self) -> list[str]:
        return self.sentence.words[self.start : self.end]

    def before(self, count: int) -> list[str]:
        return self.sentence.words[max(0, self.start - count) : self.start]

    def after(self, count: int) -> list[str]:
        return self.sentence.words[self.end : self.end + count]

    def about(self, subject: Iterable[Expr | Field], part: str = "") -> bool:
        self.subject = [pointer(item) if isinstance(item, Field) else item for item in subject]
        self.linked, self.part = bool(self.subject), part
        return self.linked

    def fields(self) -> list[Field]:
        """The fields of the subject, if the phrase is linked to one."""
        names = [found for item in self.subject for found in item.names()] if self.linked else []
        return list(dict.fromkeys(found for reference in names for found in self.binder.find(reference)))

    def latest(self, *kinds: str) -> list[Field]:
        """The fields of the last declaration of such a kind."""
        earlier = [found for found in self.layout.fields if found.origin <= self.place and found.kind in kinds]
        last = max((found.origin for found in earlier), default=None)
        return [found for found in earlier if found.origin == last]

    def texts(self) -> list[Field]:
        """The texts that the phrase is about."""
        if named := [found for found in self.fields() if found.kind == "text"]:
            return named
        latest = self.latest("text")
        if (
            self.sentence.section == "input"
            and {"all", "both", "each"} & set(self.sentence.words[:2])
            and "strings" in self.sentence.words
        ):
            return [found for found in self.layout.fields if found.kind == "text" and found.origin <= self.place]
        return latest

    def is_about_characters(self) -> bool:
        return bool(self.part) or any(
            is_character(item, found) for item in self.subject for found in self.binder.find(item)
        )

    def compare(self, subjects: Iterable[Expr], sign: str, value: Expr) -> bool:
        found = [fact for subject in subjects for fact in self.binder.relation(chain(subject, sign, value))]
        return all(found) and self.say(fact for fact in found if fact)

    def bind(self, value: Expr) -> Expr | None:
        try:
            return self.binder.value(value)
        except Unbound:
            return None

    def say(self, facts: Iterable[Fact]) -> bool:
        found = list(facts)
        self.facts += found
        return bool(found)
