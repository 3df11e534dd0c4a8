"""`parsimony init` in this process, on a table in the working directory."""

import argparse

import pandas as pd

from prefect_parsimony import Spec
from prefect_parsimony.cli import init


def run_init(*words):
    parser = argparse.ArgumentParser()
    init.add_parser(parser.add_subparsers())
    arguments = parser.parse_args(["init", *words])
    assert arguments.handler(arguments) == 0
    return Spec.load(arguments.out)


def start(columns, *words, response="y"):
    pd.DataFrame(columns).to_csv("data.csv", index=False)
    return run_init("data.csv", "--response", response, *words)
