"""Binomial regression with a logit link."""

import math

import numpy as np
from hypothesis import strategies as st

from logistic_conformance.judging.assertions import assert_declines, assert_leaves_unchanged
from logistic_conformance.judging.estimates import Estimates
from logistic_conformance.rules import (
    ROWS,
    Cases,
    Implementation,
    assert_exact,
    assert_formula,
    assert_recovers,
    assert_refuses,
    assert_same,
    assert_values,
    clause,
    each,
    evaluate,
    for_all,
)
from logistic_fixtures.call import Call
from logistic_fixtures.cases.recipes import with_duplicate_covariate
from logistic_fixtures.oracle import INTERCEPT


def flat(call: Call) -> Call:
    return call.with_priors(intercept=(0, 0), slopes=(0, 0))


def negated(fit: Estimates) -> Estimates:
    return fit.mapped(INTERCEPT, times=-1).mapped("x1", times=-1)


@clause("binomial.mass")
@each(counts={"one-trial": ([0, 1, 1, 0], 1), "ten-trials": ([0, 3, 10, 7], 10)})
def test_mass_is_binomial(implementation: Implementation, counts: tuple) -> None:
    y, trials = counts
    assert_formula(implementation, "binomial_logpmf", y=y, trials=trials, eta=[-2, 0, 0.7, 3])


@clause("binomial.mass")
@each(trials={"two": 2, "twelve": 12})
def test_mass_holds_at_every_count(implementation: Implementation, trials: int) -> None:
    assert_formula(implementation, "binomial_logpmf", y=range(trials + 1), trials=trials, eta=0.7)


@clause("binomial.far-out")
@each(counts={"one-trial": ([0, 1] * 4, 1), "seven-trials": ([3, 7, 0, 3] * 2, 7)})
def test_mass_holds_far_out(implementation: Implementation, counts: tuple) -> None:
    y, trials = counts
    eta = [40, 40, -40, -40, 750, 900, -900, -750]
    assert_formula(implementation, "binomial_logpmf", y=y, trials=trials, eta=eta)


@clause("binomial.far-out")
def test_mass_holds_at_infinite_log_odds(implementation: Implementation) -> None:
    at: dict = {"y": [1, 1, 0, 0], "trials": [1] * 4, "eta": [math.inf, -math.inf] * 2}
    got = evaluate(implementation, "binomial_logpmf", **at)
    assert_values("binomial_logpmf", got, [0, -math.inf, -math.inf, 0], None, **at)


@clause("binomial.model")
@each(case=["bernoulli", "binomial", "binomial-intercept-only", "binomial-five-terms"])
def test_log_odds_are_linear(implementation: Implementation, cases: Cases, case: str) -> None:
    assert_exact(implementation, cases[case])


@clause("binomial.bernoulli")
def test_trials_default_to_one(implementation: Implementation, cases: Cases) -> None:
    call = cases["bernoulli"]
    assert_same(implementation, call.with_keywords(Ntrials=[1] * call.rows), as_for=call)


@clause("binomial.bernoulli")
def test_trials_may_be_given_one_a_row(implementation: Implementation, cases: Cases) -> None:
    call = cases["binomial"]
    trials = call.keywords["Ntrials"]
    y = np.hstack([np.arange(n) < k for k, n in zip(call.column("y"), trials, strict=True)])
    spread = call.with_rows(np.repeat(range(call.rows), trials)).without("Ntrials")
    assert_same(implementation, spread.with_columns(y=y.astype(int)), as_for=call)


@clause("binomial.response", needs="response-checks")
@each(bad={"two": 2, "negative": -1, "fraction": 0.5}, row=ROWS)
def test_one_trial_succeeds_or_fails(
    implementation: Implementation, cases: Cases, bad: float, row: int
) -> None:
    valid = cases["bernoulli"]
    assert_refuses(implementation, valid.with_value("y", row, bad), twin=valid)


@clause("binomial.response", needs="response-checks")
@each(bad=["above-its-trials", "negative", "fraction"])
def test_successes_are_counted_from_zero_to_the_trials(
    implementation: Implementation, cases: Cases, bad: str
) -> None:
    valid = cases["binomial"]
    row = int(np.argmin(valid.keywords["Ntrials"]))  # so that other rows allow the same count
    values = {"above-its-trials": valid.keywords["Ntrials"][row] + 1, "negative": -1}
    assert_refuses(implementation, valid.with_value("y", row, values.get(bad, 0.999)), twin=valid)


