"""Step 3. Weigh quasi-random points by the true posterior, to learn the mixture's error."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy

from .mixture import Mixture, leverage
from .model import BLOCK, Model

REPLICATES = 16  # independent sequences: their disagreement measures the error


class Points(NamedTuple):
    """Weighted points. Point i belongs to replicate i % REPLICATES."""

    part: np.ndarray  # which θ of the mixture
    z: np.ndarray  # β in the standard units of that part
    beta: np.ndarray
    weight: np.ndarray


class Draw(NamedTuple):
    """The same points twice, so that most of their noise cancels in the difference."""

    rough: Points  # as drawn, and weighed by the mixture
    true: Points  # warped, and weighed by the posterior


def draw(model: Model, mixture: Mixture, count: int, seed: int = 0) -> Draw:
    parts, size = mixture.parts, len(model.labels)
    generate = _kept_points if count * size <= 2**17 else _standard_points
    uniform, z = generate(count, size, seed)
    # A θ that has little mass but adds much to a variance is visited more often.
    chance = scipy.special.softmax(mixture.log_mass + leverage(parts, mixture.log_mass))
    part = np.searchsorted(np.cumsum(chance)[:-1], uniform)

    warped, log_true = mixture.warp(z)
    both = np.stack([z, warped], axis=1)
    step = max(BLOCK // (len(model.design) + size**2), 256)
    for first in range(0, count, step):
        batch = slice(first, first + step)
        chosen = parts.take(part[batch])
        both[batch] = chosen.mean[:, None] + both[batch] @ chosen.root.mT
        log_true[batch] += model.log_likelihood(both[batch, 1], chosen.theta)
    rough_beta, beta = both.swapaxes(0, 1)
    log_true -= model.penalty(beta)
    log_true += (mixture.log_prior_mass + np.linalg.slogdet(parts.root)[1])[part]

    square, degrees = np.vecdot(z, z), _degrees(size)
    log_proposal = np.log(chance)[part] - (degrees + size) / 2 * np.log1p(square / degrees)
    weight = scipy.special.softmax(log_true - log_proposal)
    rough = scipy.special.softmax(mixture.log_mass[part] - square / 2 - log_proposal)
    return Draw(Points(part, z, rough_beta, rough), Points(part, warped, beta, weight))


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
