"""Reads every sentence for restrictions, and accounts for its words.

A constraint or a guarantee is understood only if phrases took all of its words but filler. A sentence that describes
the format may have any words but restrictive ones left over. The story only gives hints, unless it makes a promise.
"""

import re
from typing import NamedTuple

from countercase.inputs.reader.conditions.binding import Binder
from countercase.inputs.reader.conditions.clause import AFTER_EVERYTHING, Clause, Context, Meaning
from countercase.inputs.reader.conditions.comparisons import Unbound
from countercase.inputs.reader.conditions.facts import Assertion, Condition, Fact
from countercase.inputs.reader.conditions.grammar import Steer, restrictions
from countercase.inputs.reader.conditions.passage import Passage
from countercase.inputs.reader.conditions.vocabulary import CONDITIONAL, EXPLAINS, FILLERS, PERMISSIVE, RESTRICTIVE
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.format.stage import InputFormat
from countercase.inputs.reader.kinds.alphabets import Alphabet
from countercase.inputs.reader.kinds.distinct import Distinct
from countercase.inputs.reader.kinds.divisibility import Multiple
from countercase.inputs.reader.kinds.graphs import Shape
from countercase.inputs.reader.kinds.listed import OneOf
from countercase.inputs.reader.sentences.expression import Expr, opposite
from countercase.inputs.reader.sentences.phrases import Match
from countercase.inputs.reader.sentences.sentence import Sentence
from countercase.inputs.reader.sentences.tokens import word_set

_ASKS = word_set(
    "find determine print output calculate compute count choose select whether check ? call called want wants"
)
_SUSPENDS = CONDITIONAL | {"no", "not", "or", "least", "some"}
_LEADS_TO_RELATION = ("if", "when", "whenever", "then", "either", "⇒")
_WISHES = frozenset(("need", "needs", "should", "task", "must", "how"))
_PROOFS = word_set("show shown prove proved")
_CONDITIONS = word_set("most least distinct sorted increasing decreasing convex regular correct")
_OF_THE_TASK = word_set("answer answers result solution solutions input inputs test tests data exist exists possible")
_IMPERSONAL = word_set("guaranteed possible known")
_OPENS_RANGE = word_set("between from not at no in")
_PRONOUNS = ("it", "they", "them", "its", "their")


class Account(NamedTuple):
    claims: list[Assertion]
    skipped: list[str]


def account_for(form: InputFormat) -> Account:
    return _Accountant(form).read_all()


def _context(form: InputFormat) -> Context:
    document, layout, sentences = form
    declaring = {found.origin[0] for found in layout.fields}
    words = {word for sentence in sentences if sentence.order in declaring for word in sentence.words}
    nouns = {word.removesuffix("s") for word in words - RESTRICTIVE if len(word) > 3 and word.isalpha()}
    story = document.texts["story"] + "\n" + document.texts["input"]
    context = Context(Binder(layout), set(), set(), story, nouns)
    for _, chain in (found for sentence in sentences + document.constraints for found in sentence.chains()):
        # A name may be defined after another sentence has used it.
        context.binder.define(chain)
        context.bounded.update(found for name in chain.names() for found in layout.find(name))
        floored = [item for side in chain.args[1:] for item in side.args if chain.args[0].args[0].op == "number"]
        context.floored.update(found for item in floored for found in layout.find(item) if item.op == "name")
    return context


