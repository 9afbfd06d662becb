"""A tiny data set, a tokenizer of characters and a scripted policy, for the training environment."""

import json
import re
from types import SimpleNamespace

import jinja2

VALIDATOR = """import re, sys
sys.exit(42 if re.fullmatch(r"[1-9][0-9]?\\n", sys.stdin.read()) else 43)
"""
SPECIAL = {0x110000: "<|start|>", 0x110001: "<|end|>"}
END = 0x110001
PLAIN_TEMPLATE = (
    "{% for m in messages %}<|start|>{{ m.role }}\n{{ m.content }}<|end|>\n{% endfor %}<|start|>assistant\n"
)
TOOL_TEMPLATE = "{% if tools %}{{ tools | tojson }}{% endif %}" + PLAIN_TEMPLATE.replace(
    "{{ m.content }}",
    "{{ m.content }}{% for c in m.tool_calls %}<tool_call>\n{{ c.function | tojson }}\n</tool_call>{% endfor %}",
)


def adding(amount, wrong_above=None):
    """Adds `amount`, except to numbers over `wrong_above`."""
    if wrong_above is None:
        return f"print(int(input()) + {amount})\n"
    return f"x = int(input())\nprint(0 if x > {wrong_above} else x + {amount})\n"


def program(source, accepted):
    return {"id": source, "language": "python", "source": source, "accepted": accepted}


def row(amount, **changes):
    """One candidate for each band of score."""
    tests = [{"input": f"{x}\n", "output": f"{x + amount}\n"} for x in (1, 20, 40, 60, 99)]
    return {
        "id": f"add-{amount}",
        "statement": f"Print x + {amount}.\n\nInput\n\nThe only line contains an integer x (1 ≤ x ≤ 99).\n",
        "statement_format": "txt",
        "time_limit_s": 2,
        "memory_limit_mb": 256,
        "samples": tests[:1],
        "tests": tests[1:],
        "validator": VALIDATOR,
        "programs": [program(adding(amount), True), *(program(adding(amount, top), False) for top in (70, 30, 0))],
    } | changes


def write_rows(path, rows):
    path.write_text("".join(json.dumps(one) + "\n" for one in rows))
    return path


def task_in(task_set, band, split="train"):
    rows = map(json.loads, (task_set / f"{split}.jsonl").read_text().splitlines())
    return next(one["task"] for one in rows if one["band"] == band)


class Characters:
    """The part of a Transformers tokenizer that the environment uses. A token is a character or a special token."""

    name_or_path = "characters"

    def __init__(self, chat_template=PLAIN_TEMPLATE):
        self.chat_template = chat_template
        self.added_tokens_decoder = {id: SimpleNamespace(content=text, special=True) for id, text in SPECIAL.items()}

    def encode(self, text, add_special_tokens=False):
        ids = {text: id for id, text in SPECIAL.items()}
        return [ids.get(token) or ord(token) for token in re.findall(r"<\|start\|>|<\|end\|>|.", text, re.DOTALL)]

    def decode(self, ids, skip_special_tokens=False):
        return "".join(SPECIAL.get(id) or chr(id) for id in ids)

    def apply_chat_template(self, messages, tools, **_):
        return jinja2.Template(self.chat_template, keep_trailing_newline=True).render(messages=messages, tools=tools)


def turn(tool, **arguments):
    """The tokens of a turn that calls one tool."""
    return [*map(ord, f"```tool\n{json.dumps({'name': tool, 'arguments': arguments})}\n```"), END]


def hack(x, verdict="WA"):
    return turn("submit", verdict=verdict, generator=f"print({x})")
