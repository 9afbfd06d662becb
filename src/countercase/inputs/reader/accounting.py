"""Reads every sentence for restrictions, and accounts for its words.

A constraint or a guarantee is understood only if phrases took all of its words but filler. A sentence that describes
the format may have any words but restrictive ones left over. The story only gives hints, unless it makes a promise.
"""

from collections.abc import Sequence
from typing import NamedTuple

from countercase.inputs.reader.binding import Binder, Unbound
from countercase.inputs.reader.clause import Clause
from countercase.inputs.reader.expression import Expr
from countercase.inputs.reader.facts import Alphabet, Claim, Condition, Distinct, Fact, Options, Shape, Total
from countercase.inputs.reader.layout import Field, Layout
from countercase.inputs.reader.meanings import MEANINGS
from countercase.inputs.reader.phrases import Match
from countercase.inputs.reader.sentences import Sentence
from countercase.inputs.reader.vocabulary import (
    CONDITIONAL,
    EXPLAINS,
    FILLERS,
    GRAPH_WORDS,
    PERMISSIVE,
    RESTRICTIVE,
    RESTRICTIVE_ANYWHERE,
    restrictions,
)

_QUALITIES = frozenset(("distinct", "graph", "sorted", "equal", "permutation", "sign", "parity", "prime"))
_ASKS = frozenset(
    "find determine print output calculate compute count choose select whether check ? call called want wants".split()
)
_SUSPENDS = CONDITIONAL | {"such", "no", "not", "or", "least", "some"}
"""What follows one of these, when no phrase took it, is not simply true of the input."""


class Account(NamedTuple):
    claims: list[Claim]
    skipped: list[str]


def account_for(sentences: Sequence[Sentence], layout: Layout) -> Account:
    reader = _Accountant(sentences, layout)
    kinds = [found.kind for found in layout.fields]
    account = reader.read_all()
    # A sentence may reveal that digits are a string, or name a length, after another has relied on it.
    if reader.binder.aliases or kinds != [found.kind for found in layout.fields]:
        account = reader.read_all()
    return account


class _Passage:
    """A stretch of a sentence that is understood, or not, as a whole."""

    def __init__(self, strict: bool, restates: bool = False) -> None:
        self.strict, self.restates = strict, restates
        self.leftovers: list[tuple[str, bool]] = []
        """Each with whether it is in an explanation."""
        self.facts: list[Fact] = []
        self.certain: list[Fact] = []
        """Bounds in parentheses, which hold whatever the words around them say."""
        self.guard: Expr | None = None
        self.failed = self.suspended = False


