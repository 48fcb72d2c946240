"""Mistakes in using `scale`, and near misses in checking it."""

from collections.abc import Callable

import numpy as np

from logistic_conformance.faults._edits import (
    Array,
    Curve,
    refuse_if,
    rows_of,
    with_likelihood,
    with_rows_changed,
)
from logistic_conformance.faults._fault import on_call, on_model
from logistic_conformance.faults._inputs import Inputs
from logistic_reference import Model


def _rescaled(model: Model, change: Curve) -> Model:
    return with_rows_changed(model, scale=change(rows_of(model).scale))


def _tolerate(call: Inputs, is_overlooked: Callable[[Array], Array]) -> None:
    """Bad values that the check overlooks count as their size, or as next to nothing."""
    if call.scale is not None:
        scale = np.array(call.scale, dtype=float)
        call.scale = np.where(is_overlooked(scale), np.fmax(np.abs(scale), 1e-6), scale)


def _resize(call: Inputs, is_overlooked: Callable[[int, int], bool]) -> None:
    if call.scale is not None and is_overlooked(np.size(call.scale), len(call.data)):
        call.scale = np.resize(call.scale, len(call.data)) if np.size(call.scale) else None


@on_call("scale.default", "A column named `scale` is used although the argument is not given.")
def scale_from_column(call: Inputs) -> None:
    if call.scale is None:
        call.scale = call.data.get("scale")


@on_call("scale.by-row", "A column named `scale` is used in place of the argument.")
def column_overrules_scale(call: Inputs) -> None:
    if call.scale is not None and np.array_equal(np.abs(call.scale), call.scale):
        call.scale = call.data.get("scale", call.scale)


@on_call("scale.default", "Without the argument, every s is 1/n.")
def default_scale_sums_to_one(call: Inputs) -> None:
    if call.scale is None:
        call.scale = 1 / len(call.data)


@on_model("scale.by-row", "`scale` is checked and then ignored.")
def ignores_scale(model: Model, _: Inputs) -> Model:
    return _rescaled(model, np.ones_like)


@on_model("scale.by-row moments.decreasing", "`scale` multiplies the SD, where it should divide.")
def scale_is_sd(model: Model, _: Inputs) -> Model:
    return _rescaled(model, np.reciprocal)


@on_model("scale.by-row", "The rate has √s for s, though τ enters as it should.")
def root_of_scale(model: Model, _: Inputs) -> Model:
    return _rescaled(model, np.sqrt)


@on_model("scale.by-row", "`scale` weights each row's log-likelihood, and is not in the rate.")
def scale_is_weight(model: Model, call: Inputs) -> Model:
    return model if call.scale is None else with_likelihood(model, weight_power=1)


@on_model("scale.by-row", "`scale` is divided by its mean.")
def normalises_scale(model: Model, _: Inputs) -> Model:
    return _rescaled(model, lambda scale: scale / scale.mean())


@on_model("scale.by-row", "The first row's scale is used for every row.")
def first_scale_only(model: Model, _: Inputs) -> Model:
    return _rescaled(model, lambda scale: np.full_like(scale, scale[0]))


@on_model("scale.by-row", "`scale` is clipped to between 0.1 and 10.")
def clips_scale(model: Model, _: Inputs) -> Model:
    return _rescaled(model, lambda scale: scale.clip(0.1, 10))


@on_call("scale.by-row", "A tiny positive scale is refused as if it were 0.")
def refuses_tiny_scale(call: Inputs) -> None:
    refuse_if(call.scale is not None and np.isclose(call.scale, 0).any(), "scale must be positive")


@on_model("pinning.value", "`scale` is ignored when τ is pinned.")
def pinning_drops_scale(model: Model, call: Inputs) -> Model:
    return _rescaled(model, np.ones_like) if call.is_pinned else model


@on_call("scale.positive", "A scale of 0 is accepted: the check is ≥ where it should be >.")
def accepts_zero_scale(call: Inputs) -> None:
    _tolerate(call, lambda scale: scale == 0)


@on_call("scale.positive", "A negative scale is accepted.")
def accepts_negative_scale(call: Inputs) -> None:
    _tolerate(call, lambda scale: scale < 0)


@on_call("scale.positive", "Only the first scale's sign is checked.")
def checks_first_scale(call: Inputs) -> None:
    _tolerate(call, lambda scale: (scale <= 0) & (np.arange(scale.size) > 0))


@on_call("scale.positive", "The check of the scales' signs stops one row short.")
def misses_last_scale(call: Inputs) -> None:
    _tolerate(call, lambda scale: (scale <= 0) & (np.arange(scale.size) == scale.size - 1))


@on_call("scale.nan", "A scale of NaN is accepted: the check looks for values ≤ 0.")
def accepts_nan_scale(call: Inputs) -> None:
    _tolerate(call, np.isnan)


@on_call("scale.length", "A `scale` that is too short is accepted.")
def recycles_scale(call: Inputs) -> None:
    _resize(call, lambda length, rows: 0 < length < rows)


@on_call("scale.length", "A `scale` that is too long is accepted.")
def truncates_scale(call: Inputs) -> None:
    _resize(call, lambda length, rows: length > rows)


@on_call("scale.length", "A `scale` of length 1 is accepted for any number of rows.")
def broadcasts_scale(call: Inputs) -> None:
    _resize(call, lambda length, _: length == 1)


@on_call("scale.length", "An empty `scale` is accepted, like a missing one.")
def empty_scale_is_missing(call: Inputs) -> None:
    _resize(call, lambda length, _: length == 0)
