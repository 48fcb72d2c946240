"""The fit, from the call to the result."""

import math
from typing import Any

import numpy as np

from .adaptation import adapt
from .building import build_model
from .errors import PyINLAError
from .importance import draw
from .marginals import Marginal, marginals_of
from .mixture import Mixture, approximate
from .model import Model
from .result import Result

MAX_ROUNDS = 100
MAX_DRAW = 2**21  # coordinates in one draw, which bounds the memory
MAX_WORK = 2**33  # rows evaluated in all, which bounds the time


def pyinla(
    *,
    model: Any,
    family: str,
    data: Any,
    scale: Any = None,
    control: Any = None,
    E: Any = None,
    Ntrials: Any = None,
) -> Result:
    """The posterior of a regression with `family` 'logistic' (continuous y) or 'binomial'."""
    return fit(
        build_model(
            model=model,
            family=family,
            data=data,
            scale=scale,
            control=control,
            E=E,
            Ntrials=Ntrials,
        )
    )


@np.errstate(all="ignore")  # far from the posterior, overflow to a density of 0 is the right answer
def fit(model: Model) -> Result:
    """The posterior to within the tolerance, or an error. The same model gives the same digits."""
    mixture = approximate(model)
    rows, size = model.design.shape
    # Many rows make each point dear, but also leave the points less to correct.
    count = _power_of_two(np.clip(2**17 / rows, 2**7, 2**11))
    # Besides its rows, a point costs about 25 rows a coefficient and 150 to generate.
    budget = max(MAX_WORK // (rows + 25 * size + 150), 2**15)
    largest = _power_of_two(min(MAX_DRAW / (size + 4), budget / 8))
    spent = 0
    for _ in range(MAX_ROUNDS):
        points = draw(model, mixture, count)
        marginals = marginals_of(mixture, points)
        error, spent = _worst_error(marginals), spent + count
        if error <= 1:
            return Result.of(model.labels, marginals)
        # The error falls as 1/√points. Adapting is worth a small share of the points needed.
        needed = count * error**2
        if count == largest and spent > min(4 * largest, needed / 8):
            # Twice the budget, so that a long fit is seldom given up just short of its end.
            draws = 2 * budget // count if needed < budget else 1
            marginals = _pool(model, mixture, marginals, count, draws)
            if _worst_error(marginals) <= 1:
                return Result.of(model.labels, marginals)
            break
        mixture, far_off = adapt(mixture, points)
        # More points are wasted until the mixture has found the posterior.
        if not (far_off and count <= 2**13):
            count = min(count * (2 if error < 1.5 else 4), largest)
    raise PyINLAError(
        "the posterior is too far from Gaussian to compute within 0.01 SD; this happens with "
        "many terms and either few rows for each or outcomes that are separated, or nearly so; "
        "firmer priors help"
    )


def _pool(
    model: Model, mixture: Mixture, marginals: list[Marginal], count: int, draws: int
) -> list[Marginal]:
    """Add draws from the same mixture until the error is small enough, or clearly will not be."""
    for seed in range(1, draws):
        # An error costs more with each draw, so look no further than the first that is too large.
        error = next((marginal.error for marginal in marginals if marginal.error > 1), 0)
        if not 1 < error**2 < 2 * draws / seed:
            break
        more = marginals_of(mixture, draw(model, mixture, count, seed))
        marginals = list(map(Marginal.pooled, marginals, more))
    return marginals


def _worst_error(marginals: list[Marginal]) -> float:
    return np.max([marginal.error for marginal in marginals])


def _power_of_two(at_least: float) -> int:
    return 2 ** math.ceil(math.log2(at_least))