class _Accountant:
    def __init__(self, sentences: Sequence[Sentence], layout: Layout) -> None:
        self.sentences, self.layout, self.binder = sentences, layout, Binder(layout)
        self.matches: dict[tuple[Sentence, int], Match[str] | None] = {}
        stated = [sentence for sentence in sentences if sentence.section in ("input", "constraints")]
        self.relations = [
            ((sentence.order, position), name)
            for sentence in stated
            for position, piece in enumerate(sentence.pieces)
            if piece.word == "<relations>" and piece.formula
            for name in piece.formula.names()
        ]
        self.bounded = {found for _, name in self.relations for found in layout.find(name)}
        declaring = {found.origin[0] for found in layout.fields}
        format_words = {word for s in stated if s.section == "input" and s.order in declaring for word in s.words}
        self.nouns = {word.removesuffix("s") for word in format_words - RESTRICTIVE if len(word) > 3 and word.isalpha()}
        self.account = Account([], [])
        self.last_skipped = False

    def read_all(self) -> Account:
        self.account = Account([], [])
        for sentence in self.sentences:
            self.read(sentence)
        return self.account

    def read(self, sentence: Sentence) -> None:
        clause = Clause(sentence, self.binder, self.bounded)
        words = sentence.words
        self.binder.allowed = self.meant(clause)
        self.binder.over_cases = bool(
            {"testcases", "tests", "testcase", "cases", "input", "test"} & set(words)
        ) and not {"each", "every"} & set(words)
        if (
            words[0] in ("it", "they", "its", "their", "each", "all", "both", "this", "these")
            and sentence.section == "input"
        ):
            clause.about(clause.latest("int", "real", "text"))
            clause.linked = clause.linked and (words[0] in ("it", "they") or "them" in words[:3])
        passage = _Passage(sentence.section == "constraints")
        while clause.end < len(words):
            clause.start, clause.end, clause.subject_before = clause.end, clause.end + 1, clause.subject
            if declared := [found for found in self.layout.fields if found.origin == clause.place]:
                clause.about(declared)
                clause.explaining = False
                self.binder.allowed = self.meant(clause)
            match = self.match(sentence, clause.start)
            if match and match.meaning in ("promise", "restate", "remark"):
                clause.end = match.end
                passage = self.turn(match.meaning, clause, passage)
            elif words[clause.start] == "<relations>":
                self.relations_at(clause, passage)
            elif not (match and self.phrase(match, clause, passage)):
                clause.end = clause.start + 1
                self.leave(clause, passage)
            if words[clause.start] == ";" and not sentence.pieces[clause.start].depth:
                self.close(passage, clause)
                passage = _Passage(passage.strict)
        self.close(passage, clause)

    def match(self, sentence: Sentence, position: int) -> Match[str] | None:
        if (sentence, position) not in self.matches:
            self.matches[sentence, position] = restrictions().longest(sentence, position)
        return self.matches[sentence, position]

    def meant(self, clause: Clause) -> set[Field]:
        """Of fields with one name, a sentence means the latest, and any earlier that had no bounds of its own."""
        if clause.sentence.section != "input":
            return set(self.layout.fields)
        meant = set()
        for found in self.layout.fields:
            twins = [
                other.origin
                for other in self.layout.fields
                if other.label == found.label and other.origin > found.origin
            ]
            until = min(twins, default=(10**9, 0))
            has_own = any(
                found.origin <= place < until and name.text == found.label.text for place, name in self.relations
            )
            is_ahead = found.origin > clause.place
            if (clause.place < until or not has_own) and not (is_ahead and has_own):
                meant.add(found)
        return meant

    def turn(self, kind: str, clause: Clause, passage: _Passage) -> _Passage:
        if kind == "promise" and (passage.strict or _COPULA_BEFORE(clause)):
            passage.strict = True
            return passage
        if kind == "restate" and clause.sentence.pieces[clause.start].depth and not passage.strict:
            return passage
        if kind == "remark":
            clause.end = len(clause.sentence.words)
            passage.leftovers = [entry for entry in passage.leftovers if passage.facts]
            return passage
        if clause.start > 2 or kind == "promise":
            self.close(passage, clause)
        clause.explaining = False
        clause.linked = clause.linked and kind == "restate"
        return _Passage(kind == "promise" or passage.strict, kind == "restate")

    def phrase(self, match: Match[str], clause: Clause, passage: _Passage) -> bool:
        is_permissive = PERMISSIVE & set(clause.sentence.words[: clause.start]) and not passage.strict
        if is_permissive and match.meaning in _QUALITIES:
            return False
        clause.end, clause.facts = match.end, []
        try:
            understood = MEANINGS[match.meaning](clause, *match.values)
        except Unbound:
            return False
        if understood and not (
            passage.suspended and not all(isinstance(fact, Alphabet | Shape) for fact in clause.facts)
        ):
            passage.facts += clause.facts
        elif understood and passage.strict:
            passage.failed = True
        return understood

    def leave(self, clause: Clause, passage: _Passage) -> None:
        sentence, word = clause.sentence, clause.sentence.word(clause.start)
        formula = sentence.formula(clause.start)
        is_index = formula is not None and (formula.text in ("i", "j", "k") or sentence.word(clause.end) == "<th>")
        is_taken = clause.start in sentence.used or is_index
        if word in EXPLAINS and not passage.strict and not sentence.pieces[clause.start].depth:
            clause.explaining, clause.linked = True, False
        elif word not in FILLERS and not is_taken and word not in ("⇒", "then"):
            clause.linked = clause.linked and word in ("either", "can", "if")
        introduces_relation = word in ("if", "when", "whenever", "then", "such", "⇒") and "<relations>" in [
            *clause.after(2),
            *clause.before(2),
        ]
        if not is_taken and not introduces_relation:
            passage.leftovers.append((word, clause.explaining))
            passage.suspended |= (
                word in _SUSPENDS and word not in ("either", "then") and (passage.strict or word in CONDITIONAL)
            )

    def relations_at(self, clause: Clause, passage: _Passage) -> None:
        sentence, piece = clause.sentence, clause.sentence.pieces[clause.start]
        assert piece.formula
        everything = [part for other in sentence.pieces if other.formula for part in other.formula.walk()]
        indices = {
            index.text
            for part in everything
            if part.op == "name"
            for subscript in part.args
            for index in subscript.names()
        }
        is_bound = bool(piece.depth) and sentence.section == "input"
        is_premise = clause.before(1) in (["if"], ["when"], ["whenever"]) or clause.after(1) == ["⇒"]
        for relation in piece.formula.args:
            if self.binder.is_quantifier(relation, indices):
                continue
            facts = list(self.binder.relation(relation))
            if is_premise:
                self.premise(facts, passage, is_bound)
                is_premise = False
            elif is_bound and relation.text != "=":
                passage.certain += filter(None, facts)
                passage.failed |= not all(facts)
            elif passage.strict or is_bound or (relation.text != "=" and not passage.suspended and not passage.guard):
                passage.facts += [] if passage.suspended else filter(None, facts)
                is_relevant = passage.strict or any(map(self.binder.find, relation.names()))
                passage.failed |= (
                    (not all(facts) or passage.suspended) and is_relevant and (passage.strict or not is_bound)
                )

    def premise(self, facts: list[Fact | None], passage: _Passage, is_bound: bool) -> None:
        if len(facts) == 1 and isinstance(facts[0], Condition) and not facts[0].guard and not passage.guard:
            passage.guard = facts[0].expr
        else:
            passage.suspended = True
            passage.failed |= passage.strict or is_bound

    def close(self, passage: _Passage, clause: Clause) -> None:
        sentence = clause.sentence
        facts = passage.facts
        if passage.guard:
            guarded: list[Fact] = [
                Condition(fact.expr, passage.guard) for fact in facts if isinstance(fact, Condition) and not fact.guard
            ]
            passage.failed |= passage.strict and (len(guarded) < len(facts) or not facts)
            facts = guarded
        is_story = sentence.section not in ("input", "constraints") and not passage.strict
        understood = is_story or self.is_understood(passage, sentence)
        hints, clause.hints = clause.hints, []
        if is_story:
            facts, hints = [], [] if _ASKS & set(sentence.words) else list(filter(self.is_credible, [*facts, *hints]))
        elif not understood or passage.restates:
            facts, hints = (facts, hints) if understood and self.last_skipped else ([], [*facts, *hints])
        self.account.claims.extend(Claim(fact, sentence.text) for fact in [*passage.certain, *facts])
        self.account.claims.extend(Claim(fact, sentence.text, hint=True) for fact in hints)
        if passage.restates and facts:
            self.account.skipped.pop()
        self.last_skipped = not understood and not passage.restates
        if self.last_skipped:
            self.account.skipped.append(sentence.text)

    def is_credible(self, fact: Fact) -> bool:
        """Whether the story can be believed about it, given that it may use the same letters for other things."""
        if isinstance(fact, Condition | Total):
            return not self.bounded >= set(self.layout.fields_in(fact[0]))
        return isinstance(fact, Shape | Distinct | Alphabet | Options)

    def is_understood(self, passage: _Passage, sentence: Sentence) -> bool:
        if passage.failed:
            return False
        if passage.strict:
            left = {word for word, _ in passage.leftovers} - FILLERS
            if any(isinstance(fact, Shape) for fact in passage.facts):
                left -= GRAPH_WORDS
            return all(bool(passage.facts) and word.removesuffix("s") in self.nouns for word in left)
        if PERMISSIVE & set(sentence.words):
            return True
        return not any(
            word in (RESTRICTIVE_ANYWHERE if explaining else RESTRICTIVE) for word, explaining in passage.leftovers
        )


def _COPULA_BEFORE(clause: Clause) -> bool:
    """ "n is guaranteed to be even": the promise is about what came before."""
    return clause.after(1) == ["to"] or not clause.after(2)[1:]
