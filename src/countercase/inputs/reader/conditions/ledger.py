"""The ledger of sentences: each that bears on the input ends as format, enforced, harmless or open."""

from enum import Enum, auto
from typing import NamedTuple

from countercase.inputs.reader.conditions.accounting import read_passages
from countercase.inputs.reader.conditions.facts import Assertion
from countercase.inputs.reader.conditions.passage import Passage
from countercase.inputs.reader.conditions.story import hints_from, states_something
from countercase.inputs.reader.conditions.vocabulary import FILLERS
from countercase.inputs.reader.conditions.wording import FORMAT_WORDS, PROPERTIES, unaccounted
from countercase.inputs.reader.format.stage import InputFormat
from countercase.inputs.reader.sentences.tokens import word_set

_LEADS_IN = word_set("guaranteed guarantee assured ensured promised may safely assume additional otherwise")
_OPENERS = word_set(", also again similarly moreover additionally")
_SAYS_KIND = word_set("integer integers string strings real zeros zeroes")


class Standing(Enum):
    FORMAT = auto()
    ENFORCED = auto()
    HARMLESS = auto()
    OPEN = auto()


class LedgerEntry(NamedTuple):
    sentence: str
    standing: Standing
    assertions: list[Assertion]


def read_ledger(form: InputFormat) -> list[LedgerEntry]:
    """An entry for each passage. A sentence has several if it has a semicolon or says something twice."""
    passages = read_passages(form)
    binding = [passage for passage in passages if passage.is_binding]
    enforced = {word for passage in binding for word in passage.telling} & PROPERTIES
    for fact in [fact for passage in binding for fact in passage.conclusions + passage.certain]:
        enforced.update(getattr(fact, "synonyms", ()))
    entries: list[LedgerEntry] = []
    for before, passage in zip([None, *passages], passages, strict=False):
        entry = _entry(passage, enforced) if passage.is_binding else _story_entry(passage, enforced)
        if passage.restates and before and passage.is_binding:
            entry = _restated(entry, entries, before)
        entries.append(entry)
    if form.document.is_cut:
        entries.append(LedgerEntry("The statement is too long to be read whole.", Standing.OPEN, []))
    return entries


def _entry(passage: Passage, enforced: set[str]) -> LedgerEntry:
    text, standing = passage.clause.sentence.text, _standing(passage, enforced)
    assertions = [Assertion(fact, text) for fact in passage.certain]
    assertions += [Assertion(fact, text, hint=standing is Standing.OPEN) for fact in passage.conclusions]
    return LedgerEntry(text, standing, assertions + [Assertion(fact, text, hint=True) for fact in passage.hints])


def _standing(passage: Passage, enforced: set[str]) -> Standing:
    clause, words = passage.clause, set(passage.words)
    if passage.failed or unaccounted(passage, enforced) or "\ufffd" in clause.sentence.text:
        return Standing.OPEN
    if passage.conclusions or passage.certain or passage.telling:
        return Standing.ENFORCED
    says_kind = words & _SAYS_KIND and words & {"is", "are", "be", "consists", "contains", "contain", "have"}
    if says_kind or (not passage.strict and (clause.is_declaring or words & FORMAT_WORDS)):
        return Standing.FORMAT
    explains = passage.is_legend or any(explained is not None for _, explained in passage.leftovers)
    # Small words alone can still promise something: "it is guaranteed that there is such a sequence".
    is_short = len(words - _LEADS_IN - _OPENERS) < 4
    is_lead_in = words <= FILLERS | _LEADS_IN and (is_short or passage.words[-1] == ":")
    return Standing.HARMLESS if passage.is_harmless or explains or is_lead_in else Standing.OPEN


def _restated(entry: LedgerEntry, entries: list[LedgerEntry], before: Passage) -> LedgerEntry:
    """What is said twice has to be understood once."""
    if entries[-1].standing is Standing.OPEN and entry.standing is Standing.ENFORCED:
        entries[-1] = entries[-1]._replace(standing=Standing.HARMLESS)
    elif entry.standing is Standing.OPEN and (
        before.conclusions or before.is_harmless or entries[-1].standing is Standing.OPEN
    ):
        return entry._replace(standing=Standing.HARMLESS)
    return entry


def _story_entry(passage: Passage, enforced: set[str]) -> LedgerEntry:
    text, hints = passage.clause.sentence.text, hints_from(passage)
    is_open = not hints and states_something(passage, enforced)
    assertions = [Assertion(fact, text, hint=True) for fact in hints]
    return LedgerEntry(text, Standing.OPEN if is_open else Standing.HARMLESS, assertions)
