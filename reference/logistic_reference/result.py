"""What a fit returns, under pyINLA's names."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from .marginals import Marginal, mode

PRECISION = "precision for the logistic observations"
COLUMNS = ["mean", "sd", "0.025quant", "0.5quant", "0.975quant", "mode"]


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """Summaries have one row a label. A marginal is a frame of values `x` and densities `y`."""

    summary_fixed: pd.DataFrame
    summary_hyperpar: pd.DataFrame
    marginals_fixed: dict[str, pd.DataFrame]
    marginals_hyperpar: dict[str, pd.DataFrame]

    @classmethod
    def of(cls, labels: tuple[str, ...], marginals: list[Marginal]) -> Self:
        """From the coefficients' marginals, followed by that of τ if it is free."""
        size = len(labels)
        hyper = [PRECISION] * (len(marginals) - size)
        curves = [marginal.density() for marginal in marginals]
        table = np.column_stack([[m.summary for m in marginals], [mode(*xy) for xy in curves]])
        frames = [pd.DataFrame({"x": x, "y": y}) for x, y in curves]
        return cls(
            pd.DataFrame(table[:size], list(labels), COLUMNS),
            pd.DataFrame(table[size:], hyper, COLUMNS),
            dict(zip(labels, frames[:size], strict=True)),
            dict(zip(hyper, frames[size:], strict=True)),
        )

    def __repr__(self) -> str:
        parts = [f"Fixed effects:\n{_table(self.summary_fixed)}"]
        if PRECISION in self.summary_hyperpar.index:
            high, median, low = 1 / self.summary_hyperpar.loc[PRECISION].to_numpy()[2:5]
            parts += [
                f"Hyperparameters:\n{_table(self.summary_hyperpar)}",
                f"Residual SD at scale 1 (1/precision): median {median:.4g}, "
                f"95% interval {low:.4g} to {high:.4g}",
            ]
        return "\n\n".join(parts)


def _table(summary: pd.DataFrame) -> str:
    printable = summary.rename(index=lambda label: label if label.isprintable() else repr(label))
    return printable.to_string(float_format="{:.6g}".format)
