"""Turn the caller's columns into numbers, or refuse them by column and row."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from .errors import refusal, unknown

NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}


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
        series = series.astype(object)
        missing = series.isna().to_numpy()
        if pd.api.types.infer_dtype(series[~missing]) not in NUMERIC:
            require(missing | _reads_as_number(series), series, "numeric")
            require(missing | ~_is_text(series), series, "numbers rather than text")
            require(missing | series.map(_is_real).to_numpy(bool), series, "numeric")
        series = series.mask(missing, np.nan)
    return series.to_numpy(dtype=float, na_value=np.nan, copy=True)


def categories(series: pd.Series) -> pd.Categorical | None:
    """A column of text or of dtype category as levels; None for a column meant as numbers."""
    if not isinstance(series.dtype, pd.CategoricalDtype):
        if series.dtype.kind != "O" or not _is_text(series).any():
            return None
        # One stray word in a numeric column must not quietly make every number a level.
        present = series.dropna()
        if not _is_text(present).all() or _reads_as_number(present).mean() >= 0.5:
            advice = "numbers, or of dtype 'category' if these are levels"
            require(series.isna().to_numpy() | _reads_as_number(series), series, advice)
            require(~_is_text(series), series, advice)
    return pd.Categorical(series)


def _is_text(series: pd.Series) -> np.ndarray:
    return np.array([isinstance(value, str) for value in series.tolist()], dtype=bool)


def _is_real(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.floating | np.bool_)


def _reads_as_number(series: pd.Series) -> np.ndarray:
    """Counting digits with a comma in them, which are numbers that were not parsed."""
    text = series.astype(str).str.replace(",", "").replace({"True": "1", "False": "0"})
    return pd.to_numeric(text, errors="coerce").notna().to_numpy()
