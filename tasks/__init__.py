"""Thin Prefect tasks, one stage each. `select_model` is made of them, and any other flow can use them singly."""

from prefect_parsimony.tasks.modelling import (
    assess,
    build_record,
    compare,
    confirm,
    criteria,
    cross_validate,
    decide,
    line_up,
    read,
    repeat_search,
    replay,
    select,
    select_segments,
    split,
    stack,
    validate,
)
from prefect_parsimony.tasks.publishing import publish
from prefect_parsimony.tasks.storing import render, review, store

__all__ = [
    "assess",
    "build_record",
    "compare",
    "confirm",
    "criteria",
    "cross_validate",
    "decide",
    "line_up",
    "publish",
    "read",
    "render",
    "repeat_search",
    "replay",
    "review",
    "select",
    "select_segments",
    "split",
    "stack",
    "store",
    "validate",
]
