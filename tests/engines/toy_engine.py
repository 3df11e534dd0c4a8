"""An engine from outside the package, in one file: each group's mean, shrunk toward the overall mean."""

import numpy as np

from prefect_parsimony.engines import (
    Design,
    Engine,
    EngineKeys,
    Fitted,
    Likelihood,
    LikelihoodBasis,
    Prediction,
    Stored,
)


class ShrunkKeys(EngineKeys):
    called = "a model of shrunk means"

    shrink: float
    """The rows' worth of the overall mean that each group's mean takes in."""

    @classmethod
    def engine(cls):
        return ShrunkEngine()


class ShrunkMeans(Fitted):
    def __init__(self, design, overall, means):
        self.design, self.overall, self.means = design, overall, means

    def predict(self, sample):
        return Prediction(np.array([self.means.get(sample.group_names[code], self.overall) for code in sample.group]))

    def store(self):
        return Stored({"overall": self.overall, "means": self.means})


class ShrunkEngine(Engine):
    name = "shrunk"
    predicts_from = frozenset({"group"})

    def fit(self, model, sample):
        groups, codes, sizes = np.unique(sample.group, return_inverse=True, return_counts=True)
        overall, trust = float(sample.y.mean()), sizes / (sizes + model.params["shrink"])
        means = overall + trust * (np.bincount(codes, sample.y) / sizes - overall)
        names = [sample.group_names[group] for group in groups]
        fitted = ShrunkMeans(Design.learn((), True, sample)[0], overall, dict(zip(names, means.tolist(), strict=True)))
        fitted.stamp, fitted.df = sample.stamp(), float(trust.sum()) + 1
        loglik = -len(sample) / 2 * (np.log(2 * np.pi * np.mean((sample.y - means[codes]) ** 2)) + 1)
        fitted.likelihood = Likelihood(float(loglik), LikelihoodBasis("shrunk density", len(sample)))
        return fitted

    def restore(self, model, design, stored):
        return ShrunkMeans(design, stored.state["overall"], stored.state["means"])

    def likelihood_kind(self, model, weighted):
        return "shrunk density"
