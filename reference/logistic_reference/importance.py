"""Step 3. Weigh quasi-random points by the true posterior, to learn the mixture's error."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy

from .conditional import times
from .errors import beyond_floating_point
from .mixture import Mixture, leverage
from .model import Model

REPLICATES = 16  # independent sequences: their disagreement measures the error
BATCH = 256


class Points(NamedTuple):
    """Weighted points. Point i belongs to replicate i % REPLICATES."""

    part: np.ndarray  # which θ of the mixture
    z: np.ndarray  # β in the standard units of that part
    beta: np.ndarray
    excess: np.ndarray  # weight under the posterior less that under the mixture

    @property
    def far_off(self) -> bool:
        """Whether the posterior's centre is over half an SD from the mixture's, in any column."""
        return bool(np.abs(self.excess @ self.z).max() > 0.5)


def draw(model: Model, mixture: Mixture, count: int, seed: int = 0) -> Points:
    parts, size = mixture.parts, len(model.labels)
    generate = _kept_points if count * size <= 2**17 else _standard_points
    uniform, z = generate(count, size, seed)
    # A θ that has little mass but adds much to a variance is visited more often.
    chance = scipy.special.softmax(mixture.log_mass + leverage(parts, mixture.log_mass))
    part = np.searchsorted(np.cumsum(chance)[:-1], uniform)

    beta, log_true = np.empty_like(z), np.empty(count)
    for first in range(0, count, BATCH):
        batch = slice(first, first + BATCH)
        chosen = parts.take(part[batch])
        beta[batch] = chosen.mean + times(chosen.root, z[batch])
        log_true[batch] = model.log_likelihood(beta[batch], chosen.theta)
    log_true -= model.penalty(beta)
    log_true += (mixture.log_prior_mass + np.linalg.slogdet(parts.root)[1])[part]

    square, degrees = np.vecdot(z, z), _degrees(size)
    log_proposal = np.log(chance)[part] - (degrees + size) / 2 * np.log1p(square / degrees)
    weight = scipy.special.softmax(log_true - log_proposal)
    rough = scipy.special.softmax(mixture.log_mass[part] - square / 2 - log_proposal)
    return Points(part, z, beta, weight - rough)


def recentre(mixture: Mixture, points: Points) -> Mixture:
    """Move and stretch every part alike, towards the moments that the points found."""
    z, excess, parts = points.z, points.excess, mixture.parts
    shift = excess @ z
    if not np.isfinite(shift).all():
        raise beyond_floating_point()
    change, axes = np.linalg.eigh((z.T * excess) @ z - np.outer(shift, shift))
    # Few effective points in many dimensions make noise that looks like a change: discount it.
    noise = np.sqrt(np.sum((excess * np.vecdot(z, z)) ** 2) / len(shift))
    change *= change**2 / (change**2 + 4 * noise**2 + 1e-300)
    shift /= 1 + len(shift) * excess @ excess
    stretch = axes * np.sqrt((1 + change).clip(min=1 / 4))
    moved = parts._replace(mean=parts.mean + parts.root @ shift, root=parts.root @ stretch)
    return mixture._replace(parts=moved)


def _degrees(size: int) -> int:
    """Any Student t covers a log-concave posterior's tails. Heavy ones waste many dimensions."""
    return 3 + size // 4


def _standard_points(count: int, size: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Uniforms that pick θ, and Student t vectors, from scrambled Sobol sequences."""
    streams = np.random.default_rng([count, seed]).spawn(REPLICATES)
    engines = (scipy.stats.qmc.Sobol(size + 2, rng=stream) for stream in streams)
    cube = np.hstack([engine.random(count // REPLICATES) for engine in engines])
    cube = cube.reshape(count, size + 2) + 2.0**-31  # Sobol points can be exactly 0
    stretch = np.sqrt(_degrees(size) / scipy.special.chdtri(_degrees(size), cube[:, -2]))
    return cube[:, -1], scipy.special.ndtri(cube[:, :size]) * stretch[:, None]


_kept_points = lru_cache(maxsize=32)(_standard_points)
