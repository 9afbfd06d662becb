"""Queries that are legal only in some states: remove what is there, add what is not, pop what is not empty."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Literal, NamedTuple

from countercase.inputs.reader.conditions.clause import Clause, Meaning
from countercase.inputs.reader.conditions.kind import ConditionKind
from countercase.inputs.reader.format.layout import Branch, Field, Loop, Switch
from countercase.inputs.reader.kinds.graphs import ends
from countercase.inputs.reader.sentences.sentence import ORDINALS
from countercase.inputs.reader.spec.code import call
from countercase.inputs.reader.spec.printing import quote
from countercase.inputs.reader.spec.values import ValueWriter
from countercase.inputs.reader.text.markup import VARIABLE

type Effect = Literal["adds", "removes", "asks"]
type Demand = Literal["present", "absent", "nonempty"]

_EFFECTS: dict[Effect, str] = {
    "adds": r"add|insert|push|put|append|link|enqueue",
    "removes": r"remov|delet|eras|pop|cut|dequeue|take out",
    "asks": r"print|output|find|report|answer|determine|count|calculate|check|compute",
}
_CHANGES_MORE = re.compile(r"\b(?:all|every|each|copies|times|min|replace|swap|clear|merge|move|change|set the|if)\b")
_STARTS_EMPTY = re.compile(
    r"\b(?:initially|at first|at the (?:start|beginning)|originally)\b[^.]{0,50}\b(?:empty|no (?:edges|roads|elements))"
    r"|\b(?:empty|no edges)\b[^.]{0,20}\b(?:initially|at first)|\ban empty (?:multi)?(?:set|stack|queue|bag|deque)"
)
_ITEMS, _PICKED = "_items", "_picked"


class Store(NamedTuple):
    """The one collection that a list of queries changes."""

    loop: Loop
    effects: tuple[tuple[Branch, Effect], ...]
    width: int
    """How many leading values of a query make an item; 0 where only the number of items matters."""
    edges: Loop | None
    """The list that it starts with, where it is not empty at first."""
    holds_edges: bool


class InState(NamedTuple):
    loop: Loop
    branch: Branch
    demand: Demand
    store: Store

    def describe(self) -> str:
        needs = {"present": "an item that is there", "absent": "a new item", "nonempty": "an item to be there"}
        return f"{self.branch.tag} needs {needs[self.demand]}"


def _demand(demand: Demand, clause: Clause, *_: object) -> bool:
    if len(clause.layout.switches) != 1 or not (loop := (switch := clause.layout.switches[0]).tag.loop):
        return False
    lines = clause.context.story.replace(VARIABLE, "").split("\n")
    paragraphs = [(branch, line) for line in lines if (branch := _branch_in(line, switch))]
    own = (branch for branch, line in paragraphs if clause.sentence.text in line)
    branch = _branch_in(clause.sentence.text, switch) or next(own, None)
    if not branch or not (store := _store(clause, loop, switch, paragraphs)):
        return False
    fits = 0 < store.width <= len(branch.body) or demand == "nonempty"
    if not fits or (demand == "absent" and dict(store.effects)[branch] != "adds"):
        return False
    fact = InState(loop, branch, demand, store)
    if store.edges or _STARTS_EMPTY.search(clause.context.story.lower()):
        return clause.say([fact])
    # Whatever else it holds at first, what was added is there.
    clause.hints.append(fact)
    return False


def _branch_in(text: str, switch: Switch) -> Branch | None:
    """The one type of query that the text is about."""

    def is_named(branch: Branch) -> bool:
        tag = re.escape(branch.tag)
        ordinals = "|".join(f"{word} type" for word, number in ORDINALS.items() if number == branch.tag) or "(?!)"
        return bool(
            re.search(rf"^(?:- )?{tag}(?: \w\S*)* ?[—:(-]|“{tag}(?: [^”]+)?”|[Tt]ype “?{tag}\b|{ordinals}", text)
        )

    named = list(filter(is_named, switch.branches))
    return named[0] if len(named) == 1 else None


def _effect(text: str) -> Effect | None:
    """None unless the description changes one item at most, or only asks."""
    said = re.sub(r"(?:it is |it's )?guaranteed.*?(?:\. |$)", "", text.lower())
    adds, removes, asks = (re.search(rf"\b(?:{verbs})", said) for verbs in _EFFECTS.values())
    if (adds and removes) or ((adds or removes) and _CHANGES_MORE.search(said)):
        return None
    return "adds" if adds else "removes" if removes else "asks" if asks else None


def _store(clause: Clause, loop: Loop, switch: Switch, paragraphs: list[tuple[Branch, str]]) -> Store | None:
    texts = {branch: ". ".join(line for owner, line in paragraphs if owner is branch) for branch in switch.branches}
    effects = tuple((branch, effect) for branch, text in texts.items() if (effect := _effect(text)))
    added, removed = ({len(one.body) for one, effect in effects if effect == way} for way in ("adds", "removes"))
    is_plain = all(isinstance(node, Field) and node.kind != "real" for one, _ in effects for node in one.body)
    if len(effects) < len(texts) or not added or len(removed) > 1 or not is_plain:
        return None
    width, earlier = min(removed or added), [one for one in clause.layout.loops if one.scope == loop.scope][:-1]
    holds_edges = width == 2 and bool(re.search(r"\b(?:edge|road)s?\b", " ".join(texts.values())))
    edges = [one for one in earlier if ends(one)] if holds_edges else []
    is_clear = width <= min(added) and len(edges) < 2
    return Store(loop, effects, width, edges[0] if edges else None, holds_edges) if is_clear else None


def _kept(writer: ValueWriter) -> list[InState]:
    """The facts, if the spec can keep the store: what is removed has to be there."""
    facts = writer.ledger.facts(InState)
    if not facts or (store := facts[0].store).edges not in (None, *writer.plan.drawings):
        return []
    there = {fact.branch for fact in facts if fact.demand == ("present" if store.width else "nonempty")}
    return facts if all(branch in there for branch, effect in store.effects if effect == "removes") else []


def _item(branch: Branch, width: int) -> list[Field]:
    return [node for node in branch.body[:width] if isinstance(node, Field)]


def _with_store(writer: ValueWriter, loop: Loop, lines: list[str]) -> list[str]:
    facts = _kept(writer)
    if facts and loop is facts[0].store.edges:
        return [*lines[:-1], f"{_ITEMS} = [edge[:2] for edge in {lines[-1]}]"]
    if not facts or loop is not facts[0].loop:
        return lines
    writer.ledger.enforce(*facts)
    store = facts[0].store
    opening = [quote("the graph" if store.holds_edges else "the collection"), *[_ITEMS] * bool(store.edges)]
    return [f"{_ITEMS} = {call('bag', *opening, unordered=store.holds_edges and not writer.plan.is_directed)}", *lines]


def _member(writer: ValueWriter, found: Field) -> list[str] | None:
    for fact in _kept(writer):
        if fact.demand == "present" and found in (item := _item(fact.branch, fact.store.width)):
            names = ", ".join(quote(one.ident) for one in item)
            if len(item) == 1:
                return [call("member", names, _ITEMS)]
            picked = f"({_PICKED} := {call('member', f'({names})', _ITEMS)})" if found is item[0] else _PICKED
            return [f"{picked}[{item.index(found)}]"]
    return None


def _changes(writer: ValueWriter, branch: Branch) -> Iterator[str]:
    if not (facts := _kept(writer)):
        return
    store, demands = facts[0].store, {fact.demand for fact in facts if fact.branch is branch}
    names, effect = [found.ident for found in _item(branch, store.width)], dict(store.effects)[branch]
    item = f"({', '.join(names)})" if len(names) > 1 else "".join(names)
    if "absent" in demands:
        yield call("require", f"{item} not in {_ITEMS}", quote(f"{item} is not there yet"))
    if "nonempty" in demands:
        yield call("require", _ITEMS, quote("there is an item"))
    if effect != "asks":
        yield f"{_ITEMS}.{effect.removesuffix('s')}({item})"


_NOW = (
    "(at (this|that|the) (moment|time|point) [of [the|this] $queries]|[directly|just] before (this|the|each) $queries"
    "|currently|now|yet|already|when (this|the|such a) [type of] $queries is (given|made|processed))"
)
_ITEM = (
    "(@things|(this|that|the|such [a|an]) (integer|number|element|item|value|string|segment|edge|road|pair)"
    " [@things|between @things])"
)
_PLACE = "[the] (set|multiset|stack|queue|deque|heap|bag|graph|forest|list|collection|box) [@things]|@things"
_IN = f"[present|contained|included] in ({_PLACE})"
_DEMANDS: list[tuple[Demand, str]] = [
    ("present", f"[{_NOW} [,]] [at least one] {_ITEM} (is [currently|already] {_IN}|exists [{_IN}]) [{_NOW}]"),
    ("present", f"({_PLACE}) contains [at least one] {_ITEM} [{_NOW}]"),
    ("present", f"there (is|exists) (such an|an) (edge|road) [between @things] [{_IN}] [{_NOW}]"),
    ("absent", f"[{_NOW} [,]] {_ITEM} (is not [yet|currently] {_IN}|does not exist [{_IN}]) [{_NOW}]"),
    ("absent", f"({_PLACE}) does not [yet] contain {_ITEM} [{_NOW}]"),
    ("absent", f"there (is|was) no [such] (edge|road) [between @things] [{_IN}] [{_NOW}]"),
    ("nonempty", f"[{_NOW} [,]] ({_PLACE}) (is|will be) (not empty|nonempty) [{_NOW}]"),
]
_PHRASES: dict[str, Meaning] = {pattern: partial(_demand, demand) for demand, pattern in _DEMANDS}
KIND = ConditionKind(_PHRASES, rank=5, reads=_member, wraps=_with_store, after_branch=_changes)
