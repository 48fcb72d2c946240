"""Reading a marginal density that is known at a few points."""

import numpy as np

from logistic_conformance.judging.draws import QUANTILES
from logistic_conformance.judging.outcomes import require

FINE_POINTS = 2001


def _masses(x: np.ndarray, density: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The edges of fine cells and their probabilities, since a coarse grid would blur the SD."""
    from scipy.interpolate import PchipInterpolator

    is_density = len(x) > 2 and np.isfinite(np.append(x, density)).all() and density.max() > 0
    require(is_density and np.all(np.diff(x) > 0), "a marginal is not a density over rising x")
    edges = np.linspace(x[0], x[-1], FINE_POINTS)
    masses = np.diff(PchipInterpolator(x, density).antiderivative()(edges))
    return edges, masses / masses.sum()


def summary_of(x: np.ndarray, density: np.ndarray) -> dict[str, float]:
    edges, masses = _masses(x, density)
    centres, below = (edges[1:] + edges[:-1]) / 2, np.cumulative_sum(masses, include_initial=True)
    mean = float(centres @ masses)
    quantiles = {name: float(np.interp(p, below, edges)) for name, p in QUANTILES.items()}
    return {"mean": mean, "sd": float(np.sqrt((centres - mean) ** 2 @ masses)), **quantiles}


def mass_below(value: float, x: np.ndarray, density: np.ndarray) -> float:
    edges, masses = _masses(x, density)
    return float(np.interp(value, edges, np.cumulative_sum(masses, include_initial=True)))
