"""LaTeX, as problem packages and olymp.sty use it. Text macros are resolved and formulas stay as written."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from countercase.errors import UserError
from countercase.problem.files import read_text, within
from countercase.problem.markup.blocks import Block, tidy

_TOKEN = re.compile(
    r"""\\begin\{(?P<environment>verbatim|lstlisting|alltt)\}(?P<code>.*?)(?:\\end\{(?P=environment)\}|\Z)
    | \\verb\*?(?P<bar>[^\w\s]).{0,200}?(?P=bar)
    | %[^\n]*(?:\n(?![ \t]*\n))?
    | \\[A-Za-z]+\*? | \\. | \$\$? | \#\d | ``|''|<<|>>|-{2,3} | \n\s*\n | [A-Za-z0-9]+ | .""",
    re.VERBOSE | re.DOTALL,
)
_BACKTICK = r"\textasciigrave"
_MAX_EXPANDED_TOKENS = 1_000_000
_MAX_INCLUDED_FILES = 100
_FORMULA_ENDS = {"$": "$", "$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_FORMULA_ENVIRONMENTS = {"equation", "align", "eqnarray", "gather", "displaymath", "math"}
_DEFINITIONS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\def"}
_TITLES = {r"\problemname", r"\section", r"\subsection", r"\subsubsection", r"\paragraph", r"\title"}
_FIXED_TITLES = {
    r"\InputFile": "Input",
    r"\OutputFile": "Output",
    **{f"\\{title}": title for title in ("Example", "Examples", "Note", "Notes", "Interaction", "Scoring")},
    **{f"\\{title}": title for title in ("Constraints", "Explanation", "Explanations")},
}
_TITLED_ENVIRONMENTS = {"Input", "Output", "Interaction"}
_UNSEEN_ENVIRONMENTS = {"figure", "wrapfigure", "tikzpicture", "comment"}
_UNSEEN_ARGUMENTS = {
    **dict.fromkeys((r"\includegraphics", r"\label", r"\ref", r"\href", r"\vspace", r"\hspace", r"\caption"), 1),
    **dict.fromkeys((r"\documentclass", r"\usepackage", r"\color", r"\textcolor", r"\displaysample"), 1),
    **dict.fromkeys((r"\setlength", r"\epigraph", r"\exmpfile", r"\multicolumn"), 2),
    r"\illustration": 3,
}
_TEXT = {
    **{f"\\{sign}": sign for sign in "%&#_{}$ "},
    **dict.fromkeys(("``", "''", "<<", ">>"), '"'),
    **dict.fromkeys(("~", "&", r"\,", r"\;", "\\\n", r"\quad", r"\qquad", r"\enspace"), " "),
    **dict.fromkeys((r"\dots", r"\ldots"), "..."),
    **dict.fromkeys(("{", "}"), ""),
    _BACKTICK: "`",
    "`": "'",
    "--": "–",
    "---": "—",
    r"\textbackslash": "\\",
    r"\textasciitilde": "~",
    r"\textunderscore": "_",
    # Authors often leave these outside a formula.
    **{name: name for name in (r"\le", r"\leq", r"\ge", r"\geq", r"\ne", r"\neq", r"\times", r"\cdot")},
}


class _Macro(NamedTuple):
    arguments: int
    body: list[str]


def latex_blocks(source: str, folder: Path | None) -> list[Block]:
    """`folder` holds the files that the source includes."""
    return _LatexReader(source, folder).read()


def _tokens_of(source: str) -> list[str]:
    return [token[0] for token in _TOKEN.finditer(source) if not token[0].startswith("%")]


class _LatexReader:
    def __init__(self, source: str, folder: Path | None) -> None:
        self.ahead = _tokens_of(source)[::-1]
        self.folder = folder
        self.included = 0
        self.macros: dict[str, _Macro] = {}
        self.expanded = 0
        self.blocks: list[Block] = []
        self.pieces: list[str] = []

    def read(self) -> list[Block]:
        for token in self.tokens():
            self.take(token)
        self.end_paragraph()
        return self.blocks

    def tokens(self) -> Iterator[str]:
        """What is ahead, with the author's own macros expanded."""
        while self.ahead:
            token = self.ahead.pop()
            if macro := self.macros.get(token):
                given = {f"#{number}": self.argument() for number in range(1, macro.arguments + 1)}
                for part in reversed(macro.body):
                    self.push(given.get(part, [part]))
            elif token in (r"\input", r"\include") and (name := "".join(self.argument()).strip()):
                self.include(name)
            else:
                yield token

    def include(self, name: str) -> None:
        """The file may hold constraints, so a statement is not read without it."""
        self.included += 1
        if self.included > _MAX_INCLUDED_FILES:
            raise UserError(f"the statement includes more than {_MAX_INCLUDED_FILES} files, or includes itself")
        paths = [within(self.folder, self.folder / file) for file in (f"{name}.tex", name)] if self.folder else []
        if not (path := next(filter(Path.is_file, paths), None)):
            raise UserError(
                f"the statement includes {name}, which is not beside it: add the file, or paste its text in"
            )
        self.push(_tokens_of(read_text(path, "statement")))

    def push(self, tokens: list[str]) -> None:
        self.expanded += len(tokens) + 1
        if self.expanded > _MAX_EXPANDED_TOKENS:
            raise UserError("the statement's LaTeX macros expand without end")
        self.ahead.extend(reversed(tokens))

    def take(self, token: str) -> None:
        command = token.rstrip("*")
        if token in _FORMULA_ENDS:
            self.formula(_FORMULA_ENDS[token])
        elif command in _DEFINITIONS:
            self.define()
        elif command in _TITLES:
            self.add(Block("heading", tidy("".join(map(_as_text, self.argument())))))
        elif command in _FIXED_TITLES:
            self.add(Block("heading", _FIXED_TITLES[command]))
        elif command in _UNSEEN_ARGUMENTS:
            self.argument("[]")
            for _ in range(_UNSEEN_ARGUMENTS[command]):
                self.argument()
        elif command == r"\begin":
            self.begin("".join(self.argument()).rstrip("*"))
        elif command in (r"\texttt", r"\t"):
            self.push([_BACKTICK, *self.argument(), _BACKTICK])
        elif command == r"\exmp":
            for title in ("Sample Input", "Sample Output"):
                self.add(Block("heading", title), Block("code", "".join(self.argument()).lstrip("\n")))
        elif token.startswith(r"\begin{"):
            code = _TOKEN.match(token)
            self.add(Block("code", code["code"].removeprefix("\n") if code else ""))
        elif command in (r"\end", r"\par", r"\item", r"\newline", "\\\\") or token.count("\n") > 1:
            self.line_break(command)
        else:
            self.pieces.append(_as_text(token))

    def line_break(self, command: str) -> None:
        self.end_paragraph()
        if command == r"\end":
            self.argument()
        elif command == r"\item":
            self.pieces.append("- ")
            self.push(self.argument("[]"))

    def formula(self, end: str) -> None:
        parts = []
        for token in self.tokens():
            if token == end or token.count("\n") > 1:
                break
            if end == "$" and token == "$$":  # One formula ends and the next begins.
                self.push(["$"])
                break
            parts.append(token)
        self.pieces.append(f"${''.join(parts).strip()}$")

    def begin(self, environment: str) -> None:
        if environment in _FORMULA_ENVIRONMENTS:
            self.push(["$", *self.body(environment), " ", "$"])
            return
        self.end_paragraph()
        if environment in _UNSEEN_ENVIRONMENTS:
            self.body(environment)
        elif environment in _TITLED_ENVIRONMENTS:
            self.add(Block("heading", environment))
        elif environment == "problem":
            title, _, _, time, memory = ("".join(map(_as_text, self.argument())) for _ in range(5))
            self.add(Block("heading", title), Block("paragraph", f"Time limit: {time}. Memory limit: {memory}."))
        else:
            self.argument("[]")
            if environment in ("tabular", "minipage"):
                self.argument()

    def body(self, environment: str) -> list[str]:
        tokens = []
        while self.ahead:
            tokens.append(self.ahead.pop())
            if tokens[-1] == r"\end":
                name = self.argument()
                if "".join(name).rstrip("*") == environment:
                    return tokens[:-1]
                tokens += ["{", *name, "}"]
        return tokens

    def define(self) -> None:
        name = "".join(self.argument() or (self.ahead and [self.ahead.pop()]))
        count = "".join(self.argument("[]"))
        while self.ahead and self.ahead[-1].startswith("#"):
            count = self.ahead.pop()[1:]
        self.argument("[]")
        body = self.argument()
        if name.startswith("\\") and name not in _FIXED_TITLES:
            self.macros[name] = _Macro(int(count) if count in list("123456789") else 0, body)

    def argument(self, brackets: str = "{}") -> list[str]:
        """The group that comes next, or nothing if none does."""
        opening, closing = brackets[0], brackets[1]
        if self.ahead[-2:] in ([opening, " "], [opening, "\n"]):
            self.ahead.pop()
        if self.ahead[-1:] != [opening]:
            return []
        tokens, depth = [], 0
        while self.ahead:
            tokens.append(self.ahead.pop())
            depth += (tokens[-1] == opening) - (tokens[-1] == closing)
            if not depth:
                break
        return tokens[1:-1]

    def add(self, *blocks: Block) -> None:
        self.end_paragraph()
        self.blocks += blocks

    def end_paragraph(self) -> None:
        if text := tidy("".join(self.pieces)):
            self.blocks.append(Block("paragraph", text))
        self.pieces.clear()


def _as_text(token: str) -> str:
    if token in _TEXT:
        return _TEXT[token]
    if verbatim := re.fullmatch(r"\\verb\*?(\W)(.*)\1", token):
        return f"`{verbatim[2]}`"
    return "" if token.startswith("\\") else token
