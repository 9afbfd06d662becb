"""What one clause is about, and the facts that its present phrase has given."""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Literal, NamedTuple

from countercase.inputs.reader.conditions.binding import Binder, chain, pointer
from countercase.inputs.reader.conditions.comparisons import is_character
from countercase.inputs.reader.conditions.facts import Fact
from countercase.inputs.reader.format.layout import Field, Place
from countercase.inputs.reader.sentences.expression import Expr
from countercase.inputs.reader.sentences.sentence import Sentence

if TYPE_CHECKING:
    from countercase.inputs.reader.conditions.wording import StoryWords

type Part = Literal["all", "first", "rest", "last"]
type Meaning = Callable[..., bool]
AFTER_EVERYTHING: Place = (10**9, 0)


class Context(NamedTuple):
    binder: Binder
    bounded: set[Field]
    """The fields that some relation names."""
    floored: set[Field]
    """Those of them that it gives a constant lower bound."""
    sentences: list[Sentence]
    """Those of the input section."""
    story: str
    story_words: StoryWords
    nouns: set[str]
    """The words with which the format describes its values, in the singular."""


def length(found: Field) -> Expr:
    return Expr("abs", (pointer(found),))


class Clause:
    def __init__(self, sentence: Sentence, context: Context) -> None:
        self.sentence, self.context = sentence, context
        self.binder, self.layout = context.binder, context.binder.layout
        self.start = self.end = 0
        """The phrase being read."""
        self.subject: list[Expr] = []
        self.linked = False
        """Whether only filler has come between the subject and this phrase."""
        self.part: Part | None = None
        """Set when the subject is characters of a text."""
        self.explaining = False
        """Whether we are past a dash or "denoting", in the explanation of a value."""
        self.strict = sentence.section == "constraints"
        """Whether we are in a constraint or a guarantee, where every word counts."""
        self.awaits_predicate = False
        """Whether a subject such as "the last letter" has had nothing said of it yet."""
        self.facts: list[Fact] = []
        self.hints: list[Fact] = []

    @property
    def place(self) -> Place:
        return (self.sentence.order, self.start) if self.sentence.section == "input" else AFTER_EVERYTHING

    @property
    def is_declaring(self) -> bool:
        """Whether the sentence introduces a value."""
        return any(found.origin[0] == self.place[0] for found in self.layout.fields)

    @property
    def words(self) -> list[str]:
        return self.sentence.words[self.start : self.end]

    def before(self, count: int) -> list[str]:
        return self.sentence.words[max(0, self.start - count) : self.start]

    def after(self, count: int) -> list[str]:
        return self.sentence.words[self.end : self.end + count]

    def follows_copula(self, within: int = 4) -> bool:
        return bool({"is", "are", "be"} & set(self.before(within)))

    def about(self, subject: Iterable[Expr | Field], part: Part | None = None) -> bool:
        self.subject = [pointer(item) if isinstance(item, Field) else item for item in subject]
        self.linked, self.part = bool(self.subject), part
        self.awaits_predicate |= part in ("first", "last") or any(item.op in ("sum", "abs") for item in self.subject)
        return self.linked

    def named_earlier(self) -> list[Field]:
        """The fields of the last subject, however many words ago."""
        names = [found for item in self.subject for found in item.names()]
        return list(dict.fromkeys(found for reference in names for found in self.binder.find(reference)))

    def fields(self) -> list[Field]:
        """The fields of the subject, if the phrase is linked to one."""
        return self.named_earlier() if self.linked else []

    def declared(self, *kinds: str) -> list[Field]:
        """The fields of those kinds so far. A bare noun in the output section is not about the input."""
        fields = self.layout.fields if self.sentence.section != "output" else []
        return [found for found in fields if found.origin <= self.place and found.kind in kinds]

    def latest(self, *kinds: str) -> list[Field]:
        """The fields of the last declaration of such a kind."""
        earlier = self.declared(*kinds)
        last = max((found.origin for found in earlier), default=None)
        return [found for found in earlier if found.origin == last]

    def texts(self) -> list[Field]:
        """The texts that the phrase is about."""
        named = [found for found in self.fields() if found.kind == "text"]
        words = self.sentence.words[: self.end]
        is_general = bool(re.search(r"\b(strings|lines|words|numbers|each string)\b", " ".join(words)))
        if (
            is_general
            and not self.is_declaring
            and all(found.text[0] == "@" for item in self.subject for found in item.names())
        ):
            return self.declared("text")
        # "Only large and small letters" starts before the noun that declares the text.
        in_sentence = [
            found for found in self.layout.fields if found.kind == "text" and found.origin[0] == self.place[0]
        ]
        is_ahead = bool(in_sentence) and in_sentence[0].origin > self.place
        return named or (in_sentence[:1] if is_ahead else self.latest("text"))

    def is_about_characters(self) -> bool:
        cells = (is_character(item, found) for item in self.subject for found in self.binder.find(item))
        return self.linked and (self.part is not None or any(cells))

    def compare(self, subjects: Iterable[Expr], sign: str, value: Expr) -> bool:
        found = [fact for subject in subjects for fact in self.binder.relation(chain(subject, sign, value))]
        return all(found) and self.say(fact for fact in found if fact)

    def say(self, facts: Iterable[Fact]) -> bool:
        found = list(facts)
        self.facts += found
        self.awaits_predicate &= not found
        return bool(found)
