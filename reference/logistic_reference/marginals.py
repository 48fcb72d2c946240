"""Step 5. A marginal is a rough one, known exactly, plus the excess that the points found."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
import scipy

from .errors import PyINLAError

LEVELS = np.array([0.025, 0.5, 0.975])
TOLERANCE = np.array([0.01, 0.01, 0.02, 0.02, 0.02])  # in posterior SDs: mean, SD, quantiles
STANDARD_ERRORS = 5  # that must fit within the tolerance
GRID = 400
MAX_DRAW = 2**21  # coordinates in one draw, which bounds the memory
# Standard scores from −33 to 33, dense near 0, in an order that mixes them evenly.
SCORES = 2 * np.sinh(7 * (np.arange(8 * GRID) * (np.sqrt(5) - 1) / 2 % 1) - 3.5)


@dataclass(frozen=True)
class Marginal:
    """One quantity's distribution, as masses in the cells around the grid points x."""

    x: np.ndarray
    rough: np.ndarray
    excess: np.ndarray  # one row for each replicate's estimate

    @classmethod
    def of_gaussians(cls, mean: np.ndarray, sd: np.ndarray, mass: np.ndarray) -> Self:
        """With no excess yet, on a grid that is fine wherever any part of the mixture is narrow."""
        part = np.arange(len(SCORES)) * len(mean) // len(SCORES)
        x = np.sort(mean[part] + sd[part] * SCORES).reshape(GRID, -1).mean(axis=1)
        squares = np.minimum(((x[:, None] - mean) / sd) ** 2, 1000)  # exp is slow if it underflows
        rough = np.exp(-squares / 2) @ (mass / sd) * np.diff(_edges(x))
        return cls(x, rough / rough.sum(), np.zeros_like(x))

    def plus(self, values: np.ndarray, weight: np.ndarray, replicates: int) -> Self:
        """With these weights added to the excess. Value i belongs to replicate i % replicates."""
        cell, cells = np.searchsorted(_edges(self.x)[1:-1], values), len(self.x)
        slot = np.arange(len(values)) % replicates * cells + cell
        tally = np.bincount(slot, weight * replicates, replicates * cells)
        return replace(self, excess=self.excess + tally.reshape(replicates, cells))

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


class Draw(NamedTuple):
    """What some points found: the coefficients' marginals, then that of τ unless it is pinned."""

    marginals: list[Marginal]
    points: int
    cost: float  # of each point

    @classmethod
    def of(
        cls,
        rough: list[Marginal],
        beta: np.ndarray,
        theta: np.ndarray,
        weight: np.ndarray,
        replicates: int,
        cost: float,
    ) -> Self:
        pairs = zip(rough, [*beta.T, np.exp(theta)], strict=False)
        return cls(
            [each.plus(values, weight, replicates) for each, values in pairs], len(beta), cost
        )

    @property
    def error(self) -> float:
        return np.max([marginal.error for marginal in self.marginals])

    def pooled(self, later: Self) -> Self:
        share = later.points / (self.points + later.points)
        pairs = zip(self.marginals, later.marginals, strict=True)
        marginals = [replace(a, excess=(1 - share) * a.excess + share * b.excess) for a, b in pairs]
        return self._replace(marginals=marginals, points=self.points + later.points)


def mode(x: np.ndarray, y: np.ndarray) -> float:
    """Where the slope crosses 0 beside the highest point."""
    top = y.argmax()
    if top in (0, len(x) - 1):
        return x[top]
    x, y = x[top - 1 : top + 2], y[top - 1 : top + 2]
    return float(np.interp(0, -np.diff(y) / np.diff(x), (x[1:] + x[:-1]) / 2))


def _summaries(x: np.ndarray, masses: np.ndarray) -> np.ndarray:
    """Mean, SD and quantiles for each row of masses."""
    centre = x[masses[0].argmax()]
    shift, square = masses @ (x - centre), masses @ (x - centre) ** 2
    cdfs, uppers = np.maximum.accumulate(np.cumsum(masses, axis=1), axis=1), _edges(x)[1:]
    quantiles = [np.interp(LEVELS, cdf, uppers) for cdf in cdfs]
    return np.column_stack([centre + shift, np.sqrt(square - shift**2), quantiles])


def _edges(x: np.ndarray) -> np.ndarray:
    padded = np.concatenate([[2 * x[0] - x[1]], x, [2 * x[-1] - x[-2]]])
    return (padded[1:] + padded[:-1]) / 2
