"""The reference fitter for logistic-likelihood regression and binomial logit regression.

`pyinla(...)` is `fit(build_model(...))`, and each stage is public:

    read_model(**call) -> Model    checks the call (control, columns) and builds the design
    check_posterior(model)         refuses an improper posterior, or moments that do not exist
    build_model(**call) -> Model   both of the above
    fit(model) -> Result           Gaussians along θ, weighed or walked points, marginals

A `Model` is a frozen dataclass, so a variant of it is `dataclasses.replace` and a refit:

    model = build_model(model=..., family="logistic", data=...)
    fit(replace(model, log_prior=lambda theta: model.log_prior(theta) - theta))
    fit(replace(model, likelihood=MyLikelihood(model.likelihood.y, model.likelihood.scale)))
    fit(model.with_rows(model.likelihood.y > 0))

The answer rests on a likelihood's log density alone; its other methods only guide the search. So a
subclass of `Logistic` or `Binomial` need only override `log_density(eta, theta)`.
"""

from .building import build_model, read_model
from .classifier import GaussianClasses
from .distribution import cdf, logcdf, logpdf, pdf, quantile, sample, variance
from .errors import PyINLAError
from .fitting import fit, pyinla
from .links import binomial_logpmf, log_sigmoid, logit, odds, sigmoid
from .logit_normal import LogitNormal
from .model import Binomial, Likelihood, Logistic, Model
from .priors import Prior
from .propriety import check_posterior
from .result import Result

__all__ = [
    "Binomial",
    "GaussianClasses",
    "Likelihood",
    "Logistic",
    "LogitNormal",
    "Model",
    "Prior",
    "PyINLAError",
    "Result",
    "binomial_logpmf",
    "build_model",
    "cdf",
    "check_posterior",
    "fit",
    "log_sigmoid",
    "logcdf",
    "logit",
    "logpdf",
    "odds",
    "pdf",
    "pyinla",
    "quantile",
    "read_model",
    "sample",
    "sigmoid",
    "variance",
]