class _Accountant:
    def __init__(self, form: InputFormat) -> None:
        document, layout, sentences = form
        self.sentences = [*sentences, *document.constraints, *document.story, *document.output]
        self.layout, self.context = layout, _context(form)
        self.binder = self.context.binder
        self.matches: dict[tuple[Sentence, int], list[Match[Meaning | Steer]]] = {}
        self.mentions = [
            ((one.order, at), name.text) for one in sentences for at, chain in one.chains() for name in chain.names()
        ]
        self.account = Account([], [])
        self.has_constraints = bool(document.constraints)
        self.last_skipped = self.last_told = False
        self.last_guard: Expr | None = None

    def read_all(self) -> Account:
        self.account = Account([], [])
        for sentence in self.sentences:
            self.read(sentence)
        return self.account

    def read(self, sentence: Sentence) -> None:
        clause, words = Clause(sentence, self.context), set(sentence.words)
        self.binder.allowed = self.meant(clause)
        is_per_case = bool(words & {"each", "every"} and words & {"testcase", "case"})
        self.binder.over_cases = not is_per_case or bool(words & {"testcases", "over", "across"})
        passage = Passage(clause)
        while clause.end < len(sentence.words):
            clause.start, clause.end = clause.end, clause.end + 1
            self.notice_subject(clause)
            passage.failed |= self.has_unknown_adjective(clause)
            passage = self.step(clause, passage)
        self.close(passage)

    def notice_subject(self, clause: Clause) -> None:
        sentence, word = clause.sentence, clause.words[0]
        if declared := [found for found in self.layout.fields if found.origin == clause.place]:
            clause.about(declared)
            clause.explaining = False
            self.binder.allowed = self.meant(clause)
            return
        is_pronoun = word in _PRONOUNS and not clause.explaining and not _IMPERSONAL & set(clause.after(2))
        is_each = word == "each" and bool(_OPENS_RANGE & set(clause.after(1)))
        if (is_pronoun or is_each) and sentence.section == "input" and not clause.linked:
            clause.about(clause.latest("int", "real", "text"))

    def has_unknown_adjective(self, clause: Clause) -> bool:
        """As in "a lucky number n" is restricted by a word that only the story defines."""
        word = "".join(clause.before(1))
        is_named = clause.words[0] in ("number", "integer") and clause.after(1) == ["<formula>"]
        is_declared = is_named and any(found.origin == clause.place for found in self.layout.fields)
        is_defined = is_declared and re.search(
            rf"(call|called|is|are) (an? |“)?{re.escape(word)}\b", self.context.story
        )
        return bool(is_defined) and word.isalpha() and word not in FILLERS

    def step(self, clause: Clause, passage: Passage) -> Passage:
        sentence, word = clause.sentence, clause.words[0]
        if word == "<relations>":
            if clause.is_declaring:
                self.binder.allowed = self.meant(clause)
            passage.read_relations()
            return passage
        if word == ";" and not sentence.pieces[clause.start].depth:
            self.close(passage)
            return Passage(clause)
        if word == "otherwise" and (guard := passage.guard or (not passage.facts and self.last_guard)):
            self.close(passage)
            return Passage(clause, guard=opposite(guard))
        if (sentence, clause.start) not in self.matches:
            self.matches[sentence, clause.start] = restrictions().matches(sentence, clause.start)
        for meaning, end, values in self.matches[sentence, clause.start]:
            clause.end = end
            if isinstance(meaning, Steer):
                return self.turn(meaning, passage)
            if self.phrase(meaning, values, passage):
                return passage
        clause.end = clause.start + 1
        self.leave(passage)
        return passage

    def meant(self, clause: Clause) -> set[Field]:
        """Of fields with one name, a sentence means the latest, and any other that has no bounds of its own."""
        meant = set()
        for found in self.layout.fields:
            twins = [other.origin for other in self.layout.fields if other.label == found.label]
            until = min((origin for origin in twins if origin > found.origin), default=AFTER_EVERYTHING)
            has_own = any(found.origin <= place < until and text == found.label.text for place, text in self.mentions)
            if not has_own or found.origin <= clause.place < until or clause.place == AFTER_EVERYTHING:
                meant.add(found)
        return meant

    def turn(self, turn: Steer, passage: Passage) -> Passage:
        clause = passage.clause
        is_aside = bool(clause.sentence.pieces[clause.start].depth)
        if turn is Steer.REMARK:
            clause.end = clause.sentence.end_of_aside(clause.start)
            passage.leftovers = passage.leftovers if passage.facts or is_aside else []
        elif turn is Steer.PROMISE and self.is_about_input(clause):
            # In "n is guaranteed to be even", the promise includes what came before.
            if not clause.strict and clause.after(1) != ["to"] and clause.after(2)[1:]:
                self.close(passage)
                passage, clause.linked = Passage(clause), False
            clause.strict, clause.explaining = True, False
        elif turn is Steer.EXISTENCE:
            passage.is_existential = True
        elif turn is Steer.RESTATEMENT and (clause.strict or not is_aside):
            if clause.start > 2:
                self.close(passage)
            return Passage(clause, restates=True)
        return passage

    def is_about_input(self, clause: Clause) -> bool:
        """A story also assumes things of its own world: "you can assume that the pipes are ordinary"."""
        sentence = clause.sentence
        if sentence.section in ("input", "constraints") or clause.before(2)[:1] == ["it"]:
            return True
        formulas = [piece.formula for piece in sentence.pieces if piece.formula and piece.formula.names()]
        return bool(_OF_THE_TASK & set(sentence.words)) or any(map(self.binder.is_known, formulas))

    def phrase(self, meaning: Meaning, values: tuple[object, ...], passage: Passage) -> bool:
        clause = passage.clause
        clause.facts, hints = [], len(clause.hints)
        try:
            understood = meaning(clause, *values)
        except Unbound:
            return False
        is_allowed = not clause.strict and bool(PERMISSIVE & set(clause.before(clause.start)))
        kept = [fact for fact in clause.facts if not is_allowed or _holds_of_what_may_be(fact, clause)]
        kept = [fact for fact in kept if not passage.suspended or isinstance(fact, Alphabet | Shape)]
        del clause.hints[hints if is_allowed else len(clause.hints) :]
        passage.facts += kept if understood else []
        passage.failed |= understood and clause.strict and len(kept) < len(clause.facts)
        return understood

    def leave(self, passage: Passage) -> None:
        clause = passage.clause
        sentence, word, formula = clause.sentence, clause.words[0], clause.sentence.formula(clause.start)
        is_index = formula is not None and (formula.text in ("i", "j", "k") or clause.after(1) == ["<th>"])
        is_connective = word in _LEADS_TO_RELATION and "<relations>" in [*clause.after(2), *clause.before(2)]
        if clause.start in sentence.used or is_index or is_connective:
            return
        if word in EXPLAINS and word.isalpha() and clause.strict and sentence.pieces[clause.start].depth:
            clause.end = sentence.end_of_aside(clause.start)
            return
        if word in EXPLAINS and not clause.strict and not sentence.pieces[clause.start].depth:
            clause.explaining, clause.linked = True, False
        passage.failed |= _is_unknown_quality(clause) or _has_hidden_cause(clause)
        clause.linked &= word in FILLERS or word == "either"
        passage.leftovers.append((word, clause.explaining or (passage.suspended and word != "must")))
        passage.suspended |= word in (_SUSPENDS if clause.strict else CONDITIONAL)

    def close(self, passage: Passage) -> None:
        clause, facts = passage.clause, passage.conclusions()
        sentence, hints, clause.hints = clause.sentence, clause.hints, []
        self.last_guard = passage.guard
        if sentence.section not in ("input", "constraints") and not clause.strict:
            facts, hints = [], self.story_hints(passage, facts + hints)
            understood, passage.restates = not self.restricts_given(passage, hints), False
        else:
            understood = passage.is_understood()
        if not understood or (passage.restates and not self.last_skipped):
            facts, hints = [], facts + hints
        elif passage.restates and facts:
            self.account.skipped.pop()
        self.account.claims.extend(Assertion(fact, sentence.text) for fact in passage.certain + facts)
        self.account.claims.extend(Assertion(fact, sentence.text, hint=True) for fact in hints)
        # A restatement adds nothing only if what it restates has been enforced or listed.
        is_repeat = passage.restates and (self.last_skipped or self.last_told or not passage.failed)
        self.last_skipped, clause.awaits_predicate = not understood and not is_repeat, False
        self.last_told = bool(facts or hints or passage.certain) or (passage.restates and self.last_told)
        self.account.skipped.extend([sentence.text] if self.last_skipped else [])

    def story_hints(self, passage: Passage, facts: list[Fact]) -> list[Fact]:
        """What the story can be believed about, given that it may use the input's letters for other things."""
        if _ASKS & set(passage.clause.sentence.words):
            return []
        hints: list[Fact] = [fact for fact in facts if isinstance(fact, Shape | Distinct | Alphabet | OneOf)]
        for fact in facts + passage.asides:
            fields = self.layout.fields_in(fact.expr) if isinstance(fact, Condition) else []
            is_about_scalars = not self.has_constraints and not any(found.loop for found in fields)
            is_property = isinstance(fact, Multiple) or (isinstance(fact, Condition) and fact.expr.op == "prime")
            is_between_two = fact in passage.asides and len(set(fields)) > 1
            if not self.context.bounded >= set(fields) or (is_about_scalars and (is_property or is_between_two)):
                hints.append(fact)
        return hints

    def restricts_given(self, passage: Passage, hints: list[Fact]) -> bool:
        """Whether a sentence of the story may be the only place that states a condition."""
        sentence = passage.clause.sentence
        if (_ASKS | PERMISSIVE | _WISHES | _PROOFS) & set(sentence.words):
            return False
        presents = "given" in sentence.words[:4] and any(word in _CONDITIONS for word, _ in passage.leftovers)
        forbids = (
            not hints
            and any(self.layout.loops)
            and bool(re.search(r"(^|, and )no (two|three) ", sentence.text, re.IGNORECASE))
        )
        is_unique = bool(re.search(r"there (is|was|exists) exactly one .{1,60} satisf", sentence.text))
        return is_unique or (not self.has_constraints and (presents or forbids or self.is_transitive(sentence)))

    def is_transitive(self, sentence: Sentence) -> bool:
        """As in "if a knows b and b knows c, then a also knows c", where the input lists such pairs."""
        letters = {piece.formula for piece in sentence.pieces if piece.formula and piece.formula.op == "name"}
        listed = [letter for letter in letters if any(found.loop for found in self.binder.find(letter))]
        return {"if", "and", "then", "also"} <= set(sentence.words) and len(letters) == 3 and len(listed) > 1


