"""The model as plain data: η = Xβ, a likelihood for y given η and θ, and priors on β and θ."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol, Self

import numpy as np

from .distribution import UNIT_RATE, standard_logpdf

INTERCEPT = "(Intercept)"
BLOCK = 2**15  # points × rows to evaluate at once: little memory, and it stays in the cache


class Counts(NamedTuple):
    """Rows as successes in trials, at log-odds rate·exp(θ)·(η − centre)."""

    successes: np.ndarray | float
    trials: np.ndarray | float
    rate: np.ndarray | float
    centre: np.ndarray | float


class Likelihood(Protocol):
    """All that the fitter knows of a family."""

    def log_density(self, eta: np.ndarray, theta: np.ndarray) -> np.ndarray:
        """Each row's term, concave in η. η is (points, rows) and θ is (points, 1).

        Terms that depend on neither may be left out.
        """

    def guess(self) -> np.ndarray:
        """A rough η for each row, to start from."""

    def as_counts(self) -> Counts:
        """Counts with about the same log density. They steer the walk, and never bias it."""

    def with_rows(self, rows: np.ndarray | slice) -> Self: ...


@dataclass(frozen=True)
class Logistic:
    """y is logistic around μ = η, with rate κ = τ·s·π/√3 and τ = exp(θ)."""

    y: np.ndarray
    scale: np.ndarray

    def log_density(self, eta: np.ndarray, theta: np.ndarray) -> np.ndarray:
        kappa = np.exp(theta) * UNIT_RATE * self.scale
        return theta + standard_logpdf(kappa * (self.y - eta))  # log κ is θ plus a constant

    def guess(self) -> np.ndarray:
        return self.y

    def as_counts(self) -> Counts:
        return Counts(1, 2, UNIT_RATE * self.scale, self.y)  # the density is κ·p·(1 − p)

    def with_rows(self, rows: np.ndarray | slice) -> Self:
        return replace(self, y=self.y[rows], scale=self.scale[rows])


@dataclass(frozen=True)
class Binomial:
    """y counts the successes in its trials, each with probability sigmoid(η). θ plays no part."""

    y: np.ndarray
    trials: np.ndarray

    def log_density(self, eta: np.ndarray, theta: np.ndarray) -> np.ndarray:
        # y·η − trials·log(1 + exp(η)), grouped so that nothing overflows or cancels.
        linear = (self.y - self.trials * (eta > 0)) * eta
        return linear - self.trials * np.log1p(np.exp(-np.abs(eta)))

    def guess(self) -> np.ndarray:
        return np.log((self.y + 0.5) / (self.trials - self.y + 0.5))

    def as_counts(self) -> Counts:
        return Counts(self.y, self.trials, 1, 0)

    def with_rows(self, rows: np.ndarray | slice) -> Self:
        return replace(self, y=self.y[rows], trials=self.trials[rows])


@dataclass(frozen=True)
class Model:
    design: np.ndarray  # X: one row for each observed response, one column for each label
    labels: tuple[str, ...]
    prior_mean: np.ndarray
    prior_precision: np.ndarray  # 0 is a flat prior
    likelihood: Likelihood
    log_prior: Callable[[np.ndarray], np.ndarray]  # a density on θ, unused when θ is pinned
    pinned_theta: float | None  # None when θ is free; 0 for a family that has no θ

    @property
    def cost(self) -> int:
        """The work of one point, in rows. Drawing and counting it are worth some too."""
        return len(self.design) + 25 * len(self.labels) + 150

    def log_likelihood(self, beta: np.ndarray, theta: np.ndarray) -> np.ndarray:
        """log p(y | β, θ) up to a constant, for each row of β and entry of θ."""
        total = np.zeros(len(beta))
        for block in self.blocks(len(beta)):
            total += block.likelihood.log_density(beta @ block.design.T, theta[:, None]).sum(axis=1)
        return total

    def penalty(self, beta: np.ndarray) -> np.ndarray:
        """Minus the log prior of each row of β, up to a constant."""
        return (beta - self.prior_mean) ** 2 @ self.prior_precision / 2

    def with_rows(self, rows: np.ndarray | slice) -> Self:
        """The model of some of the rows, chosen by a mask or by position."""
        return replace(self, design=self.design[rows], likelihood=self.likelihood.with_rows(rows))

    def blocks(self, points: int) -> Iterator[Self]:
        """The rows in runs short enough to evaluate at this many points."""
        size = max(BLOCK // points, 128)
        for first in range(0, len(self.design), size):
            yield self.with_rows(slice(first, first + size))
