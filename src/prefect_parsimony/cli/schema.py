"""`parsimony schema`: the spec's JSON Schema, for editors."""

import argparse
import json
from typing import Any

from prefect_parsimony.cli.options import Commands, add_command
from prefect_parsimony.cli.status import Status


def add_parser(commands: Commands) -> None:
    add_command(commands, "schema", handle, "print the spec's JSON Schema, for editors")


def handle(arguments: argparse.Namespace) -> int:
    from pydantic.json_schema import GenerateJsonSchema

    from prefect_parsimony.schema.spec import Spec

    class AsWritten(GenerateJsonSchema):
        """A spec may give a label without quotes, as in `event: 1`, and one name in place of a list."""

        def str_schema(self, schema: Any) -> dict[str, Any]:
            return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}

        def function_before_schema(self, schema: Any) -> dict[str, Any]:
            inner = super().function_before_schema(schema)
            return {"anyOf": [inner, inner["items"]]} if inner.get("type") == "array" else inner

    schema = Spec.model_json_schema(schema_generator=AsWritten)
    print(json.dumps({"$schema": AsWritten.schema_dialect} | schema, indent=2))
    return Status.DONE
