"""Java ties a file's name, and the command that runs it, to the classes in it."""

import re

_COMMENT_OR_LITERAL = re.compile(r'//[^\n]*|/\*.*?\*/|""".*?"""|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])*\'', re.DOTALL)
_LANDMARK = re.compile(
    r"(?P<brace>[{}])|(?P<public>\bpublic\s+(?:(?:final|abstract|strictfp|sealed)\s+)*)?"
    r"(?<![\w.$])(?:class|enum|interface|record)\s+(?P<name>[\w$]+)|\bvoid\s+main\s*\(\s*(?:final\s+)?(?P<main>String)"
)


def class_names(source: str) -> tuple[str, str]:
    """The name that the file must have, and the full name of the class with `main`."""
    code = _COMMENT_OR_LITERAL.sub(" ", source)
    public, declared = None, None
    enclosing: list[str | None] = []
    entries: list[str] = []
    for found in _LANDMARK.finditer(code):
        if found["name"]:
            declared = found["name"]
            public = declared if found["public"] and not enclosing else public
        elif found["brace"] == "{":
            enclosing.append(declared)
            declared = None
        elif found["brace"]:
            del enclosing[-1:]
        elif enclosing:
            entries.append("$".join(filter(None, enclosing)))
    entry = next((name for name in (public, "Main") if name in entries), entries[0] if entries else public or "Main")
    package = re.search(r"^\s*package\s+([\w.]+)\s*;", code, re.MULTILINE)
    return public or entry.partition("$")[0] or "Main", f"{package[1]}.{entry}" if package else entry
