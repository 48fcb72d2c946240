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
from .walk import walk

MAX_VISITS = 2**28  # of the walk: a hundred times what it mostly needs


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
    # Weigh while that is cheaper than a walk, whose cost hardly depends on the rows.
    affordable = max(2**21 * (50 * len(model.labels) + 150) // model.cost, 2**13)
    for draws, budget in ((weigh(model, mixture), affordable), (walk(model, mixture), MAX_VISITS)):
        for found in accumulate(draws, Draw.pooled):
            if found.error <= 1:
                return Result.of(model.labels, found.marginals)
            # The error falls as 1/√points, but the first few points forecast it poorly.
            if found.points > budget / 64 and not found.points * found.error**2 < budget:
                break
    raise PyINLAError(
        "the posterior is too far from Gaussian to compute within 0.01 SD; this happens with very "
        "few rows for each term, or with priors that fight the data"
    )
