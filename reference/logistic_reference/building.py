"""Check a call and turn it into a `Model`."""

from typing import Any

import numpy as np
import pandas as pd

from .columns import column, numbers, require, vector
from .control import LINKS, read_family, read_fixed
from .design import MAX_ROWS, build_design
from .errors import options, refusal, unknown
from .links import is_count
from .model import Binomial, Logistic, Model
from .propriety import check_posterior

FORBIDDEN = {"logistic": ("E", "Ntrials"), "binomial": ("E", "scale")}


def build_model(**call: Any) -> Model:
    """The model of a call to `pyinla`, checked to have a posterior with means and SDs."""
    model = read_model(**call)
    check_posterior(model)
    return model


def read_model(
    *,
    model: Any,
    family: Any,
    data: Any,
    scale: Any = None,
    control: Any = None,
    E: Any = None,
    Ntrials: Any = None,
) -> Model:
    """The model of a valid call to `pyinla`, whether or not its posterior exists."""
    _check_family(family, {"E": E, "Ntrials": Ntrials, "scale": scale})
    control = options(control, "control", ("family", "fixed"))
    log_prior, pinned_theta = read_family(control.get("family"), family)

    model = options(model, "model", ("response", "fixed"))
    if "response" not in model:
        raise refusal("model needs a 'response', the name of a column")
    response = column(data, model["response"])
    if len(response) > MAX_ROWS:
        raise refusal(f"data passes the limit of {MAX_ROWS:,} rows")
    y = numbers(response)
    observed = ~np.isnan(y)
    if not observed.any():
        raise refusal(f"{response.name} has no observed response")
    likelihood = (
        _logistic(y, response, scale) if family == "logistic" else _binomial(y, response, Ntrials)
    )

    design, labels = build_design(model.get("fixed", []), data, response, observed)
    means, precisions = read_fixed(control.get("fixed"), labels)
    return Model(
        design, labels, means, precisions, likelihood.with_rows(observed), log_prior, pinned_theta
    )


def _check_family(family: object, arguments: dict[str, object]) -> None:
    if str(family).lower() in ("bernoulli", "binary", "logit"):
        raise refusal(
            f"unknown family {family!r}; a binary response takes family='binomial' "
            "(family='logistic' is for a continuous one)"
        )
    if not isinstance(family, str) or family not in LINKS:
        raise unknown("family", family, LINKS)
    for name in FORBIDDEN[family]:
        if arguments[name] is not None:
            raise refusal(f"{name} is not allowed for family {family!r}")


def _logistic(y: np.ndarray, response: pd.Series, given: object) -> Logistic:
    require(~np.isinf(y), response, "finite")
    scale = numbers(series := _per_row(given, "scale", response))
    require(np.isfinite(scale) & (scale > 0), series, "strictly positive and finite")
    return Logistic(y, scale)


def _binomial(y: np.ndarray, response: pd.Series, given: object) -> Binomial:
    trials = numbers(series := _per_row(given, "Ntrials", response))
    missing = np.isnan(y)
    require(is_count(trials) | (missing & np.isnan(trials)), series, "a whole number, 0 or more")
    limit = "its Ntrials" if given is not None else "1 (Ntrials is not given)"
    require(missing | (is_count(y) & (y <= trials)), response, f"a whole number from 0 to {limit}")
    return Binomial(y, trials)


def _per_row(given: Any, name: str, response: pd.Series) -> pd.Series:
    """One value for each row. A single number serves them all, and the default is 1."""
    if given is None or pd.api.types.is_number(given):
        given = np.full(len(response), 1 if given is None else given)
    return vector(given, name, like=response)