@clause("binomial.response", needs="response-checks")
@each(coding={"one-and-two": (1, 2), "signs": (-1, 1), "nearly-whole": (1e-6, 1)})
def test_other_codings_are_refused(
    implementation: Implementation, cases: Cases, coding: tuple[float, float]
) -> None:
    valid = cases["bernoulli"]
    assert_refuses(
        implementation, valid.with_columns(y=np.take(coding, valid.column("y"))), twin=valid
    )


@clause("binomial.dtype", needs="frames")
@each(vectors=["array", "list"])
def test_trials_may_be_floats(implementation: Implementation, cases: Cases, vectors: str) -> None:
    call = cases["binomial"]
    floats = call.with_keywords(Ntrials=np.array(call.keywords["Ntrials"], dtype=float))
    assert_same(implementation, floats.held_as(vectors=vectors), as_for=call)


@clause("binomial.dtype", needs="frames")
@each(dtype=["bool", "float64", "uint8"])
def test_response_dtype_does_not_matter(
    implementation: Implementation, cases: Cases, dtype: str
) -> None:
    call = cases["bernoulli"]
    assert_same(implementation, call.held_as(dtypes={"y": dtype}), as_for=call)


@clause("binomial.dtype", needs="frames")
@each(dtype=["object", "Int64"])
def test_covariate_dtype_does_not_matter(
    implementation: Implementation, cases: Cases, dtype: str
) -> None:
    call = cases["uncentred"]
    assert_same(implementation, call.held_as(dtypes={"x1": dtype}), as_for=call)


@clause("binomial.posterior")
@each(
    case=["binomial-many-trials", "binomial-far-rows", "bernoulli-5003-rows", "spector", "beetles"]
)
def test_binomial_posterior_is_exact(
    implementation: Implementation, cases: Cases, case: str
) -> None:
    assert_exact(implementation, cases[case])


@clause("binomial.swap")
@each(case=["bernoulli", "binomial"])
def test_swapping_success_and_failure_negates(
    implementation: Implementation, cases: Cases, case: str
) -> None:
    call = cases[case]
    swapped = call.with_columns(y=call.keywords.get("Ntrials", 1) - call.column("y"))
    assert_same(implementation, swapped, as_for=call, moved=negated)


@clause("binomial.order")
def test_any_order_of_rows_and_terms(implementation: Implementation, cases: Cases) -> None:
    call = cases["binomial-five-terms"]

    def check(terms: list[str]) -> None:
        shuffled = call.with_rows(cases.rng(" ".join(terms)).permutation(call.rows))
        assert_same(implementation, shuffled.with_terms(*terms), as_for=call)

    for_all(implementation, st.permutations(call.keywords["model"]["fixed"][::-1]), check, 3)


@clause("binomial.order", needs="frames")
@each(vectors=["array", "series"])
def test_trials_follow_their_rows(
    implementation: Implementation, cases: Cases, vectors: str
) -> None:
    call = cases["binomial"]
    reindexed = call.held_as(index=range(call.rows - 1, -1, -1), vectors=vectors)
    assert_same(implementation, reindexed, as_for=call)


@clause("binomial.arguments", needs="frames")
@each(case=["binomial", "lesson"])
def test_binomial_call_leaves_its_arguments(
    implementation: Implementation, cases: Cases, case: str
) -> None:
    assert_leaves_unchanged(implementation, cases[case])


@clause("binomial.separation", needs="posterior")
@each(case=["separated-firm-priors", "separated-vague-priors", "all-failures"])
def test_proper_priors_survive_separation(
    implementation: Implementation, cases: Cases, case: str
) -> None:
    assert_exact(implementation, cases[case])


@clause("binomial.separation", needs="posterior")
def test_proper_priors_survive_no_failures(implementation: Implementation, cases: Cases) -> None:
    call = cases["all-failures"]
    assert_same(implementation, call.with_columns(y=[1] * call.rows), as_for=call, moved=negated)


@clause("binomial.no-estimate", needs="convergence-checks")
@each(problem=["separated", "quasi-separated", "all-failures", "collinear"])
def test_no_numbers_without_an_estimate(
    implementation: Implementation, cases: Cases, problem: str
) -> None:
    twin = cases["overlapping"]
    call = with_duplicate_covariate(twin) if problem == "collinear" else cases[problem]
    assert_declines(implementation, flat(call), twin=flat(twin))


@clause("binomial.lesson")
def test_lessons_model_is_exact(implementation: Implementation, cases: Cases) -> None:
    assert_exact(implementation, cases["lesson"])


@clause("binomial.recovery")
@each(case=["lesson-large", "binomial-five-terms"])
def test_log_odds_are_recovered(implementation: Implementation, cases: Cases, case: str) -> None:
    assert_recovers(implementation, cases[case], clearly=True)
