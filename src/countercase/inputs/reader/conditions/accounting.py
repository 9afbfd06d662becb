"""Walks through each sentence, lets the phrases take what they can, and notes the words that are left."""

import re

from countercase.inputs.reader.conditions.binding import Binder
from countercase.inputs.reader.conditions.clause import AFTER_EVERYTHING, Clause, Context, Meaning
from countercase.inputs.reader.conditions.comparisons import Unbound
from countercase.inputs.reader.conditions.grammar import Steer, restrictions
from countercase.inputs.reader.conditions.passage import Passage
from countercase.inputs.reader.conditions.vocabulary import CONDITIONAL, FILLERS, PERMISSIVE, RESTRICTIVE
from countercase.inputs.reader.conditions.wording import FORMAT_WORDS, StoryWords
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.format.stage import InputFormat
from countercase.inputs.reader.sentences.expression import opposite
from countercase.inputs.reader.sentences.sentence import ORDINALS, Sentence
from countercase.inputs.reader.sentences.tokens import word_set

_SUSPENDS = CONDITIONAL | {"no", "not", "or", "least", "some"}
_LEADS_TO_RELATION = ("if", "when", "whenever", "then", "either", "⇒")
_OF_THE_TASK = word_set("answer answers result solution solutions input inputs test tests data exist exists possible")
_IMPERSONAL = word_set("guaranteed possible known")
_OPENS_RANGE = word_set("between from not at no in")
_EXPLAINS = re.compile(
    r"(—|-|denot\w+|means?|meaning|indicat\w+|represent(s|ing)?|describ(es?|ing)|defin(es?|ing)|giving|providing"
    r"|implying|stand(s|ing)?|show(s|ing)?|specif(y|ies|ying)|correspond(s|ing)?|where <\S+>"
    r"|which ((will )?(represents?|gives?)|are \w+s of)|(,|:|\(|is|are|being|equals|equal to) (the|how|number))( |$)"
)
_ENDS_EXPLANATION = re.compile(
    r"(,|and) (all|each|every|they|it|no|with|one of|forming|listed|given)\b|such that"
    r"|, which (?!repres|denot|is the|are the|are \w+s of|descri|mean|stand)"
)
_PLAIN_PREDICATES = FORMAT_WORDS | word_set("integer integers guaranteed query")
_NAMES_A_VALUE = word_set("<th> <formula> <relations> they these those which it")
_OPENERS = word_set("similarly also moreover additionally furthermore besides")
_PRONOUNS = ("it", "they", "them", "its", "their")


def read_passages(form: InputFormat) -> list[Passage]:
    accountant = _Accountant(form)
    for sentence in accountant.sentences:
        accountant.read(sentence)
    return accountant.passages


