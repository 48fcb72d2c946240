"""Step 4. Each marginal is the mixture's, known exactly, plus the correction the points found."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from .errors import PyINLAError
from .importance import REPLICATES, Points
from .mixture import Mixture

LEVELS = np.array([0.025, 0.5, 0.975])
TOLERANCE = np.array([0.01, 0.01, 0.02, 0.02, 0.02])  # in SDs: mean, SD, then the quantiles
GRID = 400
# Standard scores from −33 to 33, dense near 0, in an order that mixes them evenly.
SCORES = 2 * np.sinh(7 * (np.arange(8 * GRID) * (np.sqrt(5) - 1) / 2 % 1) - 3.5)


class Marginal(NamedTuple):
    """One quantity's distribution, as masses on a grid."""

    x: np.ndarray
    mass: np.ndarray  # under the mixture

    def corrections(self, values: np.ndarray, excess: np.ndarray) -> np.ndarray:
        """The excess weight that falls on each grid point, one row for each replicate."""
        cell = np.searchsorted(_edges(self.x)[1:-1], values) * REPLICATES
        cell += np.arange(len(values)) % REPLICATES
        return np.bincount(cell, excess, len(self.x) * REPLICATES).reshape(-1, REPLICATES).T


def mixture_marginal(mixture: Mixture, index: int) -> Marginal:
    """Coefficient `index`, on a grid that is fine wherever any part of the mixture is narrow."""
    mean, sd = mixture.parts.mean[:, index], np.linalg.norm(mixture.parts.root[:, index], axis=1)
    part = np.arange(len(SCORES)) * len(mean) // len(SCORES)
    x = np.sort(mean[part] + sd[part] * SCORES).reshape(GRID, -1)
    x = x.mean(axis=1)
    density = np.exp(np.maximum(-0.5 * ((x[:, None] - mean) / sd) ** 2, -600)) @ (
        np.exp(mixture.log_mass) / sd
    )
    mass = density * np.diff(_edges(x))
    return Marginal(x, mass / mass.sum())


def excess_weights(points: Points) -> np.ndarray:
    """Weight under the posterior less weight under the mixture, so each replicate's sum is 0."""
    true, rough = (
        scipy.special.softmax(log_weight).reshape(-1, REPLICATES) * REPLICATES
        for log_weight in (points.log_true, points.log_mixture)
    )
    return (true - rough).ravel()


def summarise(x: np.ndarray, mass: np.ndarray) -> np.ndarray:
    """Mean, SD and quantiles."""
    mean = x[0] + mass @ (x - x[0])
    cdf = np.maximum.accumulate(np.append(0, np.cumsum(mass)))
    return np.array([mean, np.sqrt(mass @ (x - mean) ** 2), *np.interp(LEVELS, cdf, _edges(x))])


def estimate(marginal: Marginal, corrections: np.ndarray) -> tuple[np.ndarray, float]:
    """The summary, and its worst standard error as a share of the tolerance."""
    x = marginal.x
    mass = marginal.mass + corrections.mean(axis=0)
    # To first order, a replicate's error in total weight is spread over the whole distribution.
    replicates = mass + (corrections - corrections.mean(axis=0))
    replicates -= np.outer(corrections.sum(axis=1), mass)
    summary = summarise(x, mass)
    spread = np.std([summarise(x, row) for row in replicates], axis=0, ddof=1)
    return summary, np.max(spread / np.sqrt(REPLICATES) / summary[1] / TOLERANCE)


def density(
    marginal: Marginal, corrections: np.ndarray, summary: np.ndarray
) -> tuple[pd.DataFrame, float]:
    """The smoothest density that agrees with the summary, and its mode."""
    x, widths = marginal.x, np.diff(_edges(marginal.x))
    bandwidth = np.diff(np.searchsorted(x, summary[[2, 4]]))[0] / 16 + 1
    for _ in range(8):
        excess, smooth_widths = scipy.ndimage.gaussian_filter1d(
            [corrections.mean(axis=0), widths], bandwidth
        )
        y = np.maximum(marginal.mass / widths + excess / smooth_widths, 0)
        y /= y @ widths
        if np.abs(summarise(x, y * widths) - summary).max() < 0.02 * summary[1]:
            break
        bandwidth /= 1.5
    else:
        raise PyINLAError("a marginal density could not be computed accurately")
    top = y.argmax()
    mode = x[top]
    if 0 < top < len(x) - 1:
        around = slice(top - 1, top + 2)
        mode = np.interp(0, -np.diff(y[around]) / np.diff(x[around]), _edges(x)[top : top + 2])
    shown = np.flatnonzero(y * widths * (1 + ((x - summary[0]) / summary[1]) ** 2) > 1e-8)
    keep = slice(max(shown[0] - 1, 0), shown[-1] + 2)
    return pd.DataFrame({"x": x[keep], "y": y[keep]}), mode


def _edges(x: np.ndarray) -> np.ndarray:
    return np.concatenate(
        [[1.5 * x[0] - x[1] / 2], (x[1:] + x[:-1]) / 2, [1.5 * x[-1] - x[-2] / 2]]
    )
