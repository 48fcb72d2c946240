"""Step 2. Lay Gaussians along θ wherever there is mass, second modes and tails included."""

from typing import NamedTuple

import numpy as np
import scipy

from .conditional import Gaussians, gaussians_at, least_squares
from .errors import PyINLAError, beyond_floating_point
from .model import Model

DEPTH = 14.0  # what lies this far below the top, in log density, is left out
THETA_LIMIT = 150.0
MAX_NODES = 600
SUBDIVISIONS = 16


class Mixture(NamedTuple):
    """The approximate posterior: θ on a fine grid, and a Gaussian for β at each value."""

    parts: Gaussians
    log_mass: np.ndarray  # the masses add up to 1
    log_prior_mass: np.ndarray  # the prior density of θ times the grid's spacing


def approximate(model: Model) -> Mixture:
    beta, mean, root = least_squares(model)
    theta = _first_theta(model, beta) if model.pinned_theta is None else model.pinned_theta
    nodes = gaussians_at(model, np.array([theta], dtype=float), mean[None], root[None])
    if model.pinned_theta is not None:
        _check_rounding(nodes, nodes.log_evidence)
        return Mixture(nodes, np.zeros(1), np.zeros(1))

    new = theta + min(1.6 / np.sqrt(len(model.design)), 0.5) * np.array([-4, -3, -2, -1, 1, 2, 3])
    while len(new):
        nodes = _with_nodes(model, nodes, new)
        height = nodes.log_evidence + model.log_prior(nodes.theta)
        _check_rounding(nodes, height)
        # A θ with little mass still matters if it adds much to a variance.
        depth = height.max() - height - leverage(nodes, height + np.log(np.gradient(nodes.theta)))
        new = np.append(_beyond(model, nodes, depth, beta), _between(nodes.theta, height, depth))
    return _interpolate(model, nodes, depth)


def leverage(parts: Gaussians, log_mass: np.ndarray) -> np.ndarray:
    """log(1 + the most that a unit of mass at each θ adds to a variance, as a share of it)."""
    mass = scipy.special.softmax(log_mass)
    means = np.column_stack([parts.mean, np.exp(parts.theta)])
    squares = (means - mass @ means) ** 2
    squares[:, :-1] += np.vecdot(parts.root, parts.root)
    return np.log1p(np.max(squares / (mass @ squares + 1e-300), axis=1)).clip(max=200)


def _first_theta(model: Model, beta: np.ndarray) -> float:
    """The best θ for the least-squares β. This is why a free θ has no use for `initial`."""

    def cost(value: float) -> float:
        theta = np.array([value])
        return -np.arcsinh(model.log_likelihood(beta[None], theta) + model.log_prior(theta))[0]

    accuracy = {"xatol": 0.3 / np.sqrt(len(model.design))}
    bounds = (-THETA_LIMIT, THETA_LIMIT)
    return scipy.optimize.minimize_scalar(cost, bounds=bounds, options=accuracy).x


def _with_nodes(model: Model, nodes: Gaussians, new: np.ndarray) -> Gaussians:
    if np.abs(new).max() > THETA_LIMIT or len(nodes.theta) > MAX_NODES:
        raise PyINLAError(
            f"the posterior of log precision is improper, or reaches past ±{THETA_LIMIT:g}, so its "
            "moments cannot be computed; rescale the data, pin the precision or firm up its prior"
        )
    nearest = nodes.take(np.abs(new[:, None] - nodes.theta).argmin(axis=1))
    added = gaussians_at(model, new, nearest.mean, nearest.root)
    nodes = Gaussians(*map(np.concatenate, zip(nodes, added, strict=True)))
    return nodes.take(np.argsort(nodes.theta))


def _beyond(model: Model, nodes: Gaussians, depth: np.ndarray, beta: np.ndarray) -> list[float]:
    """A new θ past each end, unless even a hopeful forecast finds no mass out there.

    When the prior on β fights the data there can be two modes. At low τ, β obeys the prior and
    wins back its penalty. At high τ it obeys the data, across a valley no deeper than the penalty
    for doing so. That is doubled, as the least-squares β only estimates it, and capped at more
    than the rows could ever repay.
    """
    left, right, fitted = model.penalty(np.array([nodes.mean[0], nodes.mean[-1], beta]))
    valley = min(2 * max(right, fitted), 100 * len(model.design))
    new = []
    for end, inner, hope in ((0, 1, left), (-1, -2, valley)):
        gap = nodes.theta[end] - nodes.theta[inner]
        ahead = np.sign(gap) * np.append(0, abs(gap) * (40 / abs(gap)) ** np.linspace(0, 1, 60))
        slope = (nodes.log_evidence[end] - nodes.log_evidence[inner]) / gap
        prior = model.log_prior(nodes.theta[end] + ahead)
        if depth[end] - hope - np.max(slope * ahead + prior - prior[0]) < DEPTH:
            new.append(nodes.theta[end] + np.clip(1.5 * gap, -1, 1))
    return new


def _between(theta: np.ndarray, height: np.ndarray, depth: np.ndarray) -> np.ndarray:
    """The midpoint of each gap that matters, or may hide a peak, and bends too much to bridge."""
    gaps = np.diff(theta)
    slopes = np.diff(height) / gaps
    bend = np.pad(np.abs(np.diff(slopes)) / (gaps[1:] + gaps[:-1]), 1, mode="edge")
    sag = np.maximum(bend[1:], bend[:-1]) * gaps**2
    depth = np.minimum(depth[1:], depth[:-1]).clip(min=0)
    peak = np.pad((slopes[:-1] > 0) & (slopes[1:] < 0), 1)
    matters = depth < DEPTH + np.where(peak[1:] | peak[:-1], 4 * sag, 0)
    return (theta[:-1] + gaps / 2)[matters & (sag > 2.5 + depth / 2)]


def _interpolate(model: Model, nodes: Gaussians, depth: np.ndarray) -> Mixture:
    """Subdivide the gaps that matter. The prior is exact on this grid, so it may have a kink."""
    left = np.flatnonzero(np.minimum(depth[1:], depth[:-1]) < DEPTH).repeat(SUBDIVISIONS)
    share = (np.arange(len(left)) % SUBDIVISIONS + 0.5) / SUBDIVISIONS
    theta, mean, root = (
        (field[left].T * (1 - share) + field[left + 1].T * share).T for field in nodes[:3]
    )
    relative = nodes.log_evidence - nodes.log_evidence[depth.argmin()]
    slopes = np.gradient(relative, nodes.theta, edge_order=2)
    evidence = scipy.interpolate.CubicHermiteSpline(nodes.theta, relative, slopes)(theta)
    # The cap is for the edges of a valley that was left out.
    spacing = np.minimum(np.gradient(theta), 4 * np.diff(nodes.theta)[left] / SUBDIVISIONS)
    log_prior_mass = model.log_prior(theta) + np.log(spacing)
    log_mass = scipy.special.log_softmax(evidence + log_prior_mass)
    return Mixture(Gaussians(theta, mean, root, evidence), log_mass, log_prior_mass)


def _check_rounding(nodes: Gaussians, height: np.ndarray) -> None:
    """Refuse a posterior in which the last digit of β, of θ or of the log density would show."""
    top = height.argmax()
    in_sds = np.linalg.solve(nodes.root[top], np.diag(np.spacing(nodes.mean[top])))
    if not (
        np.abs(in_sds).max() < 2e-3
        and np.all(np.diff(nodes.theta) > 1e-10)
        and np.spacing(abs(height[top])) < 0.2
    ):
        raise beyond_floating_point()
