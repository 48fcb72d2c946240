"""What rules assert about the optional functions."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from logistic_conformance.judging.implementation import Implementation
from logistic_conformance.judging.outcomes import require
from logistic_fixtures.formulas import exact_values

COUNTED = 1e-9
LAST_DIGITS = 1e-12


def evaluate(implementation: Implementation, function: str, **arguments: ArrayLike) -> np.ndarray:
    """The function at each point. Arguments are broadcast here, so adapters need not do it."""
    columns = np.broadcast_arrays(*map(np.atleast_1d, arguments.values()))
    values = implementation.evaluate(function, **dict(zip(arguments, columns, strict=True)))
    require_shape(values, len(columns[0]), function)
    return values


def assert_formula(
    implementation: Implementation, function: str, *, last_digits: bool = False, **arguments: Any
) -> None:
    got = evaluate(implementation, function, **arguments)
    exact = exact_values(function, **arguments)
    allowed = LAST_DIGITS * np.abs(exact) if last_digits else _counted(exact)
    implementation.evidence.expectations.append(
        {"function": function, "arguments": arguments, "values": exact, "allowed": allowed}
    )
    assert_values(function, got, exact, allowed, **arguments)


def assert_values(
    name: str, got: Any, exact: ArrayLike, allowed: ArrayLike | None = None, **arguments: Any
) -> None:
    exact = np.asarray(exact, dtype=float)
    require_shape(got, len(exact), name)
    allowed = _counted(exact) if allowed is None else allowed
    with np.errstate(invalid="ignore"):
        right = np.where(np.isfinite(exact), np.abs(got - exact) <= allowed, got == exact)
    first = int(np.argmin(right))
    at = ", ".join(
        f"{key}={(values[first] if np.ndim(values) else values)}"
        for key, values in arguments.items()
    )
    require(
        right.all(),
        f"{name}({at}): got {float(got[first])!r}, exact {float(exact[first])!r} "
        f"({np.sum(~right)} of {len(right)} values are wrong)",
    )


def _counted(exact: np.ndarray) -> np.ndarray:
    """Absolute up to 1, and relative beyond. An infinity must be hit exactly."""
    return np.where(np.isfinite(exact), COUNTED * np.maximum(1, np.abs(exact)), 0)


def require_shape(values: Any, length: int, name: str) -> None:
    is_array = isinstance(values, np.ndarray)
    got = f"{len(values)}" if is_array else "a table"
    require(is_array and len(values) == length, f"{name}: got {got} for {length} values")
