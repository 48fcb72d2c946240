"""Step 4. Where the weights are too uneven, count the visits of Markov chains instead.

The points that weighing needs multiply with each cliff in the posterior. A walk's steps only add.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy

from ..marginals import MAX_DRAW, Draw, Marginal
from ..mixture import Mixture
from ..model import Model
from .chains import CHAINS, REPLICATES
from .standin import StandIn
from .warmup import warmed_up


def walk(model: Model, mixture: Mixture) -> Iterator[Draw]:
    """Draws without end from the same chains, or none if the chains never settle."""
    if model.pinned_theta is not None:
        model = replace(model, log_prior=np.zeros_like)
    if (chains := warmed_up(model, mixture)) is None:
        return
    standin, size = chains.standin, chains.z.shape[1]
    mean, sd = standin.frame.mean, np.linalg.norm(standin.frame.root, axis=1)
    gaussians = [Marginal.of_gaussians(mean[[j]], sd[[j]], np.ones(1)) for j in range(size)]
    # Here the visits carry all the mass, and the Gaussians only lend their grids.
    empty = [replace(each, excess=-each.rough) for each in gaussians]
    if model.pinned_theta is None:
        empty[-1] = replace(empty[-1], x=np.exp(empty[-1].x))
    while True:
        z = chains.advance(MAX_DRAW // (size + 4) // CHAINS)
        yield Draw.of(empty, *standin.frame(z), _weights(standin, z), REPLICATES, chains.cost)


def least_work(model: Model) -> float:
    """In rows: the visits that any walk needs if it keeps few rows, and its warm-up on them all."""
    return 2**21 * (50 * len(model.labels) + 150) + 2**13 * model.cost


def _weights(standin: StandIn, z: np.ndarray) -> np.ndarray:
    """Equal weights, except that a spaced few are weighed by every row to undo the stand-in."""
    unevenness = np.std(CHAINS * scipy.special.softmax(standin.log_weight(z[:CHAINS]))) + 1e-9
    saving = np.sqrt(standin.model.cost / standin.kept.cost)
    # The spacing that buys a given error most cheaply. It is odd, so it meets every replicate.
    spacing = int(np.fmin(1 + saving / unevenness / 2, len(z) / REPLICATES)) | 1
    some = scipy.special.softmax(standin.log_weight(z[::spacing]))
    weight = np.full(len(z), 1 / len(z))
    weight[::spacing] += some - 1 / len(some)
    return weight
