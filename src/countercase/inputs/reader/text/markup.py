"""Brings LaTeX, Markdown and typeset mathematics to one plain notation.

Afterwards operators are single signs (`≤`, `×`, `…`), numbers have no digit separators, and text that the statement
quotes is between curly double quotes.
"""

import re
from difflib import get_close_matches

VARIABLE = "\u2060"
"""Follows a word that was set as mathematics, so that the variable `a` is not taken for the article."""

_COMMAND_SIGNS = {
    "≤": "le leq leqq leqslant",
    "≥": "ge geq geqq geqslant",
    "<": "lt textless",
    ">": "gt textgreater",
    "≠": "ne neq",
    "×": "times cdot ast",
    "…": "ldots cdots dots dotsc dotsb dotsm hdots ddots",
    "⋮": "vdots",
    "∈": "in",
    "∉": "notin",
    "⇒": "implies Rightarrow Longrightarrow",
    "{": "lbrace",
    "}": "rbrace",
    "[": "lbrack",
    "]": "rbrack",
    "|": "lvert rvert vert mid",
    "⌊": "lfloor",
    "⌋": "rfloor",
    "⌈": "lceil",
    "⌉": "rceil",
    "∑": "sum Sigma",
    "√": "sqrt",
    "⁄": "frac dfrac tfrac cfrac",
    "±": "pm",
    "l": "ell",
    " mod ": "bmod mod",
    " and ": "land wedge",
    " or ": "lor vee",
    " for all ": "forall",
    "\n- ": "item",
    " ": "quad qquad space enspace thinspace par noindent",
    "": "left right big Big bigl bigr Bigl Bigr displaystyle textstyle limits nolimits rm it bf tt mathit mathrm text",
}
_COMMANDS = {command: sign for sign, commands in _COMMAND_SIGNS.items() for command in commands.split()}
_SPELLINGS = {
    **dict.fromkeys(("<=", "≦", "⩽"), "≤"),
    **dict.fromkeys((">=", "≧", "⩾"), "≥"),
    **dict.fromkeys(("\\not=", "\\not =", "!="), "≠"),
    **dict.fromkeys(("\\not\\in", "\\not \\in"), "∉"),
    **dict.fromkeys(("·", "⋅", "∙", "∗"), "×"),
    **dict.fromkeys(("・・・", "⋯", "‥", ". . ."), "…"),
    **dict.fromkeys(("---", " -- ", "―", " – "), " — "),
    **dict.fromkeys(("−", "–", "‑", "－"), "-"),
    **dict.fromkeys(("\\,", "\\;", "\\:", "\\ ", "\\\\", "\u00a0", "\u2009", "\u202f", "\u3000", "\t"), " "),
    **dict.fromkeys(("\\!", "\u200b", "\r", VARIABLE), ""),
    **{"\\" + sign: sign for sign in "{}#%&_*|"},
    "and/or": "or",
    "co-prime": "coprime",
    "'ll ": " will ",
    "'re ": " are ",
    "i. e.": "i.e.",
    "．": ".",
    "&lt;": "<",
    "&gt;": ">",
    "&amp;": "&",
    "{,}": ",",
    "＜": "<",
    "，": ",",
    "（": "(",
    "）": ")",
    "Σ": "∑",
    "``": "“",
    "''": "”",
    "«": "“",
    "»": "”",
    "’": "'",
    "‘": "'",
    "︙": "⋮",
    "ℓ": "l",
}
_OFTEN_MISSPELLED = ("guaranteed", "contains", "describing", "separated", "following", "respectively")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_LOWERED = str.maketrans("₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₘₙ", "0123456789ijkmn")


def normalise(text: str) -> str:
    text = re.sub(r"\\verb(\S)(.{1,40}?)\1", r"“\2”", text)
    text = re.sub(r"(?<!`)`((?:(?!' )[^`\n]){1,60})`(?!`)", r"“\1”", text)
    for spelling, plain in _SPELLINGS.items():
        text = text.replace(spelling, plain)
    text = re.sub(r"(?<=[\w)}]) ?[•‧・✕⨯] ?(?=[\d(])", "×", text)
    text = re.sub(r"(?<=\d) ?\*\* ?(?=\d)", "^", _without_commands(text))
    text = re.sub(r"(\$+)([^$\n]*)\$+|\\\((.{1,400}?)\\\)", _mathematics, text)
    text = re.sub("[⁰¹²³⁴⁵⁶⁷⁸⁹⁻]+", lambda found: "^{" + found[0].translate(_RAISED) + "}", text)
    text = re.sub("[₀-₉ᵢⱼₖₘₙ]+", lambda found: "_{" + found[0].translate(_LOWERED) + "}", text)
    text = re.sub(r"(?<=[\w\u2060}]) *~ *(?=[\w(])| +", " ", text).replace("{}", "")
    text = re.sub(r"\.{3,}|(?<!or )(?<!and )(?<!is )(?<!“)\.\.(?= ?[,<≤+]| ?\w[_})])", "…", text)
    text = re.sub(r"(?<![\w.^{_])\d{1,3}(?:(?:, ?(?=000)|[ ,])\d{3})+(?!\d)", _grouped_digits, text)
    text = re.sub(r"(?<=\d) ?\(=[^()]*\)|(?<=”)'?s\b|(?<=tive) \( ?[<>≥] ?0\)", "", text)
    text = re.sub(r"_\{\(([^(){}]*)\)\}", r"_{\1}", text)
    text = re.sub(r"\b([Ii]t)'s\b", r"\1 is", re.sub(r"([<≤])( ?\w+_\{?\w+\}?) ?…(?= ?[<≤])", r"\1\2 \1 …", text))
    text = re.sub(r"\bis ≤ ?", "is at most ", text)
    text = re.sub(r"\b[a-z]{6,12}\b", _respelled, text)
    text = re.sub(r"\b([Tt]ype)-(?=\d)", r"\1 ", text)
    text = re.sub(r"(?<=\S) ?([_^]) (?=[\w{])", r"\1", text)
    text = re.sub(r"\b(\w+(?:\[\w\])*)\.length\b", lambda found: f"|{found[1].replace('[0]', '[i]')}|", text)
    text = re.sub(r"(?<=\d); ?(?=[-\w^{}]+\])", ", ", text.replace(" == ", " = "))
    return _unquoted_names(_quote(_restore_subscripts(text)))


