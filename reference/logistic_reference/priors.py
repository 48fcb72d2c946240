"""The registry of priors for θ = log τ. Each is a density on θ, given up to a constant."""

from collections.abc import Callable
from dataclasses import dataclass
from math import inf, log, sqrt

import numpy as np

from .errors import refusal, unknown


@dataclass(frozen=True)
class Prior:
    """A log density, with the rates at which it falls per unit of θ far to the left and right."""

    log_density: Callable[[np.ndarray], np.ndarray]
    left_decay: float
    right_decay: float

    def __call__(self, theta: np.ndarray) -> np.ndarray:
        return self.log_density(theta)


def loggamma(shape: float, rate: float) -> Prior:
    """τ is gamma."""
    return Prior(lambda theta: shape * theta - rate * np.exp(theta), shape, inf)


def normal(mean: float, precision: float) -> Prior:
    return Prior(lambda theta: -precision * (theta - mean) ** 2 / 2, inf, inf)


def laplace(mean: float, precision: float) -> Prior:
    rate = sqrt(2 * precision)
    return Prior(lambda theta: -rate * np.abs(theta - mean), rate, rate)


def pc_prec(u: float, alpha: float) -> Prior:
    """τ^(−1/2) is exponential, and exceeds u with probability α."""
    rate = -log(alpha) / u
    return Prior(lambda theta: -theta / 2 - rate * np.exp(-theta / 2), inf, 1 / 2)


def logtnormal(mean: float, precision: float) -> Prior:
    """τ^(−1/2) is normal, truncated at 0."""
    return Prior(
        lambda theta: -precision * (np.exp(-theta / 2) - mean) ** 2 / 2 - theta / 2, inf, 1 / 2
    )


def power(exponent: float) -> Prior:
    """The improper density τ^exponent."""
    return Prior(lambda theta: exponent * theta, exponent, -exponent)


REAL, POSITIVE, UNIT = (-inf, inf), (0, inf), (0, 1)
MEAN_AND_PRECISION = {"mean": REAL, "precision": POSITIVE}

# Each name's constructor, and the open range of each of its parameters.
REGISTRY: dict[str, tuple[Callable[..., Prior], dict[str, tuple[float, float]]]] = {
    "loggamma": (loggamma, {"shape": POSITIVE, "rate": POSITIVE}),
    "normal": (normal, MEAN_AND_PRECISION),
    "gaussian": (normal, MEAN_AND_PRECISION),
    "laplace": (laplace, MEAN_AND_PRECISION),
    "pc.prec": (pc_prec, {"u": POSITIVE, "alpha": UNIT}),
    "logtnormal": (logtnormal, MEAN_AND_PRECISION),
    "logtgaussian": (logtnormal, MEAN_AND_PRECISION),
    "flat": (lambda: power(0), {}),
    "logflat": (lambda: power(1), {}),
    "logiflat": (lambda: power(-1), {}),
}
DEFAULT_NAME, DEFAULT_PARAM = "loggamma", [1, 5e-5]


def registered_prior(name: object, param: list[float] | None) -> Prior:
    if isinstance(name, str) and name.startswith(("table:", "expression:")):
        raise refusal("custom priors ('table:' and 'expression:') are not supported")
    if not isinstance(name, str) or name not in REGISTRY:
        raise unknown("prior", name, REGISTRY)
    make, ranges = REGISTRY[name]
    if param is None:
        param = DEFAULT_PARAM if name == DEFAULT_NAME else []
    if len(param) != len(ranges):
        raise refusal(
            f"prior {name!r} needs a param of length {len(ranges)}, [{', '.join(ranges)}], "
            f"but got {len(param)} values"
        )
    for value, (role, (low, high)) in zip(param, ranges.items(), strict=True):
        if not low < value < high:
            raise refusal(f"the {role} of prior {name!r} must be in ({low}, {high}), not {value}")
    return make(*param)
