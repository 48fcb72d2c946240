"""Step 4. Each marginal is the mixture's, known exactly, plus the excess that the points found."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from .errors import PyINLAError
from .importance import REPLICATES, Draw
from .mixture import Mixture

LEVELS = np.array([0.025, 0.5, 0.975])
TOLERANCE = np.array([0.01, 0.01, 0.02, 0.02, 0.02])  # in posterior SDs: mean, SD, quantiles
STANDARD_ERRORS = 5  # that must fit within the tolerance
GRID = 400
# Standard scores from −33 to 33, dense near 0, in an order that mixes them evenly.
SCORES = 2 * np.sinh(7 * (np.arange(8 * GRID) * (np.sqrt(5) - 1) / 2 % 1) - 3.5)


@dataclass(frozen=True)
class Marginal:
    """One quantity's distribution, as masses in the cells around the grid points x."""

    x: np.ndarray
    rough: np.ndarray  # under the mixture
    excess: np.ndarray  # one row for each replicate's estimate

    @cached_property
    def mass(self) -> np.ndarray:
        return self.rough + self.excess.mean(axis=0)

    @cached_property
    def summary(self) -> np.ndarray:
        return _summaries(self.x, self.mass[None])[0]

    @cached_property
    def error(self) -> float:
        """The summary's worst error, by the jackknife over replicates; 1 is the most allowed."""
        replicates = len(self.excess)
        others = self.mass + (self.excess.mean(axis=0) - self.excess) / replicates
        others /= others.sum(axis=1, keepdims=True)
        standard_error = _summaries(self.x, others).std(axis=0, ddof=1) * np.sqrt(replicates)
        at_the_ends = (self.mass[0] + self.mass[-1]) / 1e-4  # the grid has missed some mass
        return np.max(
            STANDARD_ERRORS * standard_error / self.summary[1] / TOLERANCE, initial=at_the_ends
        )

    def pooled(self, other: "Marginal") -> "Marginal":
        """With the replicates of another equal draw from the same mixture."""
        return Marginal(self.x, self.rough, np.vstack([self.excess, other.excess]))

    def density(self) -> tuple[np.ndarray, np.ndarray]:
        """The smoothest curve (x, y) that agrees with the summary."""
        x, widths = self.x, np.diff(_edges(self.x))
        mean, sd, low, _, high = self.summary
        widest = np.count_nonzero((low < x) & (x < high)) / 16 + 1
        for bandwidth in np.geomspace(widest, 0.2, 10):
            excess, cells = scipy.ndimage.gaussian_filter1d(
                [self.excess.mean(axis=0), widths], bandwidth
            )
            y = np.maximum(self.rough / widths + excess / cells, 0)
            y /= y @ widths
            if np.abs(_summaries(x, y * widths[None]) - self.summary).max() < 0.015 * sd:
                shown = np.flatnonzero(y * widths * (1 + ((x - mean) / sd) ** 2) > 1e-8)
                keep = slice(max(shown[0] - 1, 0), shown[-1] + 2)
                return x[keep], y[keep]
        raise PyINLAError("a marginal density is too irregular to draw accurately")


def marginals_of(mixture: Mixture, draw: Draw) -> list[Marginal]:
    """Those of the coefficients, then that of τ unless it is pinned."""
    marginals = [_coefficient(mixture, draw, j) for j in range(draw.true.beta.shape[1])]
    if len(tau := np.exp(mixture.parts.theta)) > 1:
        excess = _tally(draw.true.part, draw.true.weight - draw.rough.weight, len(tau))
        marginals.append(Marginal(tau, np.exp(mixture.log_mass), excess))
    return marginals


def _coefficient(mixture: Mixture, draw: Draw, index: int) -> Marginal:
    """On a grid that is fine wherever any part of the mixture is narrow."""
    mean, sd = mixture.parts.mean[:, index], np.linalg.norm(mixture.parts.root[:, index], axis=1)
    part = np.arange(len(SCORES)) * len(mean) // len(SCORES)
    x = np.sort(mean[part] + sd[part] * SCORES).reshape(GRID, -1).mean(axis=1)
    squares = np.minimum(((x[:, None] - mean) / sd) ** 2, 1000)  # exp is slow where it underflows
    edges = _edges(x)
    mass = np.exp(-squares / 2) @ (np.exp(mixture.log_mass) / sd) * np.diff(edges)
    rough, true = (
        _tally(np.searchsorted(edges[1:-1], points.beta[:, index]), points.weight, GRID)
        for points in draw
    )
    return Marginal(x, mass / mass.sum(), true - rough)


def mode(x: np.ndarray, y: np.ndarray) -> float:
    """Where the slope crosses 0 beside the highest point."""
    top = y.argmax()
    if top in (0, len(x) - 1):
        return x[top]
    x, y = x[top - 1 : top + 2], y[top - 1 : top + 2]
    return np.interp(0, -np.diff(y) / np.diff(x), (x[1:] + x[:-1]) / 2)


def _summaries(x: np.ndarray, masses: np.ndarray) -> np.ndarray:
    """Mean, SD and quantiles for each row of masses."""
    centre = x[masses[0].argmax()]
    shift, square = masses @ (x - centre), masses @ (x - centre) ** 2
    cdfs, uppers = np.maximum.accumulate(np.cumsum(masses, axis=1), axis=1), _edges(x)[1:]
    quantiles = [np.interp(LEVELS, cdf, uppers) for cdf in cdfs]
    return np.column_stack([centre + shift, np.sqrt(square - shift**2), quantiles])


def _tally(cell: np.ndarray, weight: np.ndarray, cells: int) -> np.ndarray:
    slot = np.arange(len(cell)) % REPLICATES * cells + cell
    return np.bincount(slot, weight * REPLICATES, REPLICATES * cells).reshape(REPLICATES, cells)


def _edges(x: np.ndarray) -> np.ndarray:
    padded = np.concatenate([[2 * x[0] - x[1]], x, [2 * x[-1] - x[-2]]])
    return (padded[1:] + padded[:-1]) / 2
