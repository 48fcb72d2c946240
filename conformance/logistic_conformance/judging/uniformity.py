"""The intervals that a calibrated fitter's statistics stay inside, as pure arithmetic.

Each is one two-sided test of the calibration budget. `slack` is the error that the accuracy class
allows, in posterior SDs: the interval covers every fitter whose error is no larger.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtr, ndtri

from logistic_conformance.judging.budget import CALIBRATION

Interval = tuple[float, float]
# A standardised error has variance 1 exactly, and at n = 50 a kurtosis a little over 3.
LARGEST_KURTOSIS = 4.0


def share_below(levels: ArrayLike, slack: float, replicates: int) -> tuple[np.ndarray, np.ndarray]:
    """For the share of true values below each posterior quantile, which is binomial."""
    lowest, highest = ndtr(ndtri(levels) - slack), ndtr(ndtri(levels) + slack)
    return _binomial_share(lowest, highest, replicates)


def share_inside(level: float, slack: float, replicates: int) -> Interval:
    """For the share of true values inside a central interval."""
    half_width = ndtri((1 + level) / 2)
    lowest, highest = 2 * ndtr(half_width - slack) - 1, 2 * ndtr(half_width + slack) - 1
    return _binomial_share(lowest, highest, replicates)


def _binomial_share(lowest: ArrayLike, highest: ArrayLike, replicates: int) -> tuple:
    """For a share whose probability may be anywhere from `lowest` to `highest`."""
    from scipy.stats import binom

    lower = binom.ppf(CALIBRATION.tail, replicates, lowest)
    return lower / replicates, binom.isf(CALIBRATION.tail, replicates, highest) / replicates


def mean_score(mean_slack: float, sd_slack: float, replicates: int) -> Interval:
    """For the mean of scores that should have mean 0 and variance 1."""
    limit = (mean_slack + CALIBRATION.z / np.sqrt(replicates)) / (1 - sd_slack)
    return -limit, limit


def mean_square(mean_slack: float, sd_slack: float, replicates: int) -> Interval:
    """For their mean square: a gamma with the variance that the largest kurtosis gives."""
    from scipy.stats import gamma

    shape = replicates / (LARGEST_KURTOSIS - 1)
    lower, upper = gamma.ppf([CALIBRATION.tail, 1 - CALIBRATION.tail], shape) / shape
    return lower / (1 + sd_slack) ** 2, upper * (1 + mean_slack**2) / (1 - sd_slack) ** 2
