"""The fit, from the call to the result."""

import itertools
import math
from typing import Any

import numpy as np

from .building import build_model
from .errors import PyINLAError
from .importance import draw, recentre
from .marginals import coefficient, precision
from .mixture import approximate
from .model import Model
from .result import Result

MAX_SEARCH_ROUNDS = 100
MAX_POINTS = 2**22
MAX_COORDINATES = 2**24  # points × coefficients, which bounds the memory
MAX_EVALUATIONS = 2**32  # points × rows, which bounds the time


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
    most = _power_of_two(min(MAX_POINTS, MAX_COORDINATES / size, MAX_EVALUATIONS / rows))
    for round_number in itertools.count():
        points = draw(model, mixture, count)
        marginals = [coefficient(mixture, points, j) for j in range(size)]
        if model.pinned_theta is None:
            marginals.append(precision(mixture, points))
        error = np.max([marginal.error for marginal in marginals])
        if error <= 1:
            return Result.of(model.labels, marginals)
        if count >= most:
            break
        mixture = recentre(mixture, points)
        # More points are wasted until the mixture has found the posterior.
        if not (points.far_off and count <= 2**13 and round_number < MAX_SEARCH_ROUNDS):
            count = min(count * (2 if error < 1.5 else 4), most)
    raise PyINLAError(
        "the posterior is too far from Gaussian to compute within 0.01 SD; this happens with "
        "many terms and either separated data or few rows for each, and firmer priors help"
    )


def _power_of_two(at_least: float) -> int:
    return 2 ** math.ceil(math.log2(at_least))
