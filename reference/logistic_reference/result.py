"""What a fit returns, under pyINLA's names."""

from dataclasses import dataclass

import pandas as pd

PRECISION = "precision for the logistic observations"
COLUMNS = ["mean", "sd", "0.025quant", "0.5quant", "0.975quant", "mode"]


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """Summaries have one row a label. A marginal is a frame of values `x` and densities `y`."""

    summary_fixed: pd.DataFrame
    summary_hyperpar: pd.DataFrame
    marginals_fixed: dict[str, pd.DataFrame]
    marginals_hyperpar: dict[str, pd.DataFrame]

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
