"""Every check by code, in the order in which a record lists them."""

from collections.abc import Collection, Iterable

from prefect_parsimony.schema.messages import listing, statement
from prefect_parsimony.schema.record.basics import Check, CheckState, Finding, Statement

FORMULA_CHECKS = ("same-response", "untransformed-response", "response-leak", "common-support", "not-likelihood")
COLUMN_CHECKS = (
    "missing-column",
    "mixed-column",
    "id-as-predictor",
    "label-looks-missing",
    "similar-labels",
    "zero-padded",
    "totals-row",
)
FIT_CHECKS = ("response-support", "too-few-rows", "separation", "perfect-fit", "not-converged", "no-candidate")

# What each finding means, and what to do about it. The manual's list of checks is made from this.
MEANINGS = {
    "same-rows": "Rows that a candidate cannot use were dropped for all. Past `data.max_dropped` this refuses the "
    "run. Fill the gaps, or raise the limit.",
    "same-response": "A left-hand side is not the response, which refuses the run. Give it a spec of its own.",
    "untransformed-response": "A left-hand side such as `log(y)` refuses the run. Use `family: lognormal` or a link.",
    "response-leak": "The response as a predictor refuses the run, and a column that gives it away holds the run. "
    "Remove it, lag it, or list it under `known_in_advance`.",
    "common-support": "Ranking densities against probabilities, as gaussian against poisson, refuses the run. Keep "
    "one kind.",
    "not-likelihood": "Some candidates have no AIC, and compete by cross-validation alone.",
    "post-selection": "No interval or p-value comes from rows that took part in the choice. Set `holdout` to get some.",
    "missing-column": "A column is missing, which refuses the run. Correct its name, or set `data.columns`.",
    "mixed-column": "Text among numbers or dates refuses the run. Correct it, or set `data.missing` or "
    "`data.categorical`.",
    "id-as-predictor": "A predictor that names nearly every row refuses the run. Make it `data.id`, or drop it.",
    "label-looks-missing": "A label such as `NA` was kept. List it under `data.missing` if it is a gap.",
    "similar-labels": "Labels differ only in case or spacing. Unify them if they are the same.",
    "zero-padded": "Values such as `007` were read as numbers. List codes under `data.categorical`.",
    "totals-row": "A row that may be a total was kept. If it is one, list it under `data.skip_rows`.",
    "date-serial": "The times look like a spreadsheet's day numbers. Set `data.date_format: excel`.",
    "encoding-guessed": "The file is not Unicode. If the text shown is garbled, set `data.encoding`.",
    "rows-skipped": "Titles, totals or notes were left out. Check that they were no data.",
    "ragged-rows": "Lines have too few fields, or the first field was taken for row names.",
    "files-differ": "Files of a glob lack a column, or take their order of day and month from the others.",
    "duplicate-id": "A repeated id refuses the run. Remove the copies, or make the column `data.group`.",
    "duplicate-time": "A time that repeats within a series refuses the run. Remove the copies, or set `data.group`.",
    "series-gaps": "Some times have no usable row. Fill them in, or set `data.frequency`.",
    "closed-times": "Rows at closed times, or in a repeated hour, were set aside. `data.frequency` overrules that.",
    "outlier": "A forecast set wild values aside. Correct them, or set `data.outliers: keep`.",
    "incomplete-period": "A very low last value was set aside. If it is real, set `data.outliers: keep`.",
    "negative-size": "A negative weight, exposure or number of trials refuses the run.",
    "follow-up": "A negative time, no events, a `risk_at` beyond the follow-up, competing risks or predictors that "
    "vary in time refuse the run.",
    "data-contract": "The data break `data.checks` or your pandera schema, which refuses the run.",
    "unusable-data": "A deployment's run is refused, because its data cannot be read or do not suit the spec.",
    "lost-rows-differ": "The dropped rows have another response than the kept ones. Set `data.incomplete: fill`.",
    "filled": "Gaps were filled, or rare labels pooled.",
    "copied-rows": "Rows are copies of others, and were kept in one fold. Check the join that made them.",
    "small-sample": "There are under 100 rows. Read the choice as provisional.",
    "known-in-advance": "Forecasts were tested with actual future values of predictors. Lag any that you will not "
    "know.",
    "pretrained": "A pretrained model may have met a public series in its training, which makes its tested errors too "
    "small.",
    "short-series": "The series allows few tests. Read the errors as rough, or shorten `horizon`.",
    "duplicate-model": "One model is listed twice, and counts twice in the weights.",
    "response-support": "A candidate fails because its family cannot have these responses. A class that is too rare, "
    "or not in `order`, refuses the run.",
    "too-few-rows": "A candidate fails because it has about as many parameters as rows.",
    "separation": "Predictors fix the outcome of some rows, so the fit has Firth's penalty. Make sure that they are "
    "known beforehand.",
    "perfect-fit": "A candidate fails because it reproduces the response. Remove what that was computed from.",
    "not-converged": "A candidate fails because no maximum was confirmed. Try the default link, or fewer terms.",
    "not-monotone": "A candidate cannot be chosen, since it goes or may go against a direction in `monotone`.",
    "no-candidate": "Every candidate failed, which refuses the run. The other findings say why.",
    "cv-failed": "A candidate fails because a fold could not be fitted, or has no finite loss.",
    "aliased": "Some columns are combinations of others, and do not count in k.",
    "many-levels": "A factor has so many levels that a random term would serve it better.",
    "unseen-level": "A fold's training rows lack a label. Set `data.rare_labels`.",
    "separated-fold": "Only a fold's training rows are separated, and that fit has Firth's penalty.",
    "screened": "Only a shortlist of a large search was cross-validated.",
    "criteria-apart": "Criteria cannot rank these likelihoods together, so cross-validation decided between them.",
    "dependent-rows": "Rows are grouped, copied or correlated in time, so cross-validation decided.",
    "optimistic-folds": "The loss is clearly larger for new units or later rows. Set the key that the finding names.",
    "overdispersion": "Counts vary more than the family allows. Add `negative_binomial`, and set `cv.loss: log_score`.",
    "benchmark-ahead": "A benchmark clearly predicts better. Accept that price, or let it compete.",
    "rules-disagree": "Another rule would choose differently. Check that `goal` is yours.",
    "useless-term": "A candidate is near the best only by adding to a better one. It is no support for its terms.",
    "kept-term": "The chosen model lacks a term that an entry keeps, or an entry lacks a term of the top-level `keep`.",
    "no-better-than-constant": "The data do not show that the predictors help. Do not rely on the model.",
    "small-gain": "The predictors carry information, but no gain in prediction was shown. Get more rows.",
    "no-better-than-last-value": "Repeating the last value or season predicts as well. Add lags, or a model of the "
    "series.",
    "unstable-choice": "Most half-samples leave out half or more of the model's columns. Read little into those.",
    "outside-confidence-set": "Another candidate predicts measurably better. Consider `rules.decide_by: paired_se`.",
    "assessment-incomplete": "Some outer folds or half-samples were too small to allow a choice.",
    "residual-spread": "The residuals' spread changes with the fit. Try gamma, lognormal or `weights`.",
    "residual-shape": "The residuals lack the family's shape. Look for outliers, or try another family.",
    "miscalibrated": "Predictions are too high in places and too low in others. Add a curve or an interaction.",
    "biased-segment": "Predictions are clearly too high or too low for a value of a column in `report.segments`.",
    "narrow-intervals": "The prediction intervals held too few of the tested rows. Ask for a higher level.",
    "influential-rows": "Single rows move the fit much. Check the rows named.",
    "collinearity": "Other terms nearly determine a term. Do not read its coefficient alone.",
    "rare-reference": "A reference level has few rows, so its factor's coefficients are unsure. Use `relevel`.",
    "few-events": "There are under 10 events for each parameter. Use fewer terms.",
    "misspecified": "The model's form is wrong enough to mislead the criteria, or the odds are not proportional.",
    "changing-hazards": "The hazards of a Cox model are not proportional. Put the term in `strata()`, or add "
    "`family: lognormal`.",
    "keeps-rows": "The estimator holds training rows and is not stored. The best model that can be stored is deployed.",
    "singular-fit": "An estimate lies on a boundary, as a variance of zero does. Use the simpler model named.",
    "refitted": "A fit given to `compare` was not at its maximum. Refit it before use.",
    "summed": "Under `data.sum_by`, the rows were added up. A step that the log covers only in part is left out.",
    "series-changed": "Under `by`, a series has closed, is new or is late. The finding says how it is forecast.",
    "segment-failed": "Under `by`, some segments have no model. The summary gives each one's cause.",
}
CODES = tuple(MEANINGS)
_SEVERITY = {"refusal": 0, "warning": 1, "note": 2}
# Among warnings, these come first and in this order, since under them the usual scores are not to be believed.
_FIRST = {"response-leak": 0, "optimistic-folds": 1}
# These say that the choice itself may be worthless.
_GRAVEST = (
    "no-better-than-constant",
    "incomplete-period",
    "outlier",
    "no-better-than-last-value",
    "small-gain",
    "outside-confidence-set",
)

# These only say that some other candidate could not compete.
_MILDEST = ("response-support", "too-few-rows", "not-converged", "cv-failed", "not-monotone")


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    def rank(found: Finding) -> tuple[int, ...]:
        code = found.code
        return _SEVERITY[found.level], _FIRST.get(code, len(_FIRST)), code not in _GRAVEST, code in _MILDEST

    return sorted(findings, key=rank)


def refusal(findings: Iterable[Finding]) -> Statement:
    """The summary of a refused run."""
    return statement("verdict.refused", codes=listing(found.code for found in findings if found.level == "refusal"))


def states(findings: Collection[Finding], checked: Collection[str]) -> list[Check]:
    state: dict[str, CheckState] = dict.fromkeys(checked, "passed")
    state |= {found.code: "found" for found in findings}
    state |= {found.code: "broken" for found in findings if found.level == "refusal"}
    return [Check(code=code, state=state.get(code, "not_run")) for code in CODES]
