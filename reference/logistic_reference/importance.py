"""Step 3. Weigh quasi-random points by the true posterior, to learn the mixture's error."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy

from .conditional import log_posterior
from .mixture import Mixture, leverage
from .model import Model

REPLICATES = 8  # independent sequences: their disagreement measures the error
DEGREES = 6  # of the Student t, whose tails cover those of any log-concave posterior
BATCH = 128


class Points(NamedTuple):
    """Point i belongs to replicate i % REPLICATES."""

    part: np.ndarray  # which θ of the mixture
    z: np.ndarray  # β in the standard units of that part
    beta: np.ndarray
    log_true: np.ndarray  # log(posterior / proposal)
    log_mixture: np.ndarray  # log(mixture / proposal)


def draw(model: Model, mixture: Mixture, start: int, stop: int) -> Points:
    """Points start to stop of one fixed sequence."""
    parts, size = mixture.parts, len(model.labels)
    uniform, z = (_kept_points if stop <= 2**13 else _standard_points)(size, start, stop)
    # A θ that has little mass but adds much to a variance is visited more often.
    chance = scipy.special.softmax(mixture.log_mass + leverage(parts, mixture.log_mass))
    part = np.minimum(np.searchsorted(np.cumsum(chance), uniform), len(chance) - 1)
    beta, log_true = np.empty_like(z), np.empty(len(z))
    for first in range(0, len(z), BATCH):
        batch = slice(first, first + BATCH)
        chosen = parts.take(part[batch])
        beta[batch] = chosen.mean + np.einsum("kij,kj->ki", chosen.root, z[batch])
        log_true[batch] = log_posterior(model, beta[batch], chosen.theta)
    log_true += (mixture.log_prior_mass + np.log(np.einsum("kii->ki", parts.root)).sum(1))[part]
    radius = np.einsum("ki,ki->k", z, z)
    log_proposal = np.log(chance[part]) - (DEGREES + size) / 2 * np.log1p(radius / DEGREES)
    log_mixture = mixture.log_mass[part] - radius / 2
    return Points(part, z, beta, log_true - log_proposal, log_mixture - log_proposal)


def _standard_points(size: int, start: int, stop: int) -> tuple[np.ndarray, np.ndarray]:
    """A uniform that picks θ, and a Student t vector, from scrambled Sobol sequences."""
    cube = np.empty(((stop - start) // REPLICATES, REPLICATES, size + 2))
    for seed in range(REPLICATES):
        engine = scipy.stats.qmc.Sobol(size + 2, rng=seed)
        if start:
            engine.fast_forward(start // REPLICATES)
        cube[:, seed] = engine.random(len(cube)) + 2.0**-31
    flat = cube.reshape(-1, size + 2)
    stretch = np.sqrt(DEGREES / scipy.special.chdtri(DEGREES, flat[:, -2]))
    return flat[:, -1], scipy.special.ndtri(flat[:, :size]) * stretch[:, None]


_kept_points = lru_cache(maxsize=32)(_standard_points)
