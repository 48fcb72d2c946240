"""Step 5. While the error is too large, bring the mixture closer to what the points found."""

import numpy as np

from .errors import beyond_floating_point
from .importance import Draw
from .mixture import Mixture
from .warp import Warp


def adapt(mixture: Mixture, draw: Draw) -> tuple[Mixture, bool]:
    """Move, stretch and warp every part alike. Also whether an axis was over half an SD off."""
    rough, z, parts = draw.rough, draw.true.z, mixture.parts
    weight = _tempered(draw.true.weight, enough=min(60 * z.shape[1], len(z) / 4))
    shift = weight @ z - rough.weight @ rough.z
    if not np.isfinite(shift).all():
        raise beyond_floating_point()
    far_off = bool(np.abs(shift).max() > 0.5)
    squares = (z.T * weight) @ z - (rough.z.T * rough.weight) @ rough.z
    change, axes = np.linalg.eigh(squares - np.outer(shift, shift))

    # Few effective points in many dimensions make noise that looks like a change: discount it.
    excess = weight - rough.weight
    noise = np.sqrt(np.sum((excess * np.vecdot(rough.z, rough.z)) ** 2) / len(shift))
    change *= change**2 / (change**2 + 16 * noise**2 + 1e-300)
    shift /= 1 + len(shift) * excess @ excess

    # A triangular root keeps each axis with one coefficient, so a level's cliff stays on one axis.
    stretch = np.linalg.cholesky(axes * (1 + change).clip(min=1 / 4) @ axes.T)
    moved = parts._replace(mean=parts.mean + parts.root @ shift, root=parts.root @ stretch)
    warp = Warp.fitted((z - shift) @ np.linalg.inv(stretch).T, weight)
    return mixture._replace(parts=moved, warp=warp), far_off


def _tempered(weight: np.ndarray, enough: float) -> np.ndarray:
    """Flatter weights, if these leave too few effective points to learn from."""
    for _ in range(6):
        if 1 / (weight @ weight) > enough:
            break
        weight = np.sqrt(weight) / np.sqrt(weight).sum()
    return weight
