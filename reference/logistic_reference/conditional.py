"""Step 1. Given θ, the posterior of β is log-concave: find a Gaussian close to it.

This is Newton's method, with each row's slope and curvature measured across the spread of its η
rather than at a point. With much data that is the Laplace approximation. It stays sensible where
the curvature at the mode does not: beside the cliff of separated data, or on the plateau between
two rows when τ is far too large for them. Steps are taken in the standard units of the current
Gaussian, so the units and collinearity of the columns do not matter.
"""

from typing import NamedTuple

import numpy as np

from .errors import beyond_floating_point
from .model import Model

MAX_STEPS = 200  # a Gaussian that has not settled only costs more points later


class Gaussians(NamedTuple):
    """β | θ ≈ mean + root·z for standard normal z, at each of several θ."""

    theta: np.ndarray
    mean: np.ndarray
    root: np.ndarray
    log_evidence: np.ndarray  # log p(y | θ), roughly and up to a constant

    def take(self, index: np.ndarray) -> "Gaussians":
        return Gaussians(*(field[index] for field in self))


def least_squares(model: Model) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A first β from the data alone; then a first mean and root, which heed the prior too."""
    design, target = model.design, model.likelihood.guess()
    gram, moment = design.T @ design, design.T @ target
    root = _inverse_root(gram)
    beta = root @ (root.T @ moment)
    variance = max(np.var(target - design @ beta), 1e-12 * np.max(target**2)) or 1.0
    root = _inverse_root(gram / variance + np.diag(model.prior_precision))
    pull = model.prior_precision * model.prior_mean
    return beta, root @ (root.T @ (moment / variance + pull)), root


def gaussians_at(model: Model, theta: np.ndarray, mean: np.ndarray, root: np.ndarray) -> Gaussians:
    """Improve a first mean and root for each θ, all at once, until they settle."""
    found = Gaussians(theta, mean.copy(), root.copy(), np.zeros(len(theta)))
    pace, heading = np.ones((len(theta), 1)), np.zeros((len(theta), root[0].size + len(mean[0])))
    moving = np.arange(len(theta))
    for _ in range(MAX_STEPS):
        now = found.take(moving)
        height, gradient, curvature = _quadratic(model, now)
        values, vectors = np.linalg.eigh(curvature)
        values = values.clip(min=1 / 4)  # so the spread at most doubles in a step
        step = times(vectors, times(vectors.mT, gradient) / values)
        gain = np.vecdot(step, gradient) / 2
        log_volume = np.linalg.slogdet(now.root)[1] - np.log(values).sum(axis=1) / 2
        found.log_evidence[moving] = height + gain.clip(max=1) + log_volume
        if gain.max() > 0.5:
            step = _shorten(model, now, step, floor=height - values.sum(axis=1) / 2)
        log_stretch = -np.log(values.clip(max=9)) / 2

        # Beside a cliff full steps bounce, so slow down whenever the direction turns back.
        change = np.hstack([step, _symmetric(vectors, log_stretch).reshape(len(step), -1)])
        change /= np.linalg.norm(change, axis=1, keepdims=True) + 1e-300
        turned = np.vecdot(change, heading[moving])[:, None] < -0.5
        pace[moving] = np.minimum(pace[moving] * np.where(turned, 0.5, 1.3), 1)
        heading[moving] = change

        found.mean[moving] += times(now.root, step * pace[moving])
        found.root[moving] = now.root @ _symmetric(vectors, np.exp(log_stretch * pace[moving]))
        unsettled = np.maximum(gain, np.abs(log_stretch).max(axis=1)) > 0.05
        moving = moving[unsettled & (pace[moving, 0] > 1e-3)]
        if not len(moving):
            break
    # Triangular roots vary smoothly with θ, so they can be interpolated.
    lower = np.linalg.qr(found.root.mT).R.mT
    return found._replace(root=lower * np.sign(np.linalg.diagonal(lower))[:, None])


def _quadratic(model: Model, now: Gaussians) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The log posterior at the mean, with its gradient and (negated) curvature in z."""
    weighted = now.root.mT * model.prior_precision
    height = -model.penalty(now.mean)
    gradient = times(weighted, model.prior_mean - now.mean)
    curvature = weighted @ now.root
    for block in model.blocks(len(now.theta)):
        eta, columns = now.mean @ block.design.T, now.root.mT @ block.design.T
        # η and η ± √3 SDs are the three points of the Gauss–Hermite rule.
        reach = np.sqrt(3 * np.einsum("kin,kin->kn", columns, columns)) + 1e-150
        below, at, above = (
            block.likelihood.log_density(point, now.theta[:, None])
            for point in (eta - reach, eta, eta + reach)
        )
        height += at.sum(axis=1)
        gradient += times(columns, (above - below) / (2 * reach))
        curvature += (columns * ((2 * at - above - below) / reach**2)[:, None]) @ columns.mT
    if not (np.isfinite(height).all() and np.isfinite(curvature).all()):
        raise beyond_floating_point()
    return height, gradient, curvature


def _shorten(model: Model, now: Gaussians, step: np.ndarray, floor: np.ndarray) -> np.ndarray:
    """Halve each step until it ends no lower than a typical point of the current Gaussian."""
    for _ in range(60):
        beta = now.mean + times(now.root, step)
        safe = model.log_likelihood(beta, now.theta) - model.penalty(beta) >= floor
        if safe.all():
            break
        step = np.where(safe[:, None], step, step / 2)
    return step


def _inverse_root(matrix: np.ndarray) -> np.ndarray:
    """R with R·Rᵀ the inverse, which is merely large along directions that are singular."""
    if not np.isfinite(matrix).all():
        raise beyond_floating_point()
    sizes = np.sqrt(np.where(np.diag(matrix) > 0, np.diag(matrix), 1))
    values, vectors = np.linalg.eigh(matrix / sizes / sizes[:, None])
    return vectors / np.sqrt(values.clip(min=1e-12)) / sizes[:, None]


def times(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.einsum("kij,kj->ki", matrices, vectors)


def _symmetric(vectors: np.ndarray, values: np.ndarray) -> np.ndarray:
    return vectors * values[:, None] @ vectors.mT
