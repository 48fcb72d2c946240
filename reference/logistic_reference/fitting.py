"""The fit, from the call to the result."""

from itertools import accumulate
from typing import Any

import numpy as np

from .building import build_model
from .errors import PyINLAError
from .importance import weigh
from .marginals import Draw
from .mixture import approximate
from .model import Model
from .result import Result
from .walk import least_work, walk

MAX_POINTS = 2**28  # a hundred times what a walk mostly needs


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
    methods = [accumulate(method(model, mixture), Draw.pooled) for method in (weigh, walk)]
    # Always go on with the method that seems to have less work left.
    work_left = np.array([0.0, least_work(model)])
    while work_left[cheaper := work_left.argmin()] < np.inf:
        found = next(methods[cheaper], None)
        if found and found.error <= 1:
            return Result.of(model.labels, found.marginals)
        work_left[cheaper] = _work_left(found) if found else np.inf
    raise PyINLAError(
        "the posterior is too far from Gaussian to compute within 0.01 SD; this happens with very "
        "few rows for each term, or with priors that fight the data"
    )


def _work_left(found: Draw) -> float:
    """The error falls as 1/√points, but few points are a poor guide to very many."""
    needed = found.points * np.fmin(found.error**2, 64)
    return (needed - found.points) * found.cost if needed < MAX_POINTS else np.inf
