"""How often half-samples repeat the choice."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import likeness
from prefect_parsimony.evaluation.resampling.splitting import unit_of
from prefect_parsimony.schema.messages import finding, listing
from prefect_parsimony.schema.record.basics import Finding
from prefect_parsimony.schema.record.trust import Stability
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.replays import Replayed
from prefect_parsimony.selection.study import Study

_FEWEST_HALVES = 20
"""With fewer, a column's share has a standard error of over 0.11."""


def stability(study: Study, decision: Decision, halves: Sequence[Replayed], names: Mapping[str, str]) -> Stability:
    """`names` gives the record's name for a model's likeness."""
    chosen = [each.chosen for each in halves if each.chosen]
    # An average is the same choice whatever its entries picked in that half.
    models = Counter(model.name if model.parts else names.get(likeness(model), model.name) for model in chosen)
    terms = Counter(dict.fromkeys((term for pool in decision.board.lineup.pools for term in pool.whole.terms), 0))
    terms.update(term for model in chosen for term in model.terms)
    return Stability(
        samples=len(halves),
        unit=unit_of(study.folds, study.sample),
        chosen_share=sum(_is_same_choice(model, decision.model) for model in chosen) / len(halves),
        models={name: count / len(halves) for name, count in models.most_common()},
        terms={term: count / len(halves) for term, count in terms.most_common()},
        columns=_column_shares(decision.model, chosen),
    )


def unsteady(shares: Stability | None, model: Model) -> Iterator[Finding]:
    """Half of the rows support fewer columns than all do, so a few weak columns among strong ones are no worry."""
    if not (shares and shares.columns):
        return
    own, limit = _columns(model), 0.5 - 0.5 / math.sqrt(shares.samples)  # a standard error under a half
    weak = [name for name in own if shares.columns[name] < limit]
    if weak and 2 * len(weak) >= len(own):
        yield finding(
            "warning", "unstable-choice.columns", columns=listing(weak), total=len(own), samples=shares.samples
        )


def _column_shares(model: Model, chosen: Sequence[Model]) -> dict[str, float]:
    if len(chosen) < _FEWEST_HALVES:
        return {}
    counts = Counter(dict.fromkeys(_columns(model), 0))
    counts.update(name for each in chosen for name in _columns(each))
    return {name: count / len(chosen) for name, count in counts.most_common()}


def _columns(model: Model) -> list[str]:
    """Those that it uses in any form. A penalised model has blocks for the terms that it dropped, too."""
    if model.parts:
        return list(dict.fromkeys(name for part in model.parts for name in _columns(part)))
    blocks = [*(block for block in model.blocks if block.term.label in model.terms), *model.other_blocks]
    return list(dict.fromkeys(column.name for block in blocks for column in block.term.columns))


def _is_same_choice(one: Model, other: Model) -> bool:
    return one.entry == other.entry if one.parts else likeness(one) == likeness(other)
