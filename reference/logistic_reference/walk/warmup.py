"""Bring the chains to the posterior, and fit their frame, warp, step and stand-in to it."""

from dataclasses import replace

import numpy as np
import scipy

from ..mixture import Mixture
from ..model import Binomial, Model
from .chains import CHAINS, REPLICATES, Chains
from .standin import Frame, StandIn
from .warp import STRAIGHT, Warp

MAX_STAGES = 30
SETTLED = 0.1  # in SDs, the most that a last stage may move or stretch an axis
SOFT = 10  # an SD of log-odds at which a cliff is still easy to climb


def warmed_up(model: Model, mixture: Mixture) -> Chains | None:
    """None if they never settle. Cliffs are softened at first, as a chain may start beyond one."""
    frame, z = _start(model, mixture)
    visits, warp, steps, rng = z, STRAIGHT, np.full(2, 0.2), np.random.default_rng(0)
    for sharpest in (SOFT, np.inf):
        for _ in range(MAX_STAGES):
            standin = StandIn.near(_softened(model, frame, sharpest), frame, visits[-2 * CHAINS :])
            chains = Chains(standin, warp, visits[-CHAINS:], steps, rng)
            visits = _stage(chains)
            shift = visits.mean(axis=0)
            # A triangular root keeps each axis with one coefficient, and so with a level's cliff.
            stretch = np.linalg.cholesky(np.cov(visits.T) + 1e-4 * np.eye(len(shift)))
            frame = Frame(frame.mean + frame.root @ shift, frame.root @ stretch)
            visits = (visits - shift) @ np.linalg.inv(stretch).T
            warp = Warp.fitted(visits)
            if np.abs([shift, np.log(np.diag(stretch))]).max() < SETTLED:
                break
        else:
            return None
    return chains


def _start(model: Model, mixture: Mixture) -> tuple[Frame, np.ndarray]:
    """Each replicate starts at its own θ, so modes that the chains cannot cross show as error."""
    parts, top = mixture.parts, mixture.log_mass.argmax()
    size = len(model.labels) + (model.pinned_theta is None)
    means = np.column_stack([parts.mean, parts.theta])
    spread = np.sqrt(np.exp(mixture.log_mass) @ (parts.theta - parts.theta[top]) ** 2)
    frame = Frame(means[top], scipy.linalg.block_diag(parts.root[top], spread)[:, :size])
    starts = means[np.arange(CHAINS) % REPLICATES * len(means) // REPLICATES] - means[top]
    return frame, np.linalg.solve(frame.root[:size], starts.T[:size]).T


def _stage(chains: Chains) -> np.ndarray:
    """The later visits of a short walk, followed by where each chain now stands."""
    start, log_weight = chains.z, chains.standin.log_weight
    visits = chains.advance(24, tune=True)[8 * CHAINS :]
    # A chain that went over a cliff which the stand-in lacked must go back.
    end, chains.z = chains.z, start
    chains.move(end, log_weight(end) - log_weight(start))
    if chains.standin.model.pinned_theta is not None:
        # A log-concave posterior has no mass this far below its peak, so these chains are lost.
        height = chains.standin.log_density(chains.z)
        chains.z[height < height.max() - 20 - 2 * start.shape[1]] = chains.z[height.argmax()]
    return np.vstack([visits, chains.z])


def _softened(model: Model, frame: Frame, sharpest: float) -> Model:
    """With each row shrunk until the SD of its log-odds is at most `sharpest`."""
    if not isinstance(model.likelihood, Binomial):
        return model
    sds = np.linalg.norm(model.design @ frame.root[:-1], axis=1, keepdims=True)
    return replace(model, design=model.design / np.maximum(sds / sharpest, 1))
