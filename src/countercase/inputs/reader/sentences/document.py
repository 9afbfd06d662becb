"""A statement, cut into the drawn blocks and the sentences that the reader works on."""

import re
from copy import replace

from countercase.inputs.reader.sentences.drawn import Line, drawn_line
from countercase.inputs.reader.sentences.sentence import Sentence, numbered, parse, split
from countercase.inputs.reader.sentences.tokens import variables_in
from countercase.inputs.reader.text.markup import VARIABLE
from countercase.inputs.reader.text.sections import PlainText

LONGEST_SENTENCE = 1_200
LONGEST_DRAWN_LINE = 400
_STORY_CUES = re.compile(
    r"guarant|assume|given|distinct|different|permutation|consist|[≤<]|letters|even|odd|prime|divisible|tree|graph"
    r"|connected|loops|exactly|at most|at least|reach|no (two|three)|nobody|more than one|selves|self|unique|once|twice"
    r"|from (any|every|each)|sorted|convex|creasing|scending|est to|known|form|times|^The (given )?\w+ (\S+ )?is \w+\.",
    re.IGNORECASE,
)
"""Without one of these, a sentence of the story gives neither a hint nor an open entry, and need not be parsed."""
_SUBTASK = re.compile(r"(scoring|worth) (?!100)\d+ points|\d+ ?% of (the )?(tests|points)")
_INTRODUCTION = re.compile(
    r"standard input|following (\w+ )?form|(format|form|follows|following|below)\W*$", re.IGNORECASE
)


class Document:
    def __init__(self, text: PlainText) -> None:
        self.texts, self.parameters, self.is_cut = text
        stated = self.texts["input"] + "\n" + self.texts["constraints"]
        self._variables = variables_in(stated) | {parameter.rstrip("0123456789") for parameter in self.parameters}
        self._flattened = "^" not in stated or bool(re.search(r"\b[a-z]{1,2}[ij] ≤", stated))
        self.blocks: list[list[Line]] = []
        self.input = [] if self.parameters else self._input_sentences()
        self.constraints = self._sentences("constraints", self.texts["constraints"])
        self.story = self._sentences("story", self.texts["story"], _STORY_CUES)
        afterwards = self.texts["output"] + "\n" + self.texts["notes"]
        self.output = self._sentences("output", afterwards, re.compile("guarant|(may|can) (safely )?assume"))
        self.listed_in_story = self._listed_in_story()

    def with_input(self, text: str) -> Document:
        """A document of nothing but this input section, in which the same words are variables."""
        document = Document(PlainText(dict.fromkeys(self.texts, ""), (), False))
        document.texts = {**document.texts, "input": text}
        document._variables, document._flattened = self._variables | variables_in(text), self._flattened
        document.input = document._input_sentences()
        return document

    @property
    def is_directed(self) -> bool:
        words = self.texts["story"] + self.texts["input"] + self.texts["constraints"]
        undirected = re.search(
            r"undirected|bi-?directional|two-way|non-?directed|both directions", words, re.IGNORECASE
        )
        return not undirected and bool(re.search(r"\b(directed|one-way|unidirectional|oriented|DAG)\b", words))

    @property
    def mentions_cases(self) -> bool:
        return bool(
            re.search(r"test ?cases?|\b(tests|cases|data ?sets)\b", self.texts["input"] + self.texts["story"][-300:])
        )

    @property
    def mentions_empty_lines(self) -> bool:
        return bool(re.search(r"\b(empty|blank) line", self.texts["input"]))

    @property
    def constrained(self) -> set[str]:
        """The letters that the relations use."""
        pieces = [piece for sentence in self.input + self.constraints for piece in sentence.pieces]
        relations = [piece.formula for piece in pieces if piece.formula and piece.word == "<relations>"]
        return {found.text for relation in relations for found in relation.names()}

    @property
    def mentions_spaces(self) -> bool:
        """Whether a string of the input might have spaces in it."""
        return bool(
            re.search(r"(?<!by )(?<!single )\b(spaces|sentence|words|phrase|text)\b(?!-| sep)", self.texts["input"])
        )

    def _listed_in_story(self) -> list[Sentence]:
        """The lines of the story that start as the form of a query would."""
        lines = [
            line
            for line in self.texts["story"].split("\n")
            if re.search(r"^(- )?(Type \d\W+)?(“|\d \w|[-+?] \w)|“\S+ [a-z]\W", line)
        ]
        return self._sentences("story", "\n".join(lines))

    def _input_sentences(self) -> list[Sentence]:
        prose: list[str] = []
        in_block = False
        for line in filter(str.strip, self.texts["input"].split("\n")):
            may_be_drawn = len(line) < LONGEST_DRAWN_LINE and (bool(self.blocks) or _introduces_block(prose))
            drawn = (
                drawn_line(line.replace(VARIABLE, "").removeprefix("- " if self.blocks else ""))
                if may_be_drawn
                else None
            )
            if drawn:
                self.blocks += [] if in_block else [[]]
                self.blocks[-1].append(drawn)
            else:
                prose.append(line)
            in_block = bool(drawn)
        return numbered(self._sentences("input", "\n".join(prose)))

    def _sentences(self, section: str, text: str, cue: re.Pattern[str] | None = None) -> list[Sentence]:
        found = []
        for paragraph in text.split("\n"):
            for written in split(paragraph):
                if (not cue or cue.search(written)) and not _SUBTASK.search(written):
                    self.is_cut |= len(written) > LONGEST_SENTENCE
                    sentence = parse(written[:LONGEST_SENTENCE], section, self._variables, self._flattened)
                    found.append(replace(sentence, is_item=paragraph.startswith("- ")))
        return [sentence for sentence in found if sentence.pieces]


def _introduces_block(prose: list[str]) -> bool:
    """Once prose has spoken of lines, a row of letters is the form of a query, not the format of the input."""
    return not prose or (
        len(prose) < 4
        and bool(_INTRODUCTION.search(prose[-1]))
        and not re.search(r"\blines?\b(?! is as)", " ".join(prose))
    )
