"""A cheap stand-in for the posterior, for the walk: only the rows that bend are kept as rows.

The others barely move, or stay far out on a straight tail. They and the prior on β add up to one
quadratic, so a step costs no more in a large data set than in a small one.
"""

from typing import NamedTuple, Self

import numpy as np

from ..links import sigmoid
from ..model import Model

NARROW = 0.25  # a row whose log-odds have a smaller SD than this is nearly quadratic
FAR = 10  # beyond these log-odds a trial's log density is nearly straight


class Frame(NamedTuple):
    """Standard units z for β and θ together: (β, θ) = mean + root·z."""

    mean: np.ndarray
    root: np.ndarray  # its last row is 0 when θ is pinned

    def __call__(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        point = self.mean + z @ self.root.T
        return point[:, :-1], point[:, -1]

    def log_odds(self, model: Model) -> tuple[np.ndarray, np.ndarray]:
        """At the mean θ, each row's log-odds are u + axes·z."""
        counts = model.likelihood.as_counts()
        rate = counts.rate * np.exp(self.mean[-1])
        u = rate * (model.design @ self.mean[:-1] - counts.centre)
        return u, (rate * (model.design @ self.root[:-1]).T).T


class StandIn(NamedTuple):
    model: Model
    frame: Frame
    kept: Model  # the rows that bend
    slope: np.ndarray  # of the quadratic, in z
    curvature: np.ndarray

    @classmethod
    def near(cls, model: Model, frame: Frame, visited: np.ndarray) -> Self:
        """Good around the points that have been visited."""
        gaps = _gaps(model, frame, visited)
        # Separated data can have every row near a bend, but the nearest hide the others.
        crowd = np.sort(gaps)[: 50 * len(model.labels)][-1]
        bends = gaps <= np.clip(crowd, 0.5, 4)

        root, along = frame.root[:-1], frame.root[-1]
        weighted = root.T * model.prior_precision
        slope, curvature = weighted @ (model.prior_mean - frame.mean[:-1]), weighted @ root
        # Taylor's expansion of the rest. Each row has a factor τ, and log-odds that grow as τ.
        for block in model.with_rows(~bends).blocks(len(root)):
            successes, trials, _, _ = block.likelihood.as_counts()
            u, axes = frame.log_odds(block)
            moves, p = axes + np.outer(u, along), sigmoid(u)
            residual = successes - trials * p
            slope += residual @ moves + len(u) * along
            curvature += (moves.T * trials * p * (1 - p)) @ moves
            curvature -= np.outer(residual @ moves, along) + np.outer(along, residual @ axes)
        return cls(model, frame, model.with_rows(bends), slope, curvature)

    def log_density(self, z: np.ndarray) -> np.ndarray:
        beta, theta = self.frame(z)
        quadratic = np.vecdot(z, self.slope - z @ self.curvature / 2)
        return quadratic + self.kept.log_likelihood(beta, theta) + self.kept.log_prior(theta)

    def log_weight(self, z: np.ndarray) -> np.ndarray:
        """How far the true log posterior lies above the stand-in's, up to a constant."""
        gaps = []
        for some in np.array_split(z, len(z) // 512 + 1):
            beta, theta = self.frame(some)
            prior = self.model.log_prior(theta) - self.model.penalty(beta)
            gaps.append(self.model.log_likelihood(beta, theta) + prior - self.log_density(some))
        return np.concatenate(gaps)


def _gaps(model: Model, frame: Frame, visited: np.ndarray) -> np.ndarray:
    """In SDs of each row's log-odds, how near the visits came to where it bends."""
    gaps = []
    for block in model.blocks(len(visited)):
        (u, axes), trials = frame.log_odds(block), block.likelihood.as_counts().trials
        moves = axes + np.outer(u, frame.root[-1])
        sd, reached = np.linalg.norm(moves, axis=1), u + visited @ moves.T
        nearest = np.maximum(reached.min(axis=0), -reached.max(axis=0))
        # The more rows there are, the dearer it is to correct a slight bend by weighing them all.
        bend = trials * sigmoid(u) * sigmoid(-u) * sd**4
        is_quadratic = (sd < NARROW) & (bend < len(model.labels) / len(model.design))
        gaps.append(np.where(is_quadratic, np.inf, (nearest - FAR - np.log1p(trials)) / sd))
    return np.concatenate(gaps)
