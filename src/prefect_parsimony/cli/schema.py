"""`parsimony schema`: the spec's JSON Schema, for editors."""

import argparse
import json

from prefect_parsimony.cli.options import Commands, add_command
from prefect_parsimony.cli.status import Status


def add_parser(commands: Commands) -> None:
    add_command(commands, "schema", handle, "print the spec's JSON Schema, for editors")


def handle(arguments: argparse.Namespace) -> int:
    from prefect_parsimony.spec import Spec

    print(json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema"} | Spec.model_json_schema(), indent=2))
    return Status.DONE
