"""The whole spec, and its sections on cross-validation, rules, the incumbent and the report."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PrivateAttr, ValidationError, field_validator, model_validator

from prefect_parsimony.schema import limits, plugins
from prefect_parsimony.schema.errors import SpecError, suggestion
from prefect_parsimony.schema.formula.survival import VARYING_IN_TIME
from prefect_parsimony.schema.formula.syntax import scan
from prefect_parsimony.schema.spec.candidates import CandidateSpec
from prefect_parsimony.schema.spec.checks import Spellings
from prefect_parsimony.schema.spec.costs import CostsSpec
from prefect_parsimony.schema.spec.data import DataSpec
from prefect_parsimony.schema.spec.document import read_document
from prefect_parsimony.schema.spec.fingerprint import without_later_defaults
from prefect_parsimony.schema.spec.production import MonitoringSpec, ScoringSpec
from prefect_parsimony.schema.spec.section import Names, Section, explain, one_of

RuleName = Literal["delta", "one_se", "paired_se", "bic"]


def _with_losses(schema: dict[str, Any]) -> None:
    schema["anyOf"][0] = {"enum": list(plugins.registered("losses")), "type": "string"}


class CvSpec(Section):
    scheme: Literal["auto", "kfold", "stratified", "group", "time", "loo"] = "auto"
    """How rows are split. `auto` follows `data.time`, `data.group`, the number of rows and the response."""
    folds: int | None = Field(None, ge=2, le=limits.FOLDS)
    """By default 10, or the number of groups, times or minority-class rows if that is smaller."""
    repeats: int = Field(5, ge=1, le=limits.REPEATS)
    """Reshuffles of the folds. Schemes with nothing to shuffle run once."""
    seed: int = Field(0, ge=0, lt=2**31)
    """Seeds the folds, the holdout, grid samples and estimators."""
    column: str | None = None
    """A column of ready-made folds."""
    together: Names = ()
    """Columns that tell a unit apart where no key names it. Rows that agree in all of them stay in one fold."""
    test_size: int | None = Field(None, ge=1)
    """Distinct times per test block. By default the blocks cover the later half."""
    gap: int = Field(0, ge=0)
    """Distinct times left out before each test block, and before the holdout."""
    most_rows: int | None = Field(None, ge=1_000)
    """About how many random rows make the choice, or more if an outcome is rare. The model is then fitted on all."""
    loss: str | None = Field(None, json_schema_extra=_with_losses)
    """By default log loss for events and classes, Poisson deviance for counts, Brier for times, else squared error."""

    @field_validator("loss")
    @classmethod
    def _is_registered(cls, name: str | None) -> str | None:
        return one_of(name, list(plugins.registered("losses")))


class RulesSpec(Section):
    delta: float = Field(2.0, gt=0)
    """The width of the delta band, above the lowest AIC or AICc."""
    small_sample_ratio: float = Field(40.0, ge=0)
    """AICc replaces AIC below this many rows for each parameter."""
    criterion: Literal["aic", "aicc"] | None = None
    """The criterion of the delta rule and the weights, in place of that switch. For BIC, set `decide_by`."""
    decide_by: RuleName | None = None
    """Let one rule decide alone."""

    def takes_aic(self, rows_per_parameter: float) -> bool:
        """In place of AICc."""
        return self.criterion == "aic" if self.criterion else rows_per_parameter >= self.small_sample_ratio


class IncumbentSpec(Section):
    criterion_margin: float = Field(4.0, ge=0)
    """The chosen model must beat the model in force by more than this on the deciding criterion."""
    se_margin: float = Field(1.0, ge=0)
    """It must also win by more than this many paired standard errors in cross-validation."""


class HoldSpec(Section):
    rows: float = Field(0.5, ge=0, le=1)
    """Hold a run with under this share of the rows that the model in force was fitted on. 0 never holds."""
    loss: float = Field(2.0, ge=0)
    """Hold when the model in force has over this many times its expected loss, beyond chance. 0 never holds."""
    levels: float = Field(0.02, ge=0, le=1)
    """Hold when levels with this share of the training rows are gone, or a predictor's gaps jump. 0 never holds."""
    scale: float = Field(4.0, ge=0)
    """Hold when a predictor's spread has grown or shrunk by more than this factor. 0 never holds."""

    @field_validator("loss", "scale")
    @classmethod
    def _a_factor(cls, factor: float) -> float:
        if 0 < factor < 1:
            raise ValueError("expected a factor of 1 or more, or 0 to switch the test off.")
        return factor


