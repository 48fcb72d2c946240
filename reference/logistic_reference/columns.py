"""Turn the caller's columns into numbers, or refuse them by column and row."""

from collections.abc import Hashable, Mapping
from decimal import Decimal
from numbers import Real
from types import UnionType
from typing import Any

import numpy as np
import pandas as pd

from .errors import refusal, unknown


def column(data: Any, name: Hashable, like: pd.Series | None = None) -> pd.Series:
    """One column of a frame or a dict. Others are never read, so they may hold anything."""
    if not isinstance(data, pd.DataFrame | Mapping):
        raise refusal(f"data must be a DataFrame or a dict of columns, not {type(data).__name__}")
    if not pd.api.types.is_hashable(name) or name not in data:
        raise unknown("column", name, list(data))
    if isinstance(values := data[name], pd.DataFrame):
        raise refusal(f"data has more than one column named {name!r}")
    return vector(values, f"column {name!r}", like)


def vector(values: Any, name: str, like: pd.Series | None) -> pd.Series:
    """Values as a Series named for messages, matched by position to the rows of `like`."""
    if not pd.api.types.is_list_like(values, allow_sets=False) or isinstance(values, Mapping):
        raise refusal(f"{name} must be a list, an array or a Series, not {type(values).__name__}")
    try:
        series = pd.Series(values, name=name)
    except ValueError as error:
        raise refusal(f"{name} must be one-dimensional") from error
    if like is None:
        return series
    if len(series) != len(like):
        raise refusal(f"{name} has length {len(series)}, but there are {len(like)} observations")
    if series.index.equals(like.index):
        return series
    if isinstance(values, pd.Series) and set(series.index) == set(like.index):
        raise refusal(
            f"{name} has the response's index in another order, so its rows are ambiguous; "
            "use .reindex() to match them by label, or .to_numpy() to match them by position"
        )
    return series.set_axis(like.index)


def require(valid: np.ndarray, series: pd.Series, requirement: str) -> None:
    """Refuse the first row that is not valid."""
    if not valid.all():
        row = int(valid.argmin())
        [(label, value)] = series.iloc[[row]].to_dict().items()
        index = "" if str(label) == str(row) else f" (index {label!r})"
        raise refusal(f"{series.name} must be {requirement}, but row {row}{index} is {value!r}")


def numbers(series: pd.Series) -> np.ndarray:
    """A fresh array of floats, with NaN for what is missing."""
    if series.dtype.kind not in "biuf":
        series = series.astype(object).mask(series.isna(), np.nan)
        is_number = _is_a(series, Real | Decimal | np.bool_)
        require(is_number | _looks_like_a_number(series), series, "numeric")
        require(is_number, series, "numbers rather than text")
    return series.to_numpy(dtype=float, na_value=np.nan, copy=True)


def categories(series: pd.Series) -> pd.Categorical | None:
    """A column of text or of dtype category as levels; None for a column meant as numbers."""
    if isinstance(series.dtype, pd.CategoricalDtype):
        return pd.Categorical(series)
    if series.dtype.kind != "O" or not (is_text := _is_a(series, str)).any():
        return None
    # Numbers that were not parsed, for one stray word perhaps, must not quietly become levels.
    missing, numeric = series.isna().to_numpy(), _looks_like_a_number(series)
    if not is_text[~missing].all() or numeric[~missing].mean() >= 0.5:
        advice = "numbers, or of dtype 'category' if these are levels"
        require(missing | numeric, series, advice)
        require(~is_text, series, advice)
    levels = pd.Categorical(series)
    bare = levels.categories.str.strip()
    stray = (bare == "") | (bare.duplicated(keep=False) & (bare != levels.categories))
    require(missing | ~stray[levels.codes], series, "a level, not blank or another one with spaces")
    return levels


def _is_a(series: pd.Series, kind: type | UnionType) -> np.ndarray:
    return np.array([isinstance(value, kind) for value in series.tolist()], dtype=bool)


def _looks_like_a_number(series: pd.Series) -> np.ndarray:
    """As 1.5, "1.5", "1,5", "$1 500" and "15%" all do."""
    codes, distinct = pd.factorize(series.map(str))
    digits = distinct.str.replace(r"[,%$€£\s]", "", regex=True)
    return np.asarray(pd.notna(pd.to_numeric(digits.to_numpy(), errors="coerce")))[codes]