def _context(form: InputFormat) -> Context:
    document, layout, sentences = form
    declaring = {found.origin[0] for found in layout.fields}
    words = {word for sentence in sentences if sentence.order in declaring for word in sentence.words}
    nouns = {word.removesuffix("s") for word in words - RESTRICTIVE if len(word) > 3 and word.isalpha()}
    story = document.texts["story"] + "\n" + document.texts["input"]
    context = Context(Binder(layout), set(), set(), sentences, story, StoryWords.of(document.texts["story"]), nouns)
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
        self.mentions = [
            ((one.order, at), name.text) for one in sentences for at, chain in one.chains() for name in chain.names()
        ]
        self.passages: list[Passage] = []

    def read(self, sentence: Sentence) -> None:
        clause, words = Clause(sentence, self.context), set(sentence.words)
        self.binder.allowed = self.meant(clause)
        is_per_case = bool(words & {"each", "every"} and words & {"testcase", "case"})
        self.binder.over_cases = not is_per_case or bool(words & {"testcases", "over", "across"})
        passage = Passage(clause)
        while clause.end < len(sentence.words):
            clause.start, clause.end = clause.end, clause.end + 1
            self.notice_subject(clause)
            self.notice_explanation(clause)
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

    def notice_explanation(self, clause: Clause) -> None:
        if clause.strict:
            return
        ahead = " ".join(clause.sentence.words[clause.start : clause.start + 4])
        is_after_opener = clause.start == 1 and clause.sentence.word(0) in _OPENERS
        # In "“1 x”: add x to the set", what the query does explains it.
        follows_form = clause.words == [":"] and bool(self.layout.switches) and 0 in clause.sentence.used
        follows_form &= clause.sentence.word(0) == "<quoted>" or clause.sentence.is_item
        if _ENDS_EXPLANATION.match(ahead):
            clause.explaining = False
        elif follows_form or (_EXPLAINS.match(ahead) and not is_after_opener and not self.is_one_element(clause)):
            clause.explaining, clause.linked, clause.awaits_predicate = True, False, False
        elif clause.words[0] in ("is", "are") and not clause.explaining:
            clause.awaits_predicate |= clause.after(2) == ["listed", "by"]
            clause.awaits_predicate |= not _PLAIN_PREDICATES & set(clause.after(3)) and clause.after(3) != [
                "in",
                "one",
                "of",
            ]

    def is_one_element(self, clause: Clause) -> bool:
        """In "a_1 is the root" and "the second element is the sum", the words restrict and do not explain."""
        if clause.words[0] not in ("is", "are"):
            return False
        is_array = any(found.loop and len(found.loop.body) == 1 for found in clause.latest("int", "real"))
        naming = _NAMES_A_VALUE if is_array else _NAMES_A_VALUE | set(ORDINALS)
        fixed = [item for item in clause.subject if item.args and item.args[-1].text not in ("i", "j", "k", "#")]
        is_fixed = any(found.loop and item != found.label for item in fixed for found in self.binder.find(item))
        return not naming & set(clause.before(clause.start)) or (is_fixed and clause.words[0] == "is")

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
        if word == "otherwise" and (
            guard := passage.guard or (not passage.facts and self.passages and self.passages[-1].guard)
        ):
            self.close(passage)
            return Passage(clause, guard=opposite(guard))
        for meaning, end, values in restrictions().matches(sentence, clause.start):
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
            has_own |= len({other.kind for other in self.layout.fields if other.label == found.label}) > 1
            if not has_own or found.origin <= clause.place < until or clause.place == AFTER_EVERYTHING:
                meant.add(found)
        return meant

    def turn(self, turn: Steer, passage: Passage) -> Passage:
        clause = passage.clause
        is_aside = bool(clause.sentence.pieces[clause.start].depth)
        if turn is Steer.REMARK:
            end, words = clause.sentence.end_of_aside(clause.start), clause.sentence.words
            stops = (
                at for at in range(clause.end, end) if words[at] in ("but", ";") or words[at : at + 2] == [",", "and"]
            )
            clause.end = next(stops, end)
            passage.is_harmless, clause.awaits_predicate = True, False
        elif turn is Steer.HARMLESS:
            passage.is_harmless, clause.awaits_predicate = True, False
        elif turn is Steer.PREMISE:
            passage.expects_premise = True
        elif turn is Steer.PROMISE and self.is_about_input(clause):
            clause.awaits_predicate &= clause.before(1) not in (["is"], ["also"])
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
            clause.explaining = not clause.strict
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
        # "It can be A or B" restricts, and so does "one can reach every city". "They may be odd" does not.
        is_allowed = bool(PERMISSIVE & set(clause.before(3)))
        if (is_allowed and len(clause.words) == 1) or (passage.suspended and passage.is_legend and not clause.strict):
            return False
        summed = [item for item in clause.subject if item.op == "sum" and clause.linked and clause.awaits_predicate]
        fields = set(clause.fields())
        try:
            understood = meaning(clause, *values)
        except Unbound:
            return False
        if summed and understood and not clause.facts and all(item.op != "sum" for item in clause.subject):
            # In "the sum of the numbers in array a", the array does not become the subject.
            passage.failed |= "<formula>" in clause.words and not set(clause.fields()) <= fields
            clause.about(summed)
        if understood and (clause.facts or clause.hints[hints:]):
            passage.telling.update(clause.words)
            passage.facts += [] if passage.suspended else clause.facts
            passage.failed |= passage.suspended
            if is_allowed:
                passage.leftovers = [
                    left for left in passage.leftovers if clause.sentence.word(left[0]) not in PERMISSIVE
                ]
        return understood

    def leave(self, passage: Passage) -> None:
        clause = passage.clause
        sentence, word, formula = clause.sentence, clause.words[0], clause.sentence.formula(clause.start)
        is_index = formula is not None and (formula.text in ("i", "j", "k") or clause.after(1) == ["<th>"])
        is_index |= formula is not None and formula.text.lower() in ("query", "case", "test")
        is_connective = word in _LEADS_TO_RELATION and "<relations>" in [*clause.after(2), *clause.before(2)]
        if clause.start in sentence.used or is_index or is_connective:
            return
        if _EXPLAINS.match(word) and word.isalpha() and clause.strict and sentence.pieces[clause.start].depth:
            clause.end = sentence.end_of_aside(clause.start)
            return
        clause.linked &= word in FILLERS or word in ("either", "pair", "pairs", "whole", "spaced")
        explained = clause.latest("int", "real", "text") if clause.explaining else None
        passage.leftovers.append((clause.start, explained))
        passage.suspended |= word in (_SUSPENDS if clause.strict else CONDITIONAL) and not clause.explaining

    def close(self, passage: Passage) -> None:
        passage.close()
        self.passages.append(passage)
