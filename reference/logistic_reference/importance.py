"""Step 3. Weigh quasi-random points by the true posterior, to learn the mixture's error."""

import itertools
import math
from collections.abc import Callable, Iterator
from functools import lru_cache

import numpy as np
import scipy

from .conditional import times
from .marginals import MAX_DRAW, Draw, Marginal
from .mixture import Mixture, leverage
from .model import BLOCK, Model

REPLICATES = 16  # independent sequences: their disagreement measures the error


def weigh(model: Model, mixture: Mixture) -> Iterator[Draw]:
    """Ever larger draws, each independent of the last."""
    parts, mass = mixture.parts, np.exp(mixture.log_mass)
    sds = np.linalg.norm(parts.root, axis=2)
    rough = [Marginal.of_gaussians(*each, mass) for each in zip(parts.mean.T, sds.T, strict=True)]
    if model.pinned_theta is None:
        rough.append(Marginal(np.exp(parts.theta), mass, np.zeros_like(mass)))
    # Many rows make each point dear, but also leave the points less to correct.
    count = _power_of_two(np.clip(2**17 / len(model.design), 2**7, 2**11))
    for seed in itertools.count():
        beta, theta, excess = _points(model, mixture, count, seed)
        yield Draw.of(rough, beta, theta, excess, REPLICATES, model.cost)
        count = min(2 * count, _power_of_two(MAX_DRAW / (len(model.labels) + 4)))


def _points(model: Model, mixture: Mixture, count: int, seed: int) -> tuple[np.ndarray, ...]:
    """β, θ, and each point's weight in the posterior less that in the mixture: noise cancels."""
    parts, size = mixture.parts, len(model.labels)
    generate = _kept_points if count * size <= 2**17 else _standard_points
    uniform, z = generate(count, size, seed)
    # A θ that has little mass but adds much to a variance is visited more often.
    chance = scipy.special.softmax(mixture.log_mass + leverage(parts, mixture.log_mass))
    part = np.searchsorted(np.cumsum(chance)[:-1], uniform)

    beta, log_true = np.empty_like(z), np.empty(count)
    step = max(BLOCK // (len(model.design) + size**2), 256)
    for first in range(0, count, step):
        batch = slice(first, first + step)
        chosen = parts.take(part[batch])
        beta[batch] = chosen.mean + times(chosen.root, z[batch])
        log_true[batch] = model.log_likelihood(beta[batch], chosen.theta)
    log_true -= model.penalty(beta)
    log_true += (mixture.log_prior_mass + np.linalg.slogdet(parts.root)[1])[part]

    square, degrees = np.vecdot(z, z), _degrees(size)
    log_proposal = np.log(chance)[part] - (degrees + size) / 2 * np.log1p(square / degrees)
    true = scipy.special.softmax(log_true - log_proposal)
    rough = scipy.special.softmax(mixture.log_mass[part] - square / 2 - log_proposal)
    return beta, parts.theta[part], true - rough


def _power_of_two(at_least: float) -> int:
    return 2 ** math.ceil(math.log2(at_least))


def _degrees(size: int) -> int:
    """Any Student t covers a log-concave posterior's tails. Heavy ones waste many dimensions."""
    return 2 + size


def _standard_points(count: int, size: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Uniforms that pick θ, and Student t vectors, from scrambled Sobol sequences."""
    streams = np.random.default_rng([count, seed]).spawn(REPLICATES)
    engines = (scipy.stats.qmc.Sobol(size + 2, rng=stream) for stream in streams)
    cube = np.hstack([engine.random(count // REPLICATES) for engine in engines])
    cube = cube.reshape(count, size + 2) + 2.0**-31  # Sobol points can be exactly 0
    normal = scipy.special.ndtri(cube[:, 1:])
    # The weights follow a vector's length, so that has a coordinate to itself.
    length, z = np.exp(_log_length(size)(normal[:, 0])), normal[:, 1:]
    return cube[:, 0], z * (length / np.sqrt(np.vecdot(z, z)))[:, None]


@lru_cache
def _log_length(size: int) -> Callable[[np.ndarray], np.ndarray]:
    """Of a Student t vector, from its normal score. The exact quantile function is slow."""
    scores = np.linspace(-6.2, 6.2, 200)
    squares = size * scipy.special.fdtri(size, _degrees(size), scipy.special.ndtr(scores))
    return scipy.interpolate.CubicSpline(scores, np.log(squares) / 2)


_kept_points = lru_cache(maxsize=32)(_standard_points)
