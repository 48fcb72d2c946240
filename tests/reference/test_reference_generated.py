"""Any generated call matches the oracle or is refused, and an ordinary one is never refused."""

import numpy as np
from hypothesis import given, reject, settings
from hypothesis import strategies as st
from posteriors import regression

from logistic_fixtures.oracle import OracleError, exact_posterior
from logistic_reference import PyINLAError, pyinla, sample, sigmoid

MILD_HYPER = [
    {},
    {"fixed": True, "initial": 0},
    {"prior": "loggamma", "param": [2, 1]},
    {"prior": "normal", "param": [0, 1]},
    {"prior": "laplace", "param": [0, 1]},
    {"prior": "pc.prec", "param": [1, 0.01]},
    {"prior": "logtnormal", "param": [0, 1]},
    {"prior": "flat"},
    {"prior": "logflat"},
    {"prior": "logiflat"},
]
HARSH_HYPER = [
    {"fixed": True, "initial": -5},
    {"fixed": True, "initial": 5},
    {"prior": "normal", "param": [3, 100]},
    {"prior": "logtnormal", "param": [3, 20]},
]
MILD_FIXED = [{"prec.intercept": 0.01}, {"prec": 1, "prec.intercept": 0.1}]
HARSH_FIXED = [{}, {"prec": 0}, {"mean": 20, "prec": 1}, {"mean": 5, "prec": 1e4}]
seeded = settings(max_examples=40, derandomize=True, database=None, deadline=None)


@st.composite
def calls(draw, ordinary):
    def pick(mild, harsh):
        return draw(st.sampled_from(mild if ordinary else harsh + mild))

    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    terms = draw(st.integers(0, 2))
    rows = pick([10 * (terms + 1), 100], [2, 4, 8])
    x = rng.normal(size=(terms, rows))
    eta = rng.normal() + rng.normal(size=terms) @ x
    columns = {f"x{i}": (column * pick([1], [0, 1e3])).tolist() for i, column in enumerate(x)}
    call = {
        "model": {"response": "y", "fixed": ["1", *columns]},
        "family": draw(st.sampled_from(["logistic", "binomial"])),
        "control": {"fixed": pick(MILD_FIXED, HARSH_FIXED)},
    }
    if call["family"] == "binomial":
        trials = rng.integers(1, pick([1, 20], [10**6]), size=rows, endpoint=True)
        y = rng.binomial(trials, sigmoid(eta))
        call["Ntrials"] = trials.tolist()
    else:
        scale = pick([1, 3], [30]) ** rng.uniform(-1, 1, size=rows)
        y = sample(rows, eta, scale=scale, rng=rng) * pick([1], [0, 1e-6, 100])
        y[0] += pick([0], [1e6])
        call["scale"] = scale.tolist()
        call["control"]["family"] = {"hyper": [pick(MILD_HYPER, HARSH_HYPER)]}
    return call | {"data": {"y": y.tolist(), **columns}}


def exact(call):
    try:
        return exact_posterior(call).summary
    except OracleError:
        reject()


@seeded
@given(call=calls(ordinary=True))
def test_ordinary_calls_are_answered(call, assert_matches):
    assert_matches(pyinla(**call), exact(call))


@seeded
@given(call=calls(ordinary=False))
def test_any_call_is_answered_rightly_or_refused(call, assert_matches):
    try:
        result = pyinla(**call)
    except PyINLAError:
        reject()
    assert_matches(result, exact(call))


@settings(seeded, max_examples=6)
@given(
    terms=st.integers(6, 10),
    signal=st.sampled_from([1000, 5, 1]),
    family=st.sampled_from(["binomial", "logistic"]),
    seed=st.integers(0, 2**32),
)
def test_ordinary_calls_beyond_the_oracle_are_answered(terms, signal, family, seed):
    """With skewed, rare and large covariates, the default priors, and ten rows a term."""
    rng, rows = np.random.default_rng(seed), 10 * (terms + 1)
    kinds = [rng.normal(size=(terms, rows)), rng.lognormal(size=(terms, rows)) * 1000]
    kinds.append(rng.permuted(np.tile(np.arange(rows) < 3, (terms, 1)), axis=1))
    x = np.choose(rng.integers(3, size=(terms, 1)), kinds)
    eta = rng.normal(size=terms) @ (x / x.std(axis=1, keepdims=True))
    y = sample(rows, eta - np.median(eta), tau=signal, rng=rng)
    data = {"y": y > 0 if family == "binomial" else y} | {f"x{i}": each for i, each in enumerate(x)}
    summary = pyinla(**regression(data, family)).summary_fixed
    # Every marginal is log-concave or nearly so, which bounds how far its quantiles can lie.
    scores = summary.filter(like="quant").sub(summary["mean"], axis=0).div(summary["sd"], axis=0)
    assert ((scores >= [-2.75, -0.32, 0.95]) & (scores <= [-0.95, 0.32, 2.75])).all(axis=None)
