"""A stretch of a sentence that is understood, or not, as a whole; and the relations in it."""

from copy import replace
from functools import partial, reduce

from countercase.inputs.reader.conditions.clause import Clause
from countercase.inputs.reader.conditions.facts import Condition, Fact
from countercase.inputs.reader.conditions.vocabulary import CONDITIONAL, FILLERS
from countercase.inputs.reader.format.layout import Field
from countercase.inputs.reader.kinds.distinct import Distinct
from countercase.inputs.reader.kinds.existence import for_some
from countercase.inputs.reader.sentences.expression import Expr, apply, name
from countercase.inputs.reader.sentences.tokens import word_set

_BESIDE_FORMULAS = word_set("[ ] ( ) , . ; : — - ⇒ 's <relations> <formula> <quoted> <th>")
_STANDS_FOR = word_set(
    "means mean denotes denote denoting represents represent representing indicates stands corresponds"
)
_OF_VALUES = FILLERS | CONDITIONAL | word_set("then next previous first last element number value character equal zero")
_OFF_DIAGONAL = Expr("chain", (Expr("list", (name("i"),)), Expr("list", (name("j"),))), "≠")


class Passage:
    def __init__(self, clause: Clause, *, restates: bool = False, guard: Expr | None = None) -> None:
        self.clause, self.restates = clause, restates
        self.start = self.end = clause.end
        self.strict = False
        self.leftovers: list[tuple[int, list[Field] | None]] = []
        """Where the words are that no phrase took; in an explanation, with the fields that it explains."""
        self.telling: set[str] = set()
        """The words of the phrases that gave facts."""
        self.hints: list[Fact] = []
        self.conclusions: list[Fact] = []
        """The facts, under the premise if there is one."""
        self.is_harmless = False
        """Whether one of its phrases lifts a restriction or is a remark."""
        self.is_legend = _is_legend(clause)
        self.expects_premise = False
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

    @property
    def words(self) -> list[str]:
        return self.clause.sentence.words[self.start : self.end]

    @property
    def is_binding(self) -> bool:
        """Whether it is sure to be about the input."""
        return self.strict or self.clause.sentence.section == "input"

    def read_relations(self) -> None:
        clause, binder = self.clause, self.clause.binder
        piece = clause.sentence.pieces[clause.start]
        is_bound = bool(piece.depth) and clause.sentence.section == "input"
        is_premise = clause.before(1) in (["if"], ["when"], ["whenever"]) or clause.after(1) == ["⇒"]
        is_premise, self.expects_premise = is_premise or self.expects_premise, False
        if _is_cut(clause):
            self.failed = True
            self.hints += [
                fact
                for at, chain in clause.sentence.chains()
                if at == clause.start
                for fact in binder.relation(chain)
                if fact
            ]
            return
        for relation in piece.formula.args if piece.formula else ():
            if binder.is_quantifier(relation, clause.sentence.indices()):
                self.is_harmless |= len(clause.sentence.words) < 4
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
        facts = list(binder.relation(relation))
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

    def state(self, relation: Expr, facts: list[Fact | None], is_bound: bool) -> None:
        clause, is_equation = self.clause, relation.text == "=" and len(facts) == 1
        follows_premise = bool(self.guard) and clause.before(1) in (["then"], [","])
        if is_bound and not is_equation:
            self.certain += filter(None, facts)
            self.failed |= not all(facts)
        elif clause.sentence.section == "story" and clause.sentence.pieces[clause.start].depth and not clause.strict:
            self.asides += [] if self.suspended or is_equation else filter(None, facts)
        elif clause.strict or not (self.is_legend and relation.text == "=") or follows_premise:
            self.facts += [] if self.suspended else filter(None, facts)
            self.failed |= self.suspended or not all(facts)
        self.is_harmless |= not facts
        clause.awaits_predicate = False

    def premise(self, facts: list[Fact | None], is_bound: bool) -> None:
        if len(facts) == 1 and isinstance(facts[0], Condition) and not facts[0].guard and not self.guard:
            self.guard = facts[0].expr
        else:
            self.suspended = True
            self.failed |= self.clause.strict or is_bound or not self.is_legend

    def close(self) -> None:
        clause = self.clause
        self.end, self.strict = clause.end, clause.strict
        self.hints, clause.hints = self.hints + clause.hints, []
        self.failed |= clause.awaits_predicate and (
            clause.strict or not (clause.is_declaring or self.is_legend) or "which" in self.words[-4:]
        )
        clause.awaits_predicate = False
        if self.is_off_diagonal:
            self.facts, self.certain = (list(map(self.off_diagonal, facts)) for facts in (self.facts, self.certain))
        self.conclusions = self.facts = self.somewhere() if self.is_existential else self.facts
        if self.guard:
            plain = [fact for fact in self.facts if isinstance(fact, Condition) and not fact.guard]
            is_whole = 0 < len(plain) == len(self.facts)
            self.failed |= not is_whole and (clause.strict or not self.is_legend)
            self.conclusions = [Condition(fact.expr, self.guard) for fact in plain]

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


def _is_cut(clause: Clause) -> bool:
    """Whether the formula goes on past where it could be parsed, as `n ≤ 2 ⊗ 10^5` and `n ≤ 2 million` do."""
    before, after = "".join(clause.before(1)), "".join(clause.after(1))
    is_strange = any(word and not word.isalpha() and word not in _BESIDE_FORMULAS for word in (before, after))
    return is_strange or after in ("<formula>", "hundred", "thousand", "million", "billion")


def _is_legend(clause: Clause) -> bool:
    """Whether the sentence says what a symbol stands for: "the i-th character is 1 if the lamp is on"."""
    sentence = clause.sentence
    constants = [piece.formula for piece in sentence.pieces if piece.formula and piece.formula.op == "number"]
    equations = [chain for _, chain in sentence.chains() if chain.text in "=≠" and not chain.args[-1].names()]
    has_symbol = bool(constants or equations or {"<quoted>", "zero", "otherwise"} & set(sentence.words))
    tells = any(word.isalpha() and word not in _OF_VALUES and not word.endswith("ments") for word in sentence.words)
    return has_symbol and tells and bool((CONDITIONAL | _STANDS_FOR) & set(sentence.words))
