"""The closed forms, against mpmath and against values that other libraries have got wrong."""

import mpmath as mp
import numpy as np
import pytest
from scipy import integrate, stats

import logistic_reference as ref
from logistic_reference import GaussianClasses, LogitNormal, PyINLAError

UNIT = np.sqrt(3) / np.pi  # the τ at which κ = 1


def close(expected, rel=1e-12):
    return pytest.approx(expected, rel=rel, abs=0)


@pytest.mark.parametrize("x", [-700, -45, -3.5, 0.1, 3, 45, 700])
@pytest.mark.parametrize(("mu", "tau", "scale"), [(0, UNIT, 1), (3, 0.25, 2), (-1, 1e-6, 1e5)])
def test_distribution_is_right_in_both_tails(x, mu, tau, scale):
    with mp.workdps(400):
        kappa = mp.mpf(tau) * scale * mp.pi / mp.sqrt(3)
        tail = mp.exp(-kappa * (x - mp.mpf(mu)))
        density, below = kappa * tail / (1 + tail) ** 2, 1 / (1 + tail)
        exact = [float(value) for value in (density, mp.log(density), below, mp.log(below))]
    found = [f(x, mu, tau, scale) for f in (ref.pdf, ref.logpdf, ref.cdf, ref.logcdf)]
    assert found == close(exact)


@pytest.mark.parametrize(
    ("function", "arguments", "expected"),
    [
        (ref.logpdf, ([-1234.5, 1234.5], 0, UNIT), [-1234.5, -1234.5]),
        (ref.logpdf, (5, 3, UNIT / 4), -2.83444832948010),
        (ref.logpdf, ([-np.inf, np.inf],), [-np.inf, -np.inf]),
        (ref.quantile, ([0, 3e-19, 0.5, 1], 0, UNIT), [-np.inf, -42.6505044782188, 0, np.inf]),
        (ref.quantile, (0.75, 3, UNIT, 0.25), 3 + 4 * np.log(3)),
        (ref.variance, ([1, 2], 3), [1 / 9, 1 / 36]),
        (ref.sigmoid, ([1500, -700, -40],), [1, 9.85967654375977e-305, 4.24835425529159e-18]),
        (ref.log_sigmoid, ([50, -750],), [-1.92874984796392e-22, -750]),
        (ref.logit, ([1e-20, 0.5 + 3e-10],), [-46.0517018598809, 1.20000009928845e-9]),
        (ref.odds, ([0, 0.75, 1],), [0, 3, np.inf]),
        (ref.binomial_logpmf, ([3, 7], 7, 900), [-3596.44465193851, 0]),
        (ref.binomial_logpmf, (1, 1, [np.inf, -np.inf, -750]), [0, -np.inf, -750]),
        (ref.binomial_logpmf, (0, [1, 0, 5], [750, 2, -50]), [-750, 0, -9.6437492398196e-22]),
    ],
)
def test_extreme_values(function, arguments, expected):
    assert function(*arguments).tolist() == close(expected)


@pytest.mark.parametrize(("y", "trials"), [(3, 10), (1, 10**6), (400, 1000), (400_000, 10**6)])
def test_binomial_log_mass(y, trials):
    with mp.workdps(50):
        exact = mp.log(mp.binomial(trials, y)) + y * mp.mpf(-0.4)
        exact -= trials * mp.log1p(mp.exp(mp.mpf(-0.4)))
    assert ref.binomial_logpmf(y, trials, -0.4) == close(float(exact))


def test_sampler_follows_the_density():
    draws = ref.sample(20_000, mu=3, tau=2, scale=2, rng=1)
    assert stats.kstest(draws, ref.cdf, args=(3, 2, 2)).pvalue > 0.01
    assert draws.var() == close(ref.variance(2, 2), rel=0.05)


def test_logit_normal():
    prior = LogitNormal(0.5, 1 / 9)
    assert prior.cdf(0.5) == close(stats.norm.cdf(0, 0.5, 3))
    assert integrate.quad(prior.pdf, 0.2, 0.9)[0] == close(prior.cdf(0.9) - prior.cdf(0.2))
    assert prior.cdf(prior.quantile([0, 0.1, 1])).tolist() == close([0, 0.1, 1])
    assert prior.pdf([0, 1]).tolist() == [0, 0]


@pytest.mark.parametrize(("unit", "origin"), [(1, 0), (1e-7, 0), (1, 1e9)])
def test_class_posterior_is_free_of_units(unit, origin):
    means, variances = {"a": origin, "b": origin + 3 * unit}, dict.fromkeys("ab", 2 * unit**2)
    posterior = GaussianClasses(means, variances, {"b": 0.25, "a": 0.75}).posterior(origin + unit)
    assert posterior.loc[0].to_dict() == close({"a": 0.863964087441132, "b": 0.136035912558868})


@pytest.mark.parametrize("shared", [True, False])
def test_estimated_classes_follow_bayes_rule(shared):
    rng = np.random.default_rng(0)
    labels = np.repeat(["yes", "no"], [20, 40])
    x = rng.normal(size=(60, 2)) + (labels == "yes")[:, None]
    groups = [x[20:], x[:20]]
    residuals = [group - group.mean(axis=0) for group in groups]
    if shared:
        residuals = [np.vstack(residuals)] * 2
    no, yes = (
        len(group) * stats.multivariate_normal(group.mean(axis=0), r.T @ r / len(r)).pdf(x)
        for group, r in zip(groups, residuals, strict=True)
    )
    classes = GaussianClasses.estimate(x, labels, shared=shared)
    assert classes.posterior(x)["yes"].to_numpy() == close(yes / (no + yes))
    if shared:
        intercept, slopes = classes.coefficients()
        assert intercept + x @ slopes == pytest.approx(np.log(yes / no), abs=1e-12)
    else:
        with pytest.raises(PyINLAError, match="quadratic"):
            classes.coefficients()


@pytest.mark.parametrize(
    ("function", "arguments", "cause"),
    [
        (ref.logpdf, (0, 0, -1), "tau"),
        (ref.cdf, (0, 0, 1, np.nan), "scale"),
        (ref.logit, (1.5,), "probability"),
        (ref.binomial_logpmf, (3, 2, 0), "whole number"),
        (LogitNormal, (0, 0), "precision"),
        (GaussianClasses, ({0: 0, 1: 1}, {0: 1, 1: 0}, {0: 0.5, 1: 0.5}), "positive definite"),
        (GaussianClasses, ({0: 0, 1: 1}, {0: 1, 1: 1}, {0: 0.5, 1: 0.6}), "add up to 1"),
        (GaussianClasses, ({0: 0, 1: 1}, {0: 1, 2: 1}, {0: 0.5, 1: 0.5}), "same two labels"),
        (GaussianClasses.estimate, ([1, 2, 3], [0, 1, 2]), "exactly two"),
    ],
)
def test_invalid_arguments_are_refused(function, arguments, cause):
    with pytest.raises(PyINLAError, match=cause):
        function(*arguments)