def _holds_of_what_may_be(fact: Fact, clause: Clause) -> bool:
    """As in "it can be A or B" restricts, and so does "one can reach every city". "They may be distinct" does not."""
    if isinstance(fact, Shape):
        return fact.quality == "connected" and "connected" not in clause.words
    is_adjective = len(clause.words) == 1
    return not is_adjective and not isinstance(fact, Distinct | Multiple)


def _is_unknown_quality(clause: Clause) -> bool:
    """As in "the fraction p/q is irreducible": an adjective that no phrase knows, said of a value."""
    word = clause.words[0]
    is_adjective = word.isalpha() and word not in FILLERS and not word.endswith(("ed", "en", "s"))
    is_predicate = clause.before(1) in (["is"], ["are"]) and clause.after(1) in ([], ["."], [")"])
    is_plain = not clause.explaining and not (CONDITIONAL | PERMISSIVE) & set(clause.sentence.words)
    return clause.linked and is_adjective and is_predicate and is_plain


def _has_hidden_cause(clause: Clause) -> bool:
    """As in "the square of some integer k": the value comes from one that the input does not give."""
    ahead = [clause.sentence.formula(clause.end + offset) for offset in range(3)]
    is_unknown = any(formula and formula.op == "name" and not clause.binder.is_known(formula) for formula in ahead)
    return clause.words == ["some"] and clause.before(1) in (["of"], ["for"]) and is_unknown
