"""Simulation-based calibration, for both families: the `thorough` profile."""

from collections.abc import Callable

from logistic_conformance.judging.calibration import BATCHES, Calibration, scores
from logistic_conformance.rules import Cases, Implementation, clause, each

DESIGNS = ["plain", "scaled"]
BATCH_NUMBERS = {str(number): number for number in range(BATCHES)}
STATISTICS = {
    "coverage": Calibration.assert_coverage,
    "standardised-errors": Calibration.assert_standardised_errors,
    "ranks": Calibration.assert_ranks,
    "log-likelihood": Calibration.assert_log_likelihood_ranks,
}
Assertion = Callable[[Calibration], None]


@clause("calibration.answers", needs="posterior", profile="thorough")
@each(design=DESIGNS, batch=BATCH_NUMBERS)
def test_data_from_the_prior_is_fitted(
    implementation: Implementation, cases: Cases, design: str, batch: int
) -> None:
    scores(implementation, cases, design, batch)


@clause("calibration.logistic", needs="posterior", profile="thorough", pooled=True)
@each(design=DESIGNS, assertion=STATISTICS)
def test_logistic_fits_are_calibrated(
    implementation: Implementation, cases: Cases, design: str, assertion: Assertion
) -> None:
    assertion(Calibration(implementation, cases, design))


@clause("calibration.binomial-answers", needs="posterior", profile="thorough")
@each(batch=BATCH_NUMBERS)
def test_counts_from_the_prior_are_fitted(
    implementation: Implementation, cases: Cases, batch: int
) -> None:
    scores(implementation, cases, "binomial", batch)


@clause("calibration.binomial", needs="posterior", profile="thorough", pooled=True)
@each(assertion=STATISTICS)
def test_binomial_fits_are_calibrated(
    implementation: Implementation, cases: Cases, assertion: Assertion
) -> None:
    assertion(Calibration(implementation, cases, "binomial"))