def _without_commands(text: str) -> str:
    text = re.sub(r"\\(?:begin|end|[hv]space\*?|color|textcolor|label|phantom) ?\{[^{}]*\}", "", text)
    text = re.sub(r"\\(?:texttt|mathtt|t) ?\{([^{}]*)\}", r"“\1”", text)
    text = re.sub(r"\\(?:text[a-z]*|math[a-z]+|emph|operatorname|mbox|bm|underline) ?\{([^{}]*)\}", r"\1", text)
    return re.sub(r"\\([A-Za-z]+)(_?)", _command, text)


def _command(found: re.Match[str]) -> str:
    """Text taken from a page may have lost the space after a command, as in `\\ldotsA_N`."""
    word, underscore = found[1], found[2]
    if underscore and word[:-1].endswith("dots"):
        return "…" + word[-1] + underscore
    if word in _COMMANDS:
        return _COMMANDS[word] + underscore
    stem = re.match(r"[a-z]+(?=[A-Z])", word)
    if stem and stem[0] in _COMMANDS:
        return _COMMANDS[stem[0]] + word[stem.end() :] + underscore
    return word + underscore


def _mathematics(found: re.Match[str]) -> str:
    formula = found[2] if found[1] else found[3]
    return re.sub(r"(?<![\w“])(?!(?:and|or|for|all|if|th|mod)\b)[A-Za-z]+(?![\w”])", rf"\g<0>{VARIABLE}", formula)


def _grouped_digits(found: re.Match[str]) -> str:
    """`100 000` is one number, but `[1,100]` holds two."""
    before = found.string[max(0, found.start() - 2) : found.start()]
    if "000" in found[0] or len(found[0]) > 7 or set(before) & set("≤<="):
        return re.sub("[ ,]", "", found[0])
    return found[0]


def _restore_subscripts(text: str) -> str:
    """`a1, a2, …, an` has lost its subscripts, and `1 ≤ f(i) ≤ n` has one in brackets."""
    for function in set(re.findall(r"≤ ?([a-z])\u2060?\(i\u2060?\) ?≤", text)):
        text = re.sub(rf"\b{function}\u2060?\((\w)\u2060?\)", rf"{function}_{{\1}}", text)

    def restore(found: re.Match[str]) -> str:
        return re.sub(rf"\b{found[1]}(?=\w)", found[1] + "_", found[0])

    return re.sub(r"\b([A-Za-z]{1,3})[012](?: ?[,<≤+] ?\1\d){0,3} ?[,<≤+]? ?… ?[,<≤+]? ?\1\w+", restore, text)


def _quote(text: str) -> str:
    text = re.sub(r"“([^“”\n]* [≤≥<>=≠] [^“”\n]*)”", r"\1", text)
    text = re.sub(r"[`'\"“]{1,2}(“[^“”\n]*”)['\"”]{1,2}", r"\1", text)
    text = re.sub(r"“['\"]([^“”\n]+)['\"]”", r"“\1”", text)
    text = re.sub(r'"([^"“\n]{1,60})"|(?<![\w)}\u2060])[`\']([^`\'“\n]{1,30})[`\'](?![A-Za-z]{2})', r"“\1\2”", text)
    # A full stop that stands alone is the character, not the end of a sentence.
    alone = r"(?<=[ (])\.(?=[,.)]| [a-z(])|(?:(?<=\bor )|(?<=\band )|(?<=\bis )|(?<== ))\.$"
    return re.sub(alone, "“.”", text, flags=re.MULTILINE)


def _unquoted_names(text: str) -> str:
    """The quotation marks in `integers “x_i y_i”` only set off names."""
    name = r"[A-Za-z]\u2060?(?:_\{?\w\u2060?\}?)?"
    row = rf"“({name}(?: {name})*)”"
    text = re.sub(rf"\b(integers|numbers) {row}(?:( and ){row})?", r"\1 \2\3\4", text)
    return re.sub(r"\b(?:as|in (?:the )?(?:following )?form(?:at)?:?) “((?:[a-z]_\{?i\}? ?){2,})”", r"\1", text)


def _respelled(found: re.Match[str]) -> str:
    """Statements often misspell the long words that the format hangs on."""
    alike = [word for word in _OFTEN_MISSPELLED if word[:2] == found[0][:2] and not word.startswith(found[0][:-1])]
    return next(iter(get_close_matches(found[0], alike, 1, 0.85)), found[0])
