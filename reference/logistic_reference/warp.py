"""Bend each axis of a Gaussian to the posterior's shape along it.

A level with no successes has a cliff on one side and the prior's long tail on the other. No
Gaussian fits that, and the misfits of several such axes multiply.
"""

from typing import NamedTuple, Self

import numpy as np
import scipy

SPACING = 0.25
KNOTS = SPACING * np.arange(-11, 12)  # standard scores
NOISE = 6  # in units of 1/points, a mean squared bend that chance does not reach
LEAST_BEND = 0.1  # summed over the axes. A slighter warp adds more noise than it saves.


class Warp(NamedTuple):
    """A rising map for each axis: straight between the knots, and on past the last ones."""

    values: np.ndarray  # (axes, knots)

    @classmethod
    def identity(cls, size: int) -> Self:
        return cls(np.tile(KNOTS, (size, 1)))

    @classmethod
    def fitted(cls, z: np.ndarray, weight: np.ndarray) -> Self:
        """From the normal's quantiles to those of the weighted points, keeping a mean of 0."""
        levels, share = scipy.special.ndtr(KNOTS), scipy.special.softmax(-(KNOTS**2) / 2)
        quantiles = [
            np.interp(levels, np.cumsum(weight[order]), column[order])
            for column, order in zip(z.T, np.argsort(z.T), strict=True)
        ]
        bends = (quantiles - KNOTS) ** 2 @ share
        trust = 1 / (1 + (NOISE * weight @ weight / bends) ** 2)
        if trust @ bends < LEAST_BEND:
            return cls.identity(len(bends))
        rises = SPACING + trust[:, None] * (np.diff(quantiles) - SPACING)
        rises = scipy.ndimage.gaussian_filter1d(rises, 0.7).clip(min=SPACING / 20)
        values = np.cumulative_sum(rises, axis=1, include_initial=True)
        return cls(values - (values @ share)[:, None])

    def __call__(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each point's image, and the log of the factor by which volume grows there."""
        slopes = np.diff(self.values) / SPACING
        offsets = self.values[:, :-1] - slopes * KNOTS[:-1]
        piece = ((z - KNOTS[0]) / SPACING).clip(0, len(KNOTS) - 2).astype(int)
        piece += np.arange(0, slopes.size, len(KNOTS) - 1)
        return offsets.take(piece) + slopes.take(piece) * z, np.log(slopes).take(piece).sum(axis=1)
