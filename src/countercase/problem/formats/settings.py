"""Packages' settings files, checked against a schema."""

from itertools import chain
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from countercase.errors import UserError
from countercase.problem.files import read_text

_MOST_YAML_VALUES = 100_000

Amount = Annotated[float, Field(ge=0, le=1e15)]
"""A limit, a score or a tolerance."""


class SettingsFile(BaseModel):
    model_config = ConfigDict(defer_build=True, coerce_numbers_to_str=True)


def checked[Schema: BaseModel](schema: type[Schema], data: object, source: Path | str) -> Schema:
    """`data` is parsed already, or is the bytes of JSON."""
    try:
        return schema.model_validate_json(data) if isinstance(data, bytes) else schema.model_validate(data)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise UserError(
            ": ".join(filter(None, [str(source), ".".join(map(str, first["loc"])), first["msg"]]))
        ) from error


def read_json[Schema: BaseModel](schema: type[Schema], path: Path) -> Schema:
    return checked(schema, read_text(path, "settings file").encode(), path)


def read_yaml(path: Path) -> dict[str, object]:
    """Without the keys that have no value. A file that is not there has no keys."""
    import yaml

    try:
        text = read_text(path, "source file") if path.exists() else ""
        # Aliases of aliases make a few lines stand for billions of values.
        pending = [yaml.compose(text, yaml.SafeLoader)]
        for node in pending:
            if isinstance(node, yaml.CollectionNode):
                pending += node.value if isinstance(node, yaml.SequenceNode) else chain(*node.value)
            if len(pending) > _MOST_YAML_VALUES:
                raise UserError(f"{path} holds more than {_MOST_YAML_VALUES:,} values")
        data = yaml.safe_load(text)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        line = (
            f", line {error.problem_mark.line + 1}"
            if isinstance(error, yaml.MarkedYAMLError) and error.problem_mark
            else ""
        )
        raise UserError(f"{path}{line}: this is not valid YAML") from error
    if not isinstance(data, dict | None):
        raise UserError(f"{path} should hold keys with values")
    return {str(key): value for key, value in (data or {}).items() if value is not None}


def unsupported(folder: Path, feature: str) -> UserError:
    return UserError(f"{folder.resolve().name} uses {feature}, which countercase does not support")
