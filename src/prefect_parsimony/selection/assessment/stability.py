"""How often half-samples repeat the choice."""

from collections import Counter
from collections.abc import Mapping, Sequence

from prefect_parsimony.engines.model import Model
from prefect_parsimony.engines.protocols import likeness
from prefect_parsimony.evaluation.resampling.splitting import unit_of
from prefect_parsimony.schema.record.trust import Stability
from prefect_parsimony.selection.decision.choice import Decision
from prefect_parsimony.selection.replays import Replayed
from prefect_parsimony.selection.study import Study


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
    )


def _is_same_choice(one: Model, other: Model) -> bool:
    return one.entry == other.entry if one.parts else likeness(one) == likeness(other)
