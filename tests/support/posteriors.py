"""Calls to the reference, and summaries to compare its answers with."""

import numpy as np

LEVELS = [0.025, 0.5, 0.975]


def summary_of(distribution):
    quantiles = {f"{level}quant": distribution.ppf(level) for level in LEVELS}
    return {"mean": distribution.mean(), "sd": distribution.std(), **quantiles}


def regression(data, family="logistic", hyper=None, fixed=None, **more):
    model = {"response": "y", "fixed": [name for name in data if name != "y"]}
    control = {"fixed": fixed, "family": {"hyper": [hyper] if hyper else []}}
    return {"model": model, "family": family, "data": data, "control": control, **more}


def summary_on(grid, mass):
    mass = mass / mass.sum()
    quantiles = {f"{p}quant": np.interp(p, mass.cumsum() - mass / 2, grid) for p in LEVELS}
    return {"mean": mass @ grid, "sd": np.sqrt(mass @ (grid - mass @ grid) ** 2), **quantiles}
