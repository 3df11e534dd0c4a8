"""Every loss, by name. A package adds one under the entry point `prefect_parsimony.losses`."""

from typing import TYPE_CHECKING

from prefect_parsimony.schema import plugins

if TYPE_CHECKING:
    from prefect_parsimony.data.sample import Sample
    from prefect_parsimony.evaluation.losses.base import Loss

# Of the losses that a job's engines prefer, the first is the job's.
BUILT_IN = {
    "poisson_deviance": "prefect_parsimony.evaluation.losses.catalogue:PoissonDeviance",
    "gamma_deviance": "prefect_parsimony.evaluation.losses.catalogue:GammaDeviance",
    "log_loss": "prefect_parsimony.evaluation.losses.catalogue:LogLoss",
    "brier": "prefect_parsimony.evaluation.losses.catalogue:Brier",
    "auc": "prefect_parsimony.evaluation.losses.catalogue:Auc",
    "squared_error": "prefect_parsimony.evaluation.losses.catalogue:SquaredError",
    "absolute_error": "prefect_parsimony.evaluation.losses.catalogue:AbsoluteError",
    "log_score": "prefect_parsimony.evaluation.losses.log_score:LogScore",
}


def suitable_losses(sample: "Sample") -> dict[str, "Loss"]:
    found = {name: plugins.load("losses", name).suited(sample) for name in plugins.registered("losses")}
    return {name: loss for name, loss in found.items() if loss}


def loss_named(name: str, sample: "Sample") -> "Loss":
    """In the form that these rows need. If none suits them, its values are not finite."""
    loss: type[Loss] = plugins.load("losses", name)
    return loss.suited(sample) or loss()
