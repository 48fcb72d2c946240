"""What an implementation can say that it does. Rules dispatch on these, never on its name."""

import math
from collections.abc import Iterator
from typing import Any

from logistic_conformance.protocol.messages import Fitted
from logistic_fixtures.call import Call
from logistic_fixtures.cases import Cases

# docs/adapters.md says what each one means.
FITTING = (
    *("logistic", "binomial", "scale", "trials", "pinning"),
    *("precision-priors", "coefficient-priors", "priors-by-label", "flat-priors"),
    *("mode", "marginals", "response-checks", "frames", "page-keywords", "page-errors"),
)

_POINT = {"mu": [0.0], "tau": [1.0], "scale": [1.0]}
_PRIOR = {"mean": [0.0], "precision": [1.0]}
_CLASSES = {
    "labels": ["a", "b"],
    "means": [[0.0], [3.0]],
    "covariances": [[[2.0]], [[2.0]]],
    "priors": [0.75, 0.25],
}
_TRAINING = {"train": [[0.0], [1.0], [2.0], [2.0], [3.0], [5.0]], "labels": [*"aaabbb"]}

# Each chapter's optional functions, with the arguments of a plain request.
_FUNCTIONS_BY_CHAPTER: dict[str, dict[str, dict[str, Any]]] = {
    "logistic": {
        "logpdf": {"x": [0.5], **_POINT},
        "cdf": {"x": [0.5], **_POINT},
        "logcdf": {"x": [0.5], **_POINT},
        "quantile": {"p": [0.3], **_POINT},
        "variance": {"tau": [1.0], "scale": [1.0]},
    },
    "logit": {
        "sigmoid": {"x": [0.5]},
        "log_sigmoid": {"x": [0.5]},
        "logit": {"p": [0.3]},
        "odds": {"p": [0.3]},
        "binomial_logpmf": {"y": [1], "trials": [1], "eta": [0.5]},
        "prior_pdf": {"p": [0.3], **_PRIOR},
        "prior_cdf": {"p": [0.3], **_PRIOR},
        "prior_quantile": {"q": [0.3], **_PRIOR},
    },
    "bayes": {
        "class_posterior": {"x": [[1.0]], **_CLASSES},
        "class_coefficients": _CLASSES,
        "linear_discriminant": {"x": [[1.0]], **_TRAINING},
        "quadratic_discriminant": {"x": [[1.0]], **_TRAINING},
    },
}
FUNCTIONS = {name: plain for each in _FUNCTIONS_BY_CHAPTER.values() for name, plain in each.items()}

# Any one of these capabilities lets some rule of the chapter run.
WAYS_IN = {
    "logistic": {"logistic", *_FUNCTIONS_BY_CHAPTER["logistic"]},
    "logit": {"binomial", *_FUNCTIONS_BY_CHAPTER["logit"]},
    "bayes": set(_FUNCTIONS_BY_CHAPTER["bayes"]),
}
# A function that refuses the first and fits the second has the family, and a fault in it.
PLAIN_CASES = {"logistic": ("plain", "heteroscedastic"), "binomial": ("bernoulli", "binomial")}
FAMILIES = tuple(PLAIN_CASES)
# The page promises these, so a function with its signature is held to them without being asked.
CLAIMED_BY_THE_PAGE = frozenset(
    {"scale", "pinning", "precision-priors"}
    | {"response-checks", "frames", "page-keywords", "page-errors"}
)


def needed_for(call: Call) -> Iterator[str]:
    yield call.family
    if call.keywords.get("scale") is not None:
        yield "scale"
    if call.family == "binomial" and call.keywords.get("Ntrials") is not None:
        yield "trials"
    if call.hyper.get("fixed"):
        yield "pinning"
    if "prior" in call.hyper:
        yield "precision-priors"
    for key, value in call.control.get("fixed", {}).items():
        yield "coefficient-priors"
        if isinstance(value, dict):
            yield "priors-by-label"
        if key == "prec" and value == 0:
            yield "flat-priors"


def shown_by(fit: Fitted | None) -> Iterator[str]:
    if fit and fit.marginals:
        yield "marginals"
    if fit and any(math.isfinite(row.get("mode", math.nan)) for row in fit.fixed.values()):
        yield "mode"


def plain_call(cases: Cases, family: str) -> Call:
    return cases[PLAIN_CASES[family][0]]


def probes(cases: Cases, found: set[str]) -> dict[str, Call]:
    """One plain call for each further capability that the families found could have."""
    priors: dict[str, dict[str, Any]] = {
        "coefficient-priors": {"intercept": (0, 1), "slopes": (0, 1)},
        "priors-by-label": {"intercept": (0, 1), "slopes": ({"x1": 0}, {"x1": 1})},
        "flat-priors": {"intercept": (0, 0), "slopes": (0, 0)},
    }
    calls = {}
    if family := next((family for family in FAMILIES if family in found), None):
        calls = {name: plain_call(cases, family).with_priors(**priors[name]) for name in priors}
    return calls | ({"trials": cases["binomial"]} if "binomial" in found else {})
