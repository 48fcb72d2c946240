"""The force that steers the chains. A wrong one would only slow them, so it may cut corners."""

from collections.abc import Callable

import numpy as np

from .standin import StandIn


def force_of(standin: StandIn, blur: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """The gradient of the stand-in in float32, with no cliff narrower than `blur`."""
    frame, kept = standin.frame, standin.kept
    successes, trials, _, _ = kept.likelihood.as_counts()
    u, axes = frame.log_odds(kept)
    widening = np.linalg.norm(blur * axes, axis=1).clip(min=1)
    # Half the log-odds, because sigmoid(u) = (1 + tanh(u/2))/2 and tanh is much faster.
    halves = np.vstack([axes.T, u]) / widening / 2
    # Widening would move a cliff that many trials share, unless they count for fewer.
    share = _crowds(halves, trials).clip(min=1) ** (1 / widening - 1)
    pull, push = halves @ (share * (2 * successes - trials)), (halves * share * trials).T
    halves, pull, push, along, slope, curvature = (
        each.astype(np.float32)
        for each in (halves, pull, push, frame.root[-1], standin.slope, standin.curvature)
    )
    blocks = [slice(first, first + 256) for first in range(0, len(u), 256)]

    def at(z: np.ndarray) -> np.ndarray:
        shift = z @ along
        growth = np.exp(shift)[:, None]
        point = growth * np.column_stack([z, np.ones_like(shift)])
        gradient = pull - sum(np.tanh(point @ halves[:, rows]) @ push[rows] for rows in blocks)
        below, above = kept.log_prior(frame.mean[-1] + shift + [[-5e-4], [5e-4]])
        in_theta = np.vecdot(point, gradient) + len(u) + np.float32(1e3 * (above - below))
        return growth * gradient[..., :-1] + np.outer(in_theta, along) + slope - z @ curvature

    return at


def _crowds(halves: np.ndarray, trials: np.ndarray | float) -> np.ndarray:
    """For each column, the trials of all those that are the same but for rounding and sign."""
    keys = np.abs(np.log(np.arange(len(halves)) + np.pi) @ halves.round())
    _, group = np.unique(keys.round(6), return_inverse=True)
    return np.bincount(group, np.broadcast_to(trials, len(group)))[group]
