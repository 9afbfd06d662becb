"""A stretch of a sentence that is understood, or not, as a whole; and the relations in it."""

import re
from copy import replace
from functools import partial, reduce

from countercase.inputs.reader.conditions.clause import Clause
from countercase.inputs.reader.conditions.facts import Condition, Fact
from countercase.inputs.reader.conditions.vocabulary import (
    FILLERS,
    GENERALISING,
    GRAPH_WORDS,
    PERMISSIVE,
    RESTRICTIVE,
    RESTRICTIVE_ANYWHERE,
)
from countercase.inputs.reader.kinds.distinct import Distinct
from countercase.inputs.reader.kinds.existence import for_some
from countercase.inputs.reader.kinds.graphs import Shape
from countercase.inputs.reader.sentences.expression import Expr, apply, name

_LIMITING = frozenset(("no", "not", "never", "only", "most", "least", "up", "but", "exactly", "if", "except", "assume"))
"""Without one of these, a constraint that says "may" only permits."""
_FIXES_AN_END = r"^The (first|last) (?!line|test)\w+ is [a-z ]{0,20}\d+\.$"
_GEOMETRY = r"polygon|points|vertices|coordinates|corners|angles|positions"
"""Without any, a clockwise order only says which line is which."""
_OFF_DIAGONAL = Expr("chain", (Expr("list", (name("i"),)), Expr("list", (name("j"),))), "≠")


