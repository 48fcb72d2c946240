"""The fit, from the call to the result."""

from typing import Any

import numpy as np
import pandas as pd

from .building import build_model
from .errors import PyINLAError
from .importance import Points, draw
from .marginals import Marginal, density, estimate, excess_weights, mixture_marginal
from .mixture import approximate
from .model import Model
from .result import COLUMNS, PRECISION, Result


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


@np.errstate(all="ignore")
def fit(model: Model) -> Result:
    mixture = approximate(model)
    size = len(model.labels)
    marginals = [mixture_marginal(mixture, j) for j in range(size)]
    tau = np.exp(mixture.parts.theta)
    free = model.pinned_theta is None
    if free:
        marginals.append(Marginal(tau, np.exp(mixture.log_mass)))
    count = 2 ** int(np.clip(np.log2(2**18 / len(model.design)), 7, 11))
    points = draw(model, mixture, 0, count)
    while True:
        excess = excess_weights(points)
        values = [*points.beta.T, tau[points.part]]
        corrections = [m.corrections(v, excess) for m, v in zip(marginals, values, strict=False)]
        summaries, errors = zip(*map(estimate, marginals, corrections), strict=True)
        if np.max(errors) < 0.2:
            break
        if count >= 2**20:
            raise PyINLAError("the posterior could not be computed to within 0.01 SD")
        more = draw(model, mixture, count, 2 * count)
        points = Points(*map(np.concatenate, zip(points, more, strict=True)))
        count *= 2
    frames, modes = zip(*map(density, marginals, corrections, summaries), strict=True)
    table = np.column_stack([summaries, modes])
    hyper = [PRECISION] * free
    return Result(
        pd.DataFrame(table[:size], list(model.labels), COLUMNS),
        pd.DataFrame(table[size:], hyper, COLUMNS),
        dict(zip(model.labels, frames[:size], strict=True)),
        dict(zip(hyper, frames[size:], strict=True)),
    )
