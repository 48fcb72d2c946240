"""Summaries of a sampler's draws, with their Monte Carlo errors."""

import numpy as np

from logistic_fixtures.answers import Table

QUANTILES = {"0.025quant": 0.025, "0.5quant": 0.5, "0.975quant": 0.975}
# Below this, the estimate of the Monte Carlo error cannot itself be trusted.
LEAST_EFFECTIVE_DRAWS = 400


def summarise(draws: dict[str, np.ndarray]) -> tuple[Table, Table, float | None]:
    """The summaries, their standard errors, and the smallest effective sample size."""
    summaries: Table = {}
    errors: Table = {}
    sizes = []
    for label, chains in draws.items():
        if chains.size < LEAST_EFFECTIVE_DRAWS / 4:
            sizes.append(float(chains.size))
            continue
        summaries[label] = {"mean": float(chains.mean()), "sd": float(chains.std(ddof=1))}
        summaries[label] |= {name: float(np.quantile(chains, p)) for name, p in QUANTILES.items()}
        # A constant has no error, and draws that are not finite fail by their summaries.
        if np.isfinite(chains).all() and np.ptp(chains) > 0:
            errors[label], size = _monte_carlo_errors(chains)
            sizes.append(size)
    return summaries, errors, min(sizes, default=np.inf) if draws else None


def _monte_carlo_errors(chains: np.ndarray) -> tuple[dict[str, float], float]:
    from arviz_stats.base import array_stats

    # ArviZ takes a spread below 1e-15 for a constant, so give it draws of unit spread.
    unit = float(chains.std())
    standard = (chains - chains.mean()) / unit
    errors = {name: array_stats.mcse(standard, method=name) for name in ("mean", "sd")}
    for name, p in QUANTILES.items():
        errors[name] = array_stats.mcse(standard, method="quantile", prob=p)
    bulk = array_stats.ess(standard, method="bulk")
    tail = array_stats.ess(standard, method="tail", prob=(0.05, 0.95))
    return {name: unit * float(error) for name, error in errors.items()}, float(min(bulk, tail))
