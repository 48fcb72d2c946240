"""Step 2. Lay Gaussians along θ wherever there is mass, second modes and tails included."""

from typing import NamedTuple

import numpy as np
import scipy

from .conditional import Gaussians, gaussians_at, least_squares, log_posterior
from .errors import PyINLAError
from .model import Model

DEPTH = 14.0  # what lies this far below the top, in log density, is left out
THETA_LIMIT = 150.0
MAX_NODES = 600
SUBDIVISIONS = 16


class Mixture(NamedTuple):
    """The approximate posterior: θ on a fine grid, and a Gaussian for β at each value."""

    parts: Gaussians
    log_mass: np.ndarray  # adds up to 1 when exponentiated
    log_prior_mass: np.ndarray  # the prior density of θ times the grid's spacing


def approximate(model: Model) -> Mixture:
    beta, root = least_squares(model)
    theta = _first_theta(model, beta) if model.pinned_theta is None else model.pinned_theta
    nodes = gaussians_at(model, np.array([theta]), beta[None], root[None])
    if model.pinned_theta is not None:
        return Mixture(nodes, np.zeros(1), np.zeros(1))
    new = theta + min(1.6 / np.sqrt(len(model.design)), 0.5) * np.array([-4, -3, -2, -1, 1, 2, 3])
    while len(new):
        if np.abs(new).max() > THETA_LIMIT or len(nodes.theta) > MAX_NODES:
            raise PyINLAError(
                "the posterior of the precision is improper, or has too heavy a tail for its "
                "moments to be computed; use a firmer prior on the precision, or pin it"
            )
        nearest = nodes.take(np.abs(new[:, None] - nodes.theta).argmin(axis=1))
        added = gaussians_at(model, new, nearest.mean, nearest.root)
        nodes = Gaussians(*map(np.concatenate, zip(nodes, added, strict=True)))
        nodes = nodes.take(np.argsort(nodes.theta))
        new = np.concatenate([_beyond(model, nodes), _between(model, nodes)])
    return _interpolate(model, nodes)


def leverage(parts: Gaussians, log_mass: np.ndarray) -> np.ndarray:
    """log(1 + the most that a unit of mass at each θ adds to a variance, as a share of it)."""
    mass = scipy.special.softmax(log_mass)
    means = np.column_stack([parts.mean, np.exp(parts.theta)])
    squares = (means - mass @ means) ** 2
    squares[:, :-1] += parts.sd**2
    return np.log1p(np.max(squares / (mass @ squares + 1e-300), axis=1))


def _first_theta(model: Model, beta: np.ndarray) -> float:
    """The best θ for the least-squares β. A free θ ignores `initial`, which cannot matter."""

    def cost(value: float) -> float:
        theta = np.array([value])
        return -np.arcsinh(log_posterior(model, beta[None], theta) + model.log_prior(theta))[0]

    accuracy = {"xatol": 0.3 / np.sqrt(len(model.design))}
    bounds = (-THETA_LIMIT, THETA_LIMIT)
    return scipy.optimize.minimize_scalar(cost, bounds=bounds, options=accuracy).x


def _depths(model: Model, nodes: Gaussians) -> tuple[np.ndarray, np.ndarray]:
    height = nodes.log_evidence + model.log_prior(nodes.theta)
    bonus = np.minimum(leverage(nodes, height + np.log(np.gradient(nodes.theta))), 200)
    return height, height.max() - height - bonus


def _beyond(model: Model, nodes: Gaussians) -> np.ndarray:
    """New θ past each end, unless even a hopeful forecast finds no mass out there."""
    _, depth = _depths(model, nodes)
    penalty, new = model.penalty(nodes.mean), []
    for end, inner in ((0, 1), (-1, -2)):
        gap = nodes.theta[end] - nodes.theta[inner]
        ahead = np.sign(gap) * np.append(0, np.geomspace(abs(gap), 40, 60))
        slope = (nodes.log_evidence[end] - nodes.log_evidence[inner]) / gap
        prior = model.log_prior(nodes.theta[end] + ahead)
        rise = np.max(slope * ahead + prior - prior[0])
        # Where β is giving way to its prior, a second mode could win back the whole penalty.
        if penalty[end] < penalty[inner]:
            rise += penalty[end]
        if depth[end] - rise < DEPTH:
            new.append(nodes.theta[end] + np.clip(1.5 * gap, -1, 1))
    return np.array(new)


def _between(model: Model, nodes: Gaussians) -> np.ndarray:
    """Midpoints around each node that matters or is a peak, where the curve bends too much."""
    height, depth = _depths(model, nodes)
    gaps = np.diff(nodes.theta)
    slopes = np.diff(height) / gaps
    bend = np.pad(np.abs(np.diff(slopes)) / (gaps[1:] + gaps[:-1]), 1, mode="edge")
    sag = np.maximum(bend[1:], bend[:-1]) * gaps**2
    shallowest = np.maximum(np.minimum(depth[1:], depth[:-1]), 0)
    peak = np.pad((slopes[:-1] > 0) & (slopes[1:] < 0), 1)
    matters = (shallowest < DEPTH) | ((peak[1:] | peak[:-1]) & (shallowest < DEPTH + 4 * sag))
    return (nodes.theta[:-1] + gaps / 2)[matters & (sag > 2.5 + shallowest / 2)]


def _interpolate(model: Model, nodes: Gaussians) -> Mixture:
    _, depth = _depths(model, nodes)
    left = np.flatnonzero(np.minimum(depth[1:], depth[:-1]) < DEPTH).repeat(SUBDIVISIONS)
    share = (np.arange(len(left)) % SUBDIVISIONS + 0.5) / SUBDIVISIONS
    theta, mean, root = (
        (field[left].T * (1 - share) + field[left + 1].T * share).T for field in nodes[:3]
    )
    slopes = np.gradient(nodes.log_evidence, nodes.theta, edge_order=2)
    evidence = scipy.interpolate.CubicHermiteSpline(nodes.theta, nodes.log_evidence, slopes)(theta)
    spacing = np.minimum(np.gradient(theta), 4 * np.diff(nodes.theta)[left] / SUBDIVISIONS)
    log_prior_mass = model.log_prior(theta) + np.log(spacing)
    log_mass = scipy.special.log_softmax(evidence + log_prior_mass)
    return Mixture(Gaussians(theta, mean, root, evidence), log_mass, log_prior_mass)
