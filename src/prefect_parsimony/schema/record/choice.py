"""What a record says of the candidates and of the decision among them."""

from typing import Literal

from pydantic import JsonValue

from prefect_parsimony.schema.record.basics import Part, Score, Statement
from prefect_parsimony.schema.record.data import FoldLayout

Rule = Literal["both_bands", "delta", "one_se", "paired_se", "bic"]
Because = Literal["goal", "decide_by", "bands_apart", "clearly_behind", "criteria_do_not_bind", "no_criteria", "no_cv"]
Verdict = Literal[
    "clear_lead", "not_separable", "only_candidate", "no_better_than_constant", "too_good", "refused", "by_segment"
]
Scheme = Literal["kfold", "stratified", "group", "time", "loo", "column"]


class Candidate(Part):
    name: str
    status: Literal["ranked", "cv_only", "failed"]
    identity: str
    """Equal across runs for the same terms, family, link and parameters."""
    formula: str
    family: str | None = None
    link: str | None = None
    estimator: str | None = None
    params: dict[str, JsonValue] = {}
    role: Literal["benchmark"] | None = None
    parts: list[str] = []
    """The candidates that it averages."""
    shares: list[float] = []
    """Of each of those, if they were learned by stacking. Otherwise they count equally."""
    k: int | float | None = None
    """Degrees of freedom, which are fractional for a penalised or smoothed fit."""
    loglik: float | None = None
    aic: float | None = None
    aicc: float | None = None
    bic: float | None = None
    delta: float | None = None
    band: Literal["not_separable", "weaker", "clearly_worse", "ruled_out"] | None = None
    weight: float | None = None
    bic_weight: float | None = None
    separated: bool = False
    """Its likelihood has no maximum. It was fitted with Firth's penalty, and has no criteria."""
    apart: bool = False
    """Its likelihood has another basis than the deciding one, so its delta and weights hold only within its own."""
    cv: Score | None = None
    gap: Score | None = None
    """CV loss minus the leader's, paired fold by fold, and with the optimism of both added."""
    optimism: float | None = None
    """What its CV loss is flattered by, because a search or a grid found it on the same rows."""
    in_delta_band: bool = False
    in_one_se_band: bool = False
    padding_of: str | None = None
    """A better candidate to which this one only adds useless terms."""
    refitted: bool = False
    """statsmodels reproduced the likelihood."""
    failure: str | None = None
    """The code of the check that it failed."""
    reason: Statement | None = None
    """Why it lost or failed; absent for the chosen one."""

    @property
    def compared(self) -> Score | None:
        """The loss that the rules compared: `cv` with any optimism added."""
        return self.cv and Score(mean=self.cv.mean + (self.optimism or 0), se=self.cv.se)


class Picks(Part):
    delta: str | None = None
    one_se: str | None = None
    paired_se: str | None = None
    bic: str | None = None


class CrossValidation(Part):
    scheme: Scheme
    folds: int
    repeats: int
    seed: int
    loss: str
    constant: Score | None = None
    """The loss of a constant prediction on the same folds."""
    steps_ahead: int | None = None
    """For a chosen model with lags, its shortest lag: the losses are for predicting that far ahead."""
    groups: Literal["new", "known"] | None = None
    """For a chosen model with random terms, the groups whose error the folds estimate."""
    layout: list[FoldLayout] = []
    """At most 50 folds of the first repeat; none for leave-one-out."""


class SwitchStep(Part):
    n: int
    largest_k: int | float
    ratio: float
    threshold: float
    dispersion: float | None = None
    """For QAIC and QAICc, the Pearson dispersion of the largest candidate."""
    fixed: bool = False
    """`rules.criterion` set the criterion, so the ratio played no part."""


class DeltaStep(Part):
    best: str
    best_value: float
    cutoff: float
    inside: int


class OneSeStep(Part):
    leader: str
    loss: float
    se: float
    limit: float
    inside: int


class PairedStep(Part):
    gap: Score
    """Of the paired pick."""
    inside: int


class BicStep(Part):
    weight: float | None
    """Of the BIC pick. Like every weight, it is absent where a stepwise search gave some of the candidates."""
    equal_priors: bool


class ChoiceStep(Part):
    goal: Literal["predict", "explain"]
    rule: Rule
    because: Because
    criteria_bind: bool
    inside_both: int
    rivals: int
    """Other candidates that the evidence does not clearly put behind the chosen one."""
    rival_names: list[str] = []
    """Of the first few that the record lists, the simplest first."""
    dissent: dict[str, str] = {}
    """The picks of the rules that would choose differently."""


class Steps(Part):
    """A step is absent where it had nothing to work on."""

    switch: SwitchStep | None = None
    delta: DeltaStep | None = None
    one_se: OneSeStep | None = None
    paired_se: PairedStep | None = None
    bic: BicStep | None = None
    choice: ChoiceStep


class Search(Part):
    """Counts over all candidates, of which a large search lists only the leading ones."""

    evaluated: int
    """Models whose likelihood was computed, those that a stepwise search passed over included."""
    candidates: int
    failed: int
    cross_validated: int
    screened: bool
    kinds: list[str] = []
    """The searches that the spec asked for."""
    notes: list[Statement] = []
    """What each search proved, and what it only searched."""