class ReportSpec(Section):
    title: str | None = None
    """The report's title; the spec's name by default."""
    owner: str | None = None
    """Who answers for the model."""
    purpose: str | None = None
    """What the model is for."""
    logo: str | None = None
    """An image file, relative to the spec."""
    template: str | None = None
    """A Jinja file, relative to the spec, that overrides blocks of the report."""
    language: Literal["en", "zh"] = "en"
    """The report's language."""
    include: tuple[Literal["signoff", "review", "glossary"], ...] = ()
    """Further parts: a sign-off block, an appendix for a model-risk review, and a glossary."""
    segments: Names = Field((), max_length=10)
    """Columns within whose values the report gives the error and the calibration."""
    base_url: str | None = None
    """The web address under which the folder of runs is published. Notifications and artifacts link to it."""

    @field_validator("base_url")
    @classmethod
    def _a_plain_address(cls, url: str | None) -> str | None:
        if url is not None and not re.fullmatch(r"""(?i)https?://[^/\s@?#<>"][^\s@?#<>"]*""", url):
            raise ValueError("expected an address such as https://reports.example/runs, with no password or query.")
        return url and url.rstrip("/")


class Spec(Section):
    """A model-selection job."""

    name: str = Field("selection", min_length=1, max_length=100)
    """Names the folder of runs. By default the spec file's stem."""
    data: DataSpec = DataSpec()
    """Where the table is, how to read it, and what its columns are for."""
    response: str
    """The column to model."""
    event: str | None = None
    """Which label of a two-valued response, or of `status`, is the event. By default 1, true or yes."""
    status: str | None = None
    """With this column the response is a time, which is censored where the column is not the event."""
    risk_at: tuple[Annotated[float, Field(gt=0, allow_inf_nan=False)], ...] = Field((), max_length=20)
    """The times by which the risk of the event is predicted and scored. By default up to three among the events."""
    order: Spellings = ()
    """The response's classes, from the lowest to the highest."""
    exposure: str | None = None
    """A column that multiplies the mean, such as years insured. It needs a log or cloglog link, or `lognormal`."""
    trials: str | None = None
    """A column with the number of trials, when the response counts successes."""
    weights: str | None = None
    """A column of prior weights. A row whose weight, exposure or number of trials is zero is left out."""
    horizon: int | None = Field(None, ge=1, le=limits.HORIZON)
    """Forecast this many steps of `data.time` at once, with no response from among them."""
    by: str | None = None
    """A column for each of whose values a selection of its own is made."""
    hierarchy: Names = Field((), max_length=5)
    """Columns that group the series of `by`, such as a region. Forecasts then come with totals that add up."""
    known_in_advance: Names = ()
    """Predictors that are known before the response is, however much they seem to give it away."""
    goal: Literal["predict", "explain"] = "predict"
    """`predict` chooses inside the delta and one-SE bands, `explain` by BIC."""
    candidates: tuple[CandidateSpec, ...] = Field(min_length=1)
    """The models to choose among. An entry gives one candidate or, with a grid or a search, many."""
    keep: Names = ()
    """Terms that every candidate must have to be chosen. No search drops them, and no penalty shrinks them."""
    monotone: dict[str, Literal["increasing", "decreasing"]] = {}
    """Columns of numbers with which the prediction may only rise, or only fall, whatever the other columns are."""
    cv: CvSpec = CvSpec()
    """The folds and the loss of cross-validation."""
    rules: RulesSpec = RulesSpec()
    """The decision's cut-offs."""
    assess: bool = True
    """Compute the nested estimate, the stability and the confidence set."""
    holdout: float | None = Field(None, gt=0, lt=1)
    """The share of rows to set aside before anything is learned."""
    costs: CostsSpec | None = None
    """For an event, what each kind of mistake costs. They set the cut-off, and predictions gain a `decision`."""
    cap_predictions: bool = False
    """Keep predictions near the range of the training responses."""
    incumbent: IncumbentSpec = IncumbentSpec()
    """What it takes to replace the model in force."""
    hold: HoldSpec = HoldSpec()
    """When a run's data are too suspect to change the model in force without approval."""
    approval: Literal["automatic", "required"] = "automatic"
    """With `required`, a replacement waits for `parsimony approve`."""
    report: ReportSpec = ReportSpec()
    """The report's look and language."""
    scoring: ScoringSpec | None = None
    """The rows that `parsimony score` predicts for, and where it writes them."""
    monitoring: MonitoringSpec | None = None
    """The outcomes that `parsimony monitor` joins to the scores: a table with `data.id` and the response."""

    _folder: Path | None = PrivateAttr(None)

    def __init__(self, /, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            raise SpecError(f"The spec cannot be used:\n{explain(error)}") from None

    @classmethod
    def load(cls, source: "Spec | Mapping[str, Any] | str | PathLike[str]", folder: Path | None = None) -> "Spec":
        """A spec from a YAML file or from plain values, whose relative paths then start at `folder`."""
        if isinstance(source, Spec):
            return source
        if isinstance(source, Mapping):
            values = source
        elif not isinstance(source, str | PathLike):
            raise SpecError(f"A spec is a path, a dict or a Spec, not {type(source).__name__}.")
        else:
            path = Path(source).expanduser()
            document = read_document(path)
            if not isinstance(document, dict):
                raise SpecError(f"{path} is not a spec: it needs at least the keys `response` and `candidates`.")
            values, folder = {"name": path.stem} | document, folder or path.absolute().parent
        spec = cls(**{str(key): value for key, value in values.items()})
        spec._folder = folder
        return spec

    @property
    def folder(self) -> Path:
        """Where the spec's relative paths start."""
        return self._folder or Path.cwd()

    @property
    def roles(self) -> dict[str, str]:
        """The columns that have a job other than predicting, by the key that names them."""
        named = {
            "response": self.response,
            "status": self.status,
            "exposure": self.exposure,
            "trials": self.trials,
            "weights": self.weights,
            "data.id": self.data.id,
            "data.group": self.data.group,
            "data.time": self.data.time,
            "cv.column": self.cv.column,
            "by": self.by,
            **{f"hierarchy[{position}]": column for position, column in enumerate(self.hierarchy)},
        }
        return {key: column for key, column in named.items() if column is not None}

    def require_scoring(self) -> ScoringSpec:
        if self.scoring is None:
            raise SpecError(
                "The spec has no `scoring`. Add it, as in `scoring: {source: new.csv, destination: out.csv}`."
            )
        return self.scoring

    def entries(self) -> Iterator[tuple[int, CandidateSpec]]:
        """Every entry with its grid written out, beside its position in `candidates`."""
        for position, candidate in enumerate(self.candidates):
            for entry in candidate.expand(self.cv.seed):
                yield position, entry

    def formulas(self) -> Iterator[str]:
        return (formula for _, entry in self.entries() for formula in entry.formulas)

    def for_record(self) -> dict[str, Any]:
        """What bears on a selection, as plain values free of credentials. `Spec.load` takes them back."""
        plain = self.model_copy(update={"data": self.data.without_credentials()})
        return plain.model_dump(mode="json", exclude={"scoring", "monitoring"})

    def fingerprint(self) -> str:
        """Changes with anything in the spec but the data's address, the report's look, scoring and monitoring."""
        values = without_later_defaults(self, self.for_record())
        del values["data"]["source"], values["report"]
        return hashlib.sha256(json.dumps(values).encode()).hexdigest()

    @field_validator("name")
    @classmethod
    def _names_a_folder(cls, name: str) -> str:
        if re.search(r"[/\\\x00-\x1f]|::", name) or not name.strip(". ") or len(name.encode()) > 200:
            raise ValueError("it names a folder, so it must be short, without slashes, and more than dots.")
        return name

    @field_validator("holdout", mode="before")
    @classmethod
    def _zero_is_none(cls, holdout: Any) -> Any:
        return None if holdout == 0 else holdout

    @field_validator("event", mode="before")
    @classmethod
    def _event_as_text(cls, event: Any) -> Any:
        return str(event).lower() if isinstance(event, bool) else event

    @field_validator("risk_at", mode="before")
    @classmethod
    def _one_time_or_several(cls, times: Any) -> Any:
        return [times] if isinstance(times, int | float) else times

    @model_validator(mode="after")
    def _status_censors_a_time(self) -> Self:
        if self.risk_at and not self.status:
            raise ValueError("`risk_at` needs `status`, the column that says whose time ended with the event.")
        if self.status and self.by and not self.risk_at:
            raise ValueError("`by` needs `risk_at` beside `status`, so that all segments predict by the same times.")
        if list(self.risk_at) != sorted(set(self.risk_at)):
            raise ValueError("risk_at: list the times from the earliest to the latest, each once.")
        keys = ("order", "exposure", "trials", "weights", "horizon")
        if self.status and (clash := [key for key in keys if getattr(self, key)]):
            raise ValueError(f"`status` makes the response a censored time, which takes no `{clash[0]}`.")
        return self

    @model_validator(mode="after")
    def _candidates_are_usable(self) -> Self:
        count = sum(candidate.combinations for candidate in self.candidates)
        if count > limits.LISTED_CANDIDATES:
            raise ValueError(
                f"candidates: the grids make {count:,} candidates; the limit is {limits.LISTED_CANDIDATES:,}. "
                "Shorten them, or draw from them with `sample`."
            )
        names: Counter[str] = Counter()
        characters = 0
        for position, entry in self.entries():
            names.update([entry.name] if entry.name else [])
            characters += len(entry.formula)
            if characters > limits.SPEC_BYTES:
                raise ValueError(f"candidates: together the formulas pass {limits.SPEC_BYTES:,} characters.")
            try:
                scanned = list(map(scan, entry.formulas))
                if any(formula.has_lags for formula in scanned) and self.status:
                    raise SpecError(f"a lag needs several rows for each subject. {VARYING_IN_TIME}")
                if any(formula.has_lags for formula in scanned) and not self.data.time:
                    raise SpecError("a lag needs `data.time`, the column that orders the rows.")
            except SpecError as error:
                label = f" ({entry.name})" if entry.name else ""
                raise ValueError(f"candidates[{position}].formula{label}: {error}") from None
        if repeated := [name for name, times in names.items() if times > 1]:
            raise ValueError(f"candidates: the name {repeated[0]!r} is used more than once.")
        if all(candidate.role == "benchmark" for candidate in self.candidates):
            raise ValueError("candidates: all are benchmarks, so there is nothing to choose.")
        return self

    @model_validator(mode="after")
    def _references_lead_somewhere(self) -> Self:
        references = [(position, entry, entry.own_keys.references()) for position, entry in self.entries()]
        plain = [(position, entry) for position, entry, names in references if not names]
        known = {name for position, entry in plain for name in (entry.name, *self.candidates[position].aliases) if name}
        for position, _, names in references:
            for name in set(names) - known:
                hint = suggestion(name, known) or " Give each entry that it needs a `name`."
                raise ValueError(f"candidates[{position}]: no other entry is named {name!r}.{hint}")
        return self

    @model_validator(mode="after")
    def _roles_agree(self) -> Self:
        if clash := [key for key, column in self.roles.items() if column == self.response and key != "response"]:
            raise ValueError(f"{clash[0]}: {self.response!r} is already the response.")
        for key in ("exposure", "trials", "weights", "data.time"):
            if (column := self.roles.get(key)) in self.data.categorical:
                raise ValueError(f"data.categorical: {column} is the `{key}`. Write factor({column}) in the formula.")
        if self.exposure and self.trials:
            raise ValueError("`exposure` and `trials` cannot both be set.")
        scheme, time, group = self.cv.scheme, self.data.time, self.data.group
        if (scheme == "time" and not time) or (scheme == "group" and not (group or self.cv.together)):
            raise ValueError(f"cv.scheme: {scheme} needs `data.{scheme}`.")
        if scheme in ("kfold", "stratified", "loo") and (time or group):
            kind, harm = ("time", "train on the future") if time else ("group", "put a group on both sides")
            raise ValueError(f"cv.scheme: {scheme} would {harm}, since `data.{kind}` is set. Choose {kind} or auto.")
        if self.cv.together and scheme in ("kfold", "stratified", "loo"):
            raise ValueError(f"cv.scheme: {scheme} would part the rows of `cv.together`. Choose group or auto.")
        if self.cv.together and scheme == "group" and time:
            raise ValueError("cv.together cannot set the folds beside `data.time`. Leave one of them out.")
        if self.cv.column and scheme != "auto":
            raise ValueError("cv.column gives ready-made folds, so leave `cv.scheme` out.")
        if (self.cv.test_size or self.cv.gap) and not time:
            raise ValueError("cv.test_size and cv.gap count distinct times, so they need `data.time`.")
        return self

    @model_validator(mode="after")
    def _forecast_keys_agree(self) -> Self:
        if not self.data.time and (self.horizon or self.data.season):
            key = "horizon" if self.horizon else "data.season"
            raise ValueError(f"`{key}` counts steps of time, so it needs `data.time`.")
        if self.data.holidays and not self.horizon:
            raise ValueError("`data.holidays` is for a forecast, so it needs `horizon`.")
        if self.hierarchy and not (self.by and self.horizon):
            raise ValueError("`hierarchy` groups the series of a forecast, so it needs `by` and `horizon`.")
        if self.hierarchy and len({*self.hierarchy, self.by, self.data.time}) < len(self.hierarchy) + 2:
            raise ValueError("hierarchy: name each column above `by` once, and not `by` itself or the time.")
        if self.data.sum_by and not self.data.time:
            raise ValueError("`data.sum_by` adds up the rows of each step, so it needs `data.time`.")
        unsummed = (key for key in ("exposure", "trials", "weights", "data.id", "cv.column") if key in self.roles)
        if self.data.sum_by and (key := next(unsummed, "")):
            raise ValueError(f"`data.sum_by` adds up the response alone, so leave `{key}` out.")
        if self.horizon and (self.cv.gap or self.cv.column or self.cv.scheme == "group"):
            raise ValueError("`horizon` sets the folds, so leave `cv.gap`, `cv.column` and `cv.scheme` out.")
        if self.horizon and self.cv.test_size not in (None, self.horizon):
            raise ValueError("`horizon` sets the length of the test blocks, so leave `cv.test_size` out.")
        return self

    @model_validator(mode="after")
    def _order_names_classes(self) -> Self:
        if self.order and len({label.strip().casefold() for label in self.order}) < max(len(self.order), 2):
            raise ValueError("order: name two or more classes, each once.")
        if self.order and (self.event or self.exposure or self.trials):
            raise ValueError("`order` makes the response one of classes, which has no `event`, `exposure` or `trials`.")
        return self
