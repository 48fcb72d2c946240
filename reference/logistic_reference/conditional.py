"""Step 1. Given θ, the posterior of β is log-concave: find a Gaussian close to it.

This is Newton's method, with each row's slope and curvature measured across the spread of its η
rather than at a point. With much data that is the Laplace approximation. It stays sensible where
the curvature at the mode does not: beside the cliff of separated data, or on the plateau between
two rows when τ is far too large for them.
"""

from typing import NamedTuple

import numpy as np

from .model import Model

MAX_STEPS = 300
CELLS = 2**15  # points × rows to evaluate at once: little memory, and it stays in the cache


class Gaussians(NamedTuple):
    """β | θ ≈ mean + root·z for standard normal z, at each of several θ."""

    theta: np.ndarray
    mean: np.ndarray
    root: np.ndarray
    log_evidence: np.ndarray  # log p(y | θ), roughly and up to a constant

    def take(self, index: np.ndarray | list[int]) -> "Gaussians":
        return Gaussians(*(field[index] for field in self))

    @property
    def sd(self) -> np.ndarray:
        return np.linalg.norm(self.root, axis=2)


def row_blocks(model: Model, points: int) -> list[Model]:
    size = max(CELLS // points, 256)
    return [model.with_rows(slice(i, i + size)) for i in range(0, len(model.design), size)]


def least_squares(model: Model) -> tuple[np.ndarray, np.ndarray]:
    """A first β that heeds the data alone, and a root of its covariance."""
    design, target = model.design, model.likelihood.guess()
    gram = design.T @ design
    sizes = np.sqrt(np.where(np.diag(gram) > 0, np.diag(gram), 1))
    values, vectors = np.linalg.eigh(gram / np.outer(sizes, sizes))
    root = vectors / np.sqrt(np.maximum(values, 1e-12)) / sizes[:, None]
    beta = root @ (root.T @ (design.T @ target))
    spread = max(np.std(target - design @ beta), 1e-6 * np.abs(target).max()) or 1.0
    return beta, root * spread


def gaussians_at(model: Model, theta: np.ndarray, mean: np.ndarray, root: np.ndarray) -> Gaussians:
    """Iterate from a first mean and root for each θ, all at once."""
    mean, root, log_evidence = mean.copy(), root.copy(), np.zeros(len(theta))
    pace, last = np.ones(len(theta)), np.zeros((len(theta), mean.shape[1] * (mean.shape[1] + 1)))
    active = np.arange(len(theta))
    for _ in range(MAX_STEPS):
        t, m, r = theta[active], mean[active], root[active]
        peak, drop, gradient, curvature = _measure(model, t, m, r)
        values, vectors = np.linalg.eigh(curvature)
        values = np.maximum(values, 1 / 4)
        step = np.einsum("kij,kj->ki", vectors, np.einsum("kji,kj->ki", vectors, gradient) / values)
        gain = np.sum(step * gradient, axis=1) / 2
        log_evidence[active] = peak + gain + np.linalg.slogdet(r)[1] - np.log(values).sum(1) / 2
        length = np.ones(len(t))
        for _ in range(60):
            trial = m + np.einsum("kij,kj->ki", r, step * length[:, None])
            worse = gain > 0.5
            if worse.any():
                worse &= ~(log_posterior(model, trial, t) >= peak - drop)
            if not worse.any():
                break
            length[worse] /= 2
        step *= length[:, None]
        stretch = np.maximum(-np.log(values) / 2, -np.log(3))
        change = np.concatenate(
            [step, (vectors * stretch[:, None] @ vectors.mT).reshape(len(t), -1)], 1
        )
        size = np.linalg.norm(change, axis=1)
        turned = np.sum(change * last[active], axis=1) < -0.5 * size
        last[active] = change / (size[:, None] + 1e-300)
        pace[active] = p = np.where(turned, pace[active] / 2, np.minimum(pace[active] * 1.3, 1))
        mean[active] = m + np.einsum("kij,kj->ki", r, step * p[:, None])
        root[active] = r @ (vectors * np.exp(stretch * p[:, None])[:, None] @ vectors.mT)
        active = active[(gain > 0.05) | (np.abs(stretch).max(axis=1) > 0.05)]
        if not len(active):
            break
    # Triangular roots vary smoothly with θ, so they can be interpolated.
    upper = np.linalg.qr(root.mT).R
    return Gaussians(
        theta, mean, upper.mT * np.sign(np.einsum("kii->ki", upper))[:, None], log_evidence
    )


def log_posterior(model: Model, beta: np.ndarray, theta: np.ndarray) -> np.ndarray:
    """log p(y | β, θ) + log p(β)."""
    return sum(b.log_likelihood(beta, theta) for b in row_blocks(model, len(beta))) - model.penalty(
        beta
    )


def _measure(
    model: Model, theta: np.ndarray, mean: np.ndarray, root: np.ndarray
) -> tuple[np.ndarray, ...]:
    weighted = root.mT * model.prior_precision
    peak = -model.penalty(mean)
    gradient = np.einsum("kij,kj->ki", weighted, model.prior_mean - mean)
    curvature = weighted @ root
    for block in row_blocks(model, len(theta)):
        eta, columns = mean @ block.design.T, root.mT @ block.design.T
        reach = np.sqrt(3 * np.einsum("kin,kin->kn", columns, columns)) + 1e-150
        below, at, above = (
            block.likelihood.log_density(point, theta[:, None])
            for point in (eta - reach, eta, eta + reach)
        )
        peak = peak + at.sum(axis=1)
        gradient += (columns @ ((above - below) / (2 * reach))[:, :, None])[:, :, 0]
        curvature += (columns * ((2 * at - above - below) / reach**2)[:, None]) @ columns.mT
    return peak, np.einsum("kii->k", curvature) / 2, gradient, curvature
