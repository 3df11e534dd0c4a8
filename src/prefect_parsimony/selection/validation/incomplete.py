"""Findings about incomplete rows: whether those that were dropped differ from the rest, and what was filled."""

from collections.abc import Iterator

import numpy as np

from prefect_parsimony.data.formulas import gaps, levels
from prefect_parsimony.data.formulas.design import label_factors, users_of
from prefect_parsimony.data.formulas.tallies import tally
from prefect_parsimony.data.formulas.terms import Block
from prefect_parsimony.data.sample import Sample
from prefect_parsimony.schema.formula.expressions import unguarded_columns
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.spec import Spec
from prefect_parsimony.selection.validation.rows import AllRows

_LEVEL = 0.01


def compare_lost_rows(spec: Spec, everything: AllRows, kept: Sample) -> Iterator[Finding]:
    lost, causes = everything.lost_with_a_response(spec)
    if not len(lost) or not len(kept):
        return
    name, (their_mean, our_mean), p_value = kept.target.difference(lost, kept)
    if p_value < _LEVEL:
        roles = set(spec.roles.values()) - {spec.response}  # the response is among the causes only for a lag of it
        fillable = any(cause != "not_finite" and column not in roles for column, cause, _ in causes)
        yield finding(
            "warning" if len(lost) > 0.01 * len(everything.sample) else "note",
            "lost-rows-differ" if fillable else "lost-rows-differ.unfillable",
            count=len(lost),
            response=f"{name} / {per}" if (per := spec.trials or spec.exposure) else name,
            lost=their_mean,
            kept=our_mean,
            columns=listing(column for column, _, _ in causes),
        )


def what_is_filled(blocks: tuple[Block, ...], sample: Sample) -> Iterator[Finding]:
    """On all usable rows. A fold's training rows may have fewer gaps, and more rare labels."""
    labels = label_factors(blocks, sample.columns)
    names = {factor.expression: factor.label for block in blocks for factor in block.term.factors}
    separable, outcomes = (
        users_of(tuple(block for block in blocks if block.can_separate)),
        sample.target.outcomes(sample),
    )
    filled, pooled, separated = dict[str, int](), dict[str, int](), list[str]()
    for expression, block in (users_of(blocks) | separable).items():
        if (own := labels.get(expression)) is not None:
            name, fewest, rows = names[expression], levels.fewest_rows(block, expression), np.bincount(own.codes + 1)
            filled[name], pooled[name] = int(rows[0]), int(((rows[1:] > 0) & (rows[1:] < fewest)).sum())
            settling = gaps.outcomes_for(block, expression, own, outcomes)
            if levels.learn(own, fewest, settling)[0] != levels.learn(own, fewest, None)[0]:
                separated.append(name)
        elif block.fills:
            for column in unguarded_columns(expression):
                counts = tally(gaps.gap_cells(block, column, sample.columns[column], outcomes), 2)
                filled[gaps.spell(column)] = int(counts[1].sum())
                if counts.any(axis=1).all() and not gaps.has_flag(counts):
                    separated.append(gaps.spell(column))
    if any(filled.values()):
        yield finding("note", "filled", columns=_counted(filled))
    if any(pooled.values()):
        yield finding("note", "filled.pooled", fewest=blocks[0].rare_labels, columns=_counted(pooled))
    if separated:
        yield finding("note", "filled.separated", columns=listing(separated, 12))


def _counted(counts: dict[str, int]) -> str:
    return listing(
        (f"{name} {count:,}" for name, count in sorted(counts.items(), key=lambda each: -each[1]) if count), 12
    )
