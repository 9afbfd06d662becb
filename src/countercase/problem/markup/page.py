"""HTML, from a fragment to a whole page as a browser saves it."""

import re

from lxml import etree

from countercase.errors import UserError
from countercase.problem.limits import limit_phrases
from countercase.problem.markup.blocks import Block, tidy

Element = etree._Element

_HEADINGS = {"h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = {"p", "div", "section", "article", "center", "blockquote", "br", "hr", "ul", "ol", "dl", "dt", "dd", "tr"}
_HIDDEN_TAGS = {"head", "style", "nav", "footer", "button", "select", "textarea", "noscript", "svg", "template", "rt"}
# MathJax and KaTeX keep a formula's TeX beside one or two drawings of it.
_DRAWN_FORMULA = re.compile(r"MathJax(?!_ignore|-ignore)\w*|MJX_Assistive_MathML|katex-html")
_COPY_BUTTONS = {"btn-copy", "div-btn-copy", "input-output-copier"}
_STATEMENT_MARKS = ("lang-en", "problem-statement", "task-statement", "problembody", "problem-body")
_MATHML_FORMS = {
    "msub": "{}_{{{}}}",
    "msup": "{}^{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mfrac": "\\frac{{{}}}{{{}}}",
}


def page_blocks(markup: str) -> list[Block]:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    page = etree.fromstring(markup.encode(errors="replace"), parser)
    # The parser drops the rest of such a page, and the rest may hold constraints.
    if "Excessive depth" in str(parser.error_log):
        raise UserError("the page nests its tags more than 255 deep: paste its text into statement.txt")
    if page is None:
        return []
    statement = _statement_in(page)
    blocks = _blocks(statement)
    if statement is page or limit_phrases(_joined(blocks)):
        return blocks
    # Some sites show the limits beside the statement, among the chrome.
    return [Block("paragraph", phrase) for phrase in limit_phrases(_joined(_blocks(page)))] + blocks


def _joined(blocks: list[Block]) -> str:
    return "\n".join(block.text for block in blocks)


def _statement_in(page: Element) -> Element:
    marked: dict[str, Element] = {}
    for element in page.iter("div", "span", "section", "article", "main"):
        for mark in (*_classes(element), element.get("id", ""), f"<{element.tag}>"):
            marked.setdefault(mark, element)
    found = (marked[mark] for mark in (*_STATEMENT_MARKS, "<main>") if mark in marked)
    return next((element for element in found if _all_text(element).strip()), page)


def _classes(element: Element) -> list[str]:
    return element.get("class", "").split()


def _all_text(element: Element) -> str:
    return etree.tostring(element, method="text", encoding="unicode", with_tail=False)


def _blocks(root: Element) -> list[Block]:
    writer = _BlockWriter()
    writer.write(root)
    writer.end_paragraph()
    return writer.blocks


class _BlockWriter:
    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self.pieces: list[str] = []
        self.bullet = ""

    def write(self, element: Element) -> None:
        if (whole := _as_a_whole(element)) is not None:
            self.pieces.append(whole)
        elif element.tag == "pre":
            self.end_paragraph()
            self.blocks.append(Block("code", _inner_text(element).removeprefix("\n").replace("\xa0", " ")))
        elif element.tag in _HEADINGS and element.find(".//p") is None and element.find(".//pre") is None:
            self.end_paragraph()
            self.blocks.append(Block("heading", tidy(_inner_text(element))))
        elif element.tag in _BLOCKS or element.tag in _HEADINGS or element.tag in ("li", "th"):
            self.end_paragraph()
            self.bullet = "- " if element.tag == "li" else self.bullet
            self.write_children(element)
            self.end_paragraph()
        elif element.tag in ("code", "tt", "samp", "kbd") or "tex-font-style-tt" in _classes(element):
            self.pieces.append(f"`{_inner_text(element)}`")
        else:
            self.write_children(element)
            self.pieces.append(" " if element.tag == "td" else "")

    def write_children(self, element: Element) -> None:
        self.pieces.append(element.text or "")
        for child in element:
            self.write(child)
            self.pieces.append(child.tail or "")

    def end_paragraph(self) -> None:
        if text := tidy("".join(self.pieces)):
            self.blocks.append(Block("paragraph", self.bullet + text.replace("$$$", "$")))
            self.bullet = ""
        self.pieces.clear()


def _as_a_whole(element: Element) -> str | None:
    """The text of an element that is not read child by child: an index, a formula or something unseen."""
    tag, classes = element.tag, _classes(element)
    if tag == "script":
        return f"${element.text or ''}$" if element.get("type", "").startswith("math/tex") else ""
    if tag in _HIDDEN_TAGS or _COPY_BUTTONS.intersection(classes):
        return ""
    if any(map(_DRAWN_FORMULA.fullmatch, classes)):
        # MathJax 2 keeps the TeX in a script after the drawing. Without that, its MathML is the next best.
        mathml, following = element.find(".//math"), element.getnext()
        return "" if mathml is None or (following is not None and following.tag == "script") else _as_a_whole(mathml)
    if tag == "math":
        source = element.find(".//annotation[@encoding='application/x-tex']")
        return f"${_mathml(element) if source is None else _all_text(source)}$"
    if tag in ("sub", "sup"):
        index = tidy(_inner_text(element))
        return index and f"{'_' if tag == 'sub' else '^'}{{{index}}}"
    if tag == "img":
        # A formula that is only a picture still restricts the input, so readers must see that something is there.
        return (element.get("alt") or "[formula]") if "tex-formula" in classes else ""
    return None


def _inner_text(element: Element) -> str:
    """With its line breaks."""
    text = element.text or ""
    for child in element:
        whole = _as_a_whole(child)
        text += _inner_text(child) if whole is None else whole
        tail = child.tail or ""
        if child.tag == "br" or (child.tag in (*_BLOCKS, "li") and not text.endswith("\n")):
            text += "\n"
            tail = tail.removeprefix("\n")
        text += tail
    return text


def _mathml(element: Element) -> str:
    parts = [_mathml(child) for child in element]
    if not parts:
        return tidy(element.text or "")
    form = _MATHML_FORMS.get(element.tag)
    if form and form.count("{}") == len(parts):
        return form.format(*parts)
    return f"\\sqrt{{{' '.join(parts)}}}" if element.tag == "msqrt" else " ".join(parts)
