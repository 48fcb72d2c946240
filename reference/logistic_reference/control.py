"""Read `control`: the link, the hyperparameter's entry and the coefficients' priors."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from .errors import options, refusal, unknown
from .model import INTERCEPT
from .priors import DEFAULT_NAME, Prior, power, registered_prior

LINKS = {"logistic": ("default", "identity"), "binomial": ("default", "logit")}
DEFAULT_INITIAL = 1.0
FIXED_DEFAULTS = {"mean.intercept": 0.0, "prec.intercept": 0.0, "mean": 0.0, "prec": 0.001}


def read_family(given: object, family: str) -> tuple[Prior, float | None]:
    """The prior on θ, and its value if it is pinned."""
    settings = options(given, "control['family']", ("hyper", "link", "variant"))
    if "variant" in settings:
        raise refusal(f"control['family']['variant'] is not supported for family {family!r}")
    link = settings.get("link", "default")
    if not isinstance(link, str) or link not in LINKS[family]:
        raise unknown(f"{family} link", link, LINKS[family])
    entries = settings.get("hyper", [])
    if not isinstance(entries, list | tuple):
        raise refusal("control['family']['hyper'] must be a list, such as [{'id': 'prec'}]")
    if family == "binomial":
        if entries:
            raise refusal("family 'binomial' has no hyperparameter, so 'hyper' must be empty")
        return power(0), 0.0
    if len(entries) > 1:
        raise refusal(f"family 'logistic' has one hyperparameter, but 'hyper' has {len(entries)}")
    return _read_hyper(entries[0] if entries else None)


def _read_hyper(given: object) -> tuple[Prior, float | None]:
    entry = options(given, "hyper", ("id", "prior", "param", "initial", "fixed"))
    if str(entry.get("id", "prec")).lower() != "prec":
        raise unknown("hyperparameter id", entry["id"], ["prec"])
    param = entry.get("param")
    if param is not None:
        if not pd.api.types.is_list_like(param, allow_sets=False) or isinstance(param, Mapping):
            raise refusal(f"param must be a list of numbers, not {param!r}")
        param = [_number(value, "each value of param") for value in param]
    prior = registered_prior(entry.get("prior", DEFAULT_NAME), param)
    initial = _number(entry.get("initial", DEFAULT_INITIAL), "initial")
    fixed = entry.get("fixed", False)
    if not isinstance(fixed, Real | np.bool_) or fixed not in (True, False):
        raise refusal(f"a hyperparameter's 'fixed' must be True or False, not {fixed!r}")
    return prior, initial if fixed else None


def read_fixed(given: object, labels: tuple[str, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The prior mean and precision of each coefficient."""
    spellings = {key.replace(".", dot): key for key in FIXED_DEFAULTS for dot in "._"}
    written = options(given, "control['fixed']", spellings)
    settings = {spellings[key]: value for key, value in written.items()}
    if len(settings) < len(written):
        raise refusal("control['fixed'] gives one setting twice, with a dot and with an underscore")
    means, precisions = (_by_label(settings, key, labels) for key in ("mean", "prec"))
    if np.any(precisions < 0):
        raise refusal(f"the prior precision of {labels[precisions.argmin()]!r} is negative")
    return means, precisions


def _by_label(settings: dict[str, Any], key: str, labels: tuple[str, ...]) -> np.ndarray:
    where, intercept_key = f"control['fixed'][{key!r}]", f"{key}.intercept"
    given = settings.get(key)
    if not isinstance(given, Mapping):
        given = {"default": given}
    if INTERCEPT in given:
        raise refusal(f"{where} is for slopes; set the intercept's with {intercept_key!r}")
    values = options(given, where, [*(label for label in labels if label != INTERCEPT), "default"])
    values = {label: _number(value, where) for label, value in values.items()}
    values[INTERCEPT] = _number(
        settings.get(intercept_key, FIXED_DEFAULTS[intercept_key]), intercept_key
    )
    default = FIXED_DEFAULTS[key]
    if "default" not in labels or not isinstance(settings.get(key), Mapping):
        default = values.get("default", default)
    return np.array([values.get(label, default) for label in labels])


def _number(value: Any, name: str) -> float:
    is_real = isinstance(value, Real) and not isinstance(value, bool)
    if not (is_real and abs(value) < 1e308):
        raise refusal(f"{name} must be a finite number, not {value!r}")
    return float(value)
