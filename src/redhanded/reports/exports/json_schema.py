"""The JSON Schema of summary.json."""

from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from redhanded.analysis.results import FORMAT, Summary


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def schema() -> dict[str, Any]:
    """The schema. A field with a default is optional, since earlier releases did not write it."""
    made = TypeAdapter(Summary).json_schema(schema_generator=_Untitled)
    return {
        "$schema": _Untitled.schema_dialect,
        "title": "redhanded summary",
        "description": "A run's summary.json. Later releases may add fields.",
        "type": "object",
        "required": ["format", *made["required"]],
        "properties": made["properties"] | {"format": {"const": FORMAT}},
        "$defs": made["$defs"],
    }