class Passage:
    def __init__(self, clause: Clause, *, restates: bool = False, guard: Expr | None = None) -> None:
        self.clause, self.restates = clause, restates
        self.leftovers: list[tuple[str, bool]] = []
        """The words that no phrase took, each with whether it is in an explanation."""
        self.facts: list[Fact] = []
        self.certain: list[Fact] = []
        """Bounds in parentheses, which hold whatever the words around them say."""
        self.asides: list[Fact] = []
        """Relations that the story gives in parentheses."""
        self.guard = guard
        """The premise of an "if"."""
        self.is_off_diagonal = False
        self.is_existential = False
        """Whether its relations hold for some index, rather than for all."""
        self.failed = False
        self.suspended = False
        """Whether we are past a word, such as "if" or "no", after which what is said is not simply true."""

    def read_relations(self) -> None:
        clause, binder = self.clause, self.clause.binder
        piece = clause.sentence.pieces[clause.start]
        is_bound = bool(piece.depth) and clause.sentence.section == "input"
        is_premise = clause.before(1) in (["if"], ["when"], ["whenever"]) or clause.after(1) == ["⇒"]
        for relation in piece.formula.args if piece.formula else ():
            if binder.is_quantifier(relation, clause.sentence.indices()):
                self.is_off_diagonal |= relation == _OFF_DIAGONAL
            elif is_premise:
                self.premise(list(binder.relation(relation)), is_bound)
            else:
                self.state(relation, self.with_alternative(relation), is_bound)
            is_premise = False

    def with_alternative(self, relation: Expr) -> list[Fact | None]:
        """The relation's facts, together with whatever a following "or" offers instead."""
        clause, binder = self.clause, self.clause.binder
        while value := self.other_value(relation):
            clause.end += 2
            relation = replace(relation, args=(relation.args[0], Expr("list", (*relation.args[1].args, value))))
        facts = [fact for case in self.at_extremes(relation) for fact in binder.relation(case)]
        other = clause.sentence.formula(clause.end + 1) if clause.after(1) == ["or"] else None
        if other and other.op == "relations":
            clause.end += 2
            return _either(facts, [fact for chain in other.args for fact in binder.relation(chain)])
        return facts

    def other_value(self, relation: Expr) -> Expr | None:
        """The next constant in `t = 1 or 2`, `c = “A” or “B”` and `c = “A” or c = “B”`."""
        clause = self.clause
        if relation.text != "=" or clause.after(2)[:-1] != ["or"]:
            return None
        piece = clause.sentence.pieces[clause.end + 1]
        if piece.word == "<quoted>":
            return Expr("quoted", text=piece.text)
        match piece.formula:
            case Expr("relations", (Expr("chain", (left, Expr("list", (value,))), "="),)) if left == relation.args[0]:
                return value if value.op == "quoted" else None
        return piece.formula if piece.formula and piece.formula.op == "number" else None

    def at_extremes(self, relation: Expr) -> list[Expr]:
        """What is linear in `i` holds "for all 0 ≤ i ≤ t" if it holds at both ends."""
        index, sentence = name("i"), self.clause.sentence
        ranges = [chain for _, chain in sentence.chains() if chain.text == "≤≤" and chain.args[1].args == (index,)]
        is_linear = relation.names().count(index) == 1 and all(
            part.op not in ("^", "/", "abs", "mod") for part in relation.walk()
        )
        if (
            len(ranges) != 1
            or not is_linear
            or index in sentence.indices()
            or self.clause.binder.find(index)
            or "≠" in relation.text
        ):
            return [relation]
        return [relation.replace({index: end.args[0]}.get) for end in ranges[0].args[::2]]

    def state(self, relation: Expr, facts: list[Fact | None], is_bound: bool) -> None:
        strict, is_equation = self.clause.strict, relation.text == "=" and len(facts) == 1
        if is_bound and not is_equation:
            self.certain += filter(None, facts)
            self.failed |= not all(facts)
        elif (
            self.clause.sentence.section == "story"
            and self.clause.sentence.pieces[self.clause.start].depth
            and not strict
        ):
            self.asides += [] if self.suspended or is_equation else filter(None, facts)
        elif strict:
            self.facts += [] if self.suspended else filter(None, facts)
            self.failed |= self.suspended or not all(facts)
        elif not self.suspended and (len(relation.text) > 1 if self.guard else is_bound or not is_equation):
            self.facts += filter(None, facts)
            self.failed |= not all(facts) and not is_bound and any(map(self.clause.binder.find, relation.names()))

    def premise(self, facts: list[Fact | None], is_bound: bool) -> None:
        if len(facts) == 1 and isinstance(facts[0], Condition) and not facts[0].guard and not self.guard:
            self.guard = facts[0].expr
        else:
            self.suspended = True
            self.failed |= self.clause.strict or is_bound

    def conclusions(self) -> list[Fact]:
        """The facts, under the premise if there is one."""
        if self.is_off_diagonal:
            self.facts, self.certain = (list(map(self.off_diagonal, facts)) for facts in (self.facts, self.certain))
        if self.is_existential:
            self.facts = self.somewhere()
        if not self.guard:
            return self.facts
        plain = [fact for fact in self.facts if isinstance(fact, Condition) and not fact.guard]
        self.failed |= self.clause.strict and (len(plain) < len(self.facts) or not plain)
        return [Condition(fact.expr, self.guard) for fact in plain]

    def somewhere(self) -> list[Fact]:
        tests = [fact.expr for fact in self.facts if isinstance(fact, Condition) and not fact.guard]
        is_nested = bool({"every", "each", "all", "any", "if"} & set(self.clause.sentence.words))
        is_plain = 0 < len(tests) == len(self.facts) and not is_nested
        condition = for_some(reduce(partial(apply, "and"), tests), self.clause.layout) if is_plain else None
        self.failed |= not condition
        return [condition] if condition else []

    def off_diagonal(self, fact: Fact) -> Fact:
        owner = self.clause.layout.owner(fact.expr) if isinstance(fact, Condition) and not fact.guard else None
        loops = [loop for loop in owner.loops if not loop.cases] if owner else []
        if not isinstance(fact, Condition) or len(loops) != 2 or loops[0].count != loops[1].count:
            return fact
        return Condition(fact.expr, Expr("≠", (loops[0].counter, loops[1].counter)))

    def is_understood(self) -> bool:
        if self.failed or (self.clause.strict and self.clause.awaits_predicate):
            return False
        if self.clause.strict:
            left = {word for word, _ in self.leftovers} - FILLERS
            if left & {"may", "might"} and not self.facts and not _LIMITING & set(self.clause.sentence.words):
                return True
            left -= GRAPH_WORDS if any(isinstance(fact, Shape) for fact in self.facts) else set()
            return all(bool(self.facts) and word.removesuffix("s") in self.clause.context.nouns for word in left)
        telling = [
            word for word, explaining in self.leftovers if word in (RESTRICTIVE_ANYWHERE if explaining else RESTRICTIVE)
        ]
        if not self.facts and not self.clause.is_declaring:
            telling += [word for word, explaining in self.leftovers if word in GENERALISING and not explaining]
            telling += re.findall(_FIXES_AN_END, self.clause.sentence.text)
        telling = [word for word in telling if not (self.facts and word in ("always", "must"))]
        if not re.search(_GEOMETRY, self.clause.context.story):
            telling = [word for word in telling if not word.endswith("clockwise")]
        is_permission = bool(PERMISSIVE & set(self.clause.sentence.words)) and not {"no", "never", "not"} & set(telling)
        return not telling or is_permission


def _either(ones: list[Fact | None], others: list[Fact | None]) -> list[Fact | None]:
    match ones, others:
        case [Distinct() as one], [Distinct() as other] if one.loop is other.loop:
            return [Distinct(one.loop, one.fields + other.fields)]
    sides = [[fact.expr for fact in side if isinstance(fact, Condition) and not fact.guard] for side in (ones, others)]
    if not all(sides) or list(map(len, sides)) != [len(ones), len(others)]:
        return [None]
    either = Condition(Expr("or", tuple(reduce(partial(apply, "and"), side) for side in sides)))
    return [either, *_hull(*sorted(sides, key=len))]


def _hull(special: list[Expr], usual: list[Expr]) -> list[Fact]:
    """The bounds that `x = -1 or 1 ≤ x ≤ n` gives."""
    if len(special) != 1 or special[0].op != "=" or [part.op for part in usual] != ["≤", "≤"]:
        return []
    term, value = special[0].args
    if usual[0].args[1] != term or usual[1].args[0] != term:
        return []
    low, high = apply("min", value, usual[0].args[0]), usual[1].args[1]
    return [Condition(Expr("≤", (low, term))), Condition(Expr("≤", (term, high)))]
