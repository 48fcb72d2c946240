"""Bend each axis so that a skewed posterior looks Gaussian to the walk.

A level with no successes has a cliff on one side and the prior's long tail on the other. Unbent,
the cliff would hold every step to its own width.
"""

from typing import NamedTuple, Self

import numpy as np

WIDTH = 2.5  # squared, of the turn from one slope to the other
CENTRE = 1.83  # the mean of √(WIDTH + w²) for a standard normal w


class Warp(NamedTuple):
    """z = w + bend·(√(WIDTH + w²) − CENTRE), a hyperbola with slopes from 1 − bend to 1 + bend."""

    bend: np.ndarray

    @classmethod
    def fitted(cls, z: np.ndarray) -> Self:
        """To standardised points. A bend gives a normal w about as much skewness."""
        return cls(np.clip(1.1 * np.mean(z**3, axis=0), -0.93, 0.93).astype(np.float32))

    def __call__(self, w: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """z, its slope, and the slope of that slope's log."""
        root = np.sqrt(WIDTH + w * w)
        slope = 1 + self.bend * w / root
        return w + self.bend * (root - CENTRE), slope, self.bend * WIDTH / (root * root**2 * slope)

    def inverse(self, z: np.ndarray) -> np.ndarray:
        z, rest = z + self.bend * CENTRE, 1 - self.bend**2
        return (z - self.bend * np.sqrt(z * z + WIDTH * rest)) / rest


STRAIGHT = Warp(np.zeros(1, dtype=np.float32))
