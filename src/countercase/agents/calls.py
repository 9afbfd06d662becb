"""The tools that a verifier may call, and how its calls are read."""

import re
from collections.abc import Collection
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from countercase.llm.extract import fenced_blocks, json_objects
from countercase.llm.model import ToolCall
from countercase.llm.replies import read_arguments
from countercase.problem.model import Verdict

ToolSet = Literal["published", "engine", "none"]

_TAGGED = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)

# JSON can carry half of a surrogate pair, which no file can hold.
Text = Annotated[
    str, BeforeValidator(lambda value: value.encode(errors="replace") if isinstance(value, str) else value)
]


class Python(BaseModel):
    """Run Python 3 code in your folder and see what it prints."""

    code: Text


class Bash(BaseModel):
    """Run a Bash command in your folder and see what it prints."""

    command: Text


class Check(BaseModel):
    """See whether one input is legal, and what the candidate does on it."""

    input: Text | None = None
    generator: Text | None = Field(None, description="In place of input: a Python 3 program that prints it.")


class Stress(BaseModel):
    """Run the candidate against your brute force on thousands of inputs, and shrink the first that it fails."""

    brute_force: Text = Field(description="A plain, surely correct Python 3 solution. It may be slow.")
    spec: Text | None = Field(None, description="An input spec, in place of the one read from the statement.")
    generator: Text | None = Field(None, description="A Python 3 program that prints a random input for seed argv[1].")


class Submit(BaseModel):
    """End with your verdict."""

    verdict: Annotated[Verdict, BeforeValidator(lambda value: str(value).strip().upper())]
    diagnosis: Text = ""
    generator: Text | None = Field(None, description="A deterministic Python 3 program that prints one failing input.")


TOOL_SETS: dict[ToolSet, dict[str, type[BaseModel]]] = {
    "none": {"submit": Submit},
    "published": {"python": Python, "bash": Bash, "submit": Submit},
    "engine": {"python": Python, "bash": Bash, "check": Check, "stress": Stress, "submit": Submit},
}


def describe_tool(name: str, tool: type[BaseModel]) -> dict[str, Any]:
    """Its schema in the flat form that every server takes: several refuse `anyOf` and `$ref`."""
    properties = {
        argument: {"type": "string"}
        | ({"description": field.description} if field.description else {})
        | ({"enum": [verdict.value for verdict in Verdict]} if field.annotation is Verdict else {})
        for argument, field in tool.model_fields.items()
    }
    required = [argument for argument, field in tool.model_fields.items() if field.is_required()]
    parameters = {"type": "object", "properties": properties, "required": required}
    return {"name": name, "description": tool.__doc__, "parameters": parameters}


def written_calls(text: str, tools: Collection[str]) -> list[ToolCall]:
    """The calls in a reply from a server without tool calling.

    JSON counts only in a block or a tag of its own, so that quoting the candidate's comments submits nothing.
    """
    blocks = fenced_blocks(text)
    places = _TAGGED.findall(text) + [code for label, code in blocks if label in ("tool", "json", "")]
    if not places and text.lstrip().startswith("{"):
        places = [text]
    calls = [call for place in places for found in json_objects(place) if (call := _as_call(found))]
    if calls or any(label == "tool" for label, _ in blocks):
        return calls
    scripts = [
        ToolCall(label, {"code" if label == "python" else "command": code})
        for label, code in blocks
        if label in ("python", "bash") and label in tools
    ]
    return scripts[-1:]


def _as_call(found: dict[str, Any]) -> ToolCall | None:
    if isinstance(found.get("name"), str):
        return ToolCall(found["name"], read_arguments(found.get("arguments", found.get("parameters"))))
    return ToolCall("submit", found) if "verdict" in found else None
