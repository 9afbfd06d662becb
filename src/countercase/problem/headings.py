"""What a heading announces, whatever its case and decoration."""

import re
import unicodedata

_LONGEST_HEADING = 80
_SAMPLE = r"(?:samples?|examples?|サンプル)"
_FORMAT = r"(?: (?:format|specifications?|description|data|file|section))?"
_ROLES = {
    "sample input": rf"{_SAMPLE} ?(?:inputs?|入力)|input (?:for )?(?:the )?{_SAMPLE}|入力例|输入样例|样例输入",
    "sample output": (
        rf"{_SAMPLE} ?(?:outputs?|出力)|(?:sample )?outputs? (?:for |of )?(?:the )?(?:{_SAMPLE}(?: input)?|input)"
        "|expected output|出力例|输出样例|样例输出"
    ),
    "examples": rf"{_SAMPLE}(?: tests?| test cases?| cases?| input(?: and |/)output)?|入出力の?例|例|примеры?",
    "input": rf"(?:the )?inputs?{_FORMAT}|input (?:and|/) output|入力(?:形式)?|输入格式|входные данные",
    "output": rf"(?:the )?out?puts?{_FORMAT}|出力(?:形式)?|输出格式|выходные данные",
    "constraints": r"(?:input )?(?:constraints?|limits|limitations|restrictions|bounds)|(?:入力の)?制約|制限|数据范围",
    "interaction": r"interaction(?: protocol| format)?|interactivity|протокол взаимодействия",
    "scoring": r"scoring|grading|subtasks?|subscores?|partial (?:scores?|points)|部分点|小課題|採点基準",
    "notes": rf"notes?|notice|hints?|(?:{_SAMPLE} )?explanations?(?: (?:of|for) (?:the )?{_SAMPLE})?|примечание",
    "story": r"(?:problem|task)(?: statement| description)?|statement|description|story|background|問題文?",
}
_HEADING = re.compile("|".join(f"({pattern})" for pattern in _ROLES.values()))
_DECORATION = re.compile(r"copy\W*$|\([^()]*(?:stdin|stdout|file)[^()]*\)|[\d#*_=:.<>()\[\]【】-]")


def role_of(text: str) -> str | None:
    """A section's name, `examples`, `sample input` or `sample output`; None for any other text."""
    if len(text) > _LONGEST_HEADING:
        return None
    words = _DECORATION.sub(" ", unicodedata.normalize("NFKC", text).lower()).split()
    found = _HEADING.fullmatch(" ".join(words))
    return list(_ROLES)[found.lastindex - 1] if found and found.lastindex else None
