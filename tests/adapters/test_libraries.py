"""Each shipped adapter against its real library. docs/findings.md confirms these failures."""

import shlex

import pytest
from command import command, outcomes, run
from third_party import OFFLINE, heavy, require_r

from logistic_conformance.adapters import R_SCRIPTS


def clauses(report, outcome):
    return {result["clause"] for result in report["results"] if result["outcome"] == outcome}


def failing(report):
    assert not clauses(report, "error") | clauses(report, "inconclusive")
    return clauses(report, "fail")


def passing(report):
    return clauses(report, "pass") - clauses(report, "fail")


def test_scipy_conforms(tmp_path):
    done, report = run("scipy", cwd=tmp_path)
    assert done.returncode == 0
    assert not failing(report)
    assert {"density.far-out", "links.last-digits", "logit-prior.density"} <= passing(report)


def test_scikit_learn_fails_only_qda_in_tiny_units(tmp_path):
    _, report = run("sklearn", cwd=tmp_path)
    assert failing(report) == {"bayes.units"}
    assert outcomes(report)["estimate_ignores_units[linear-tiny]"] == "pass"
    assert passing(report) == {"bayes.estimate"}


def test_statsmodels_faults_are_found(tmp_path):
    _, report = run("statsmodels", cwd=tmp_path)
    # On collinear columns, rounding decides whether its numerical Hessian can be inverted.
    assert failing(report) - {"posterior.identified"} == {
        *("links.range", "links.far-out", "links.last-digits", "binomial.far-out"),
        *("frame.dtype", "binomial.dtype", "binomial.response", "binomial.no-estimate"),
    }
    assert outcomes(report)["response_dtype_does_not_matter[bool]"] == "fail"
    assert {"posterior.exact", "symmetry.units", "binomial.posterior"} <= passing(report)


def test_statsmodels_logit_faults_are_found(tmp_path):
    _, report = run("statsmodels-logit", cwd=tmp_path)
    assert failing(report) == {"binomial.far-out", "binomial.response", "binomial.no-estimate"}
    assert {"binomial.mass", "binomial.model"} <= passing(report)


def test_base_r_faults_are_found(tmp_path):
    require_r("survival")
    _, report = run("base-r", cwd=tmp_path)
    assert failing(report) == {
        *("posterior.every-row", "posterior.identified", "links.last-digits", "binomial.far-out"),
        *("binomial.response", "binomial.no-estimate"),
    }
    assert outcomes(report)["links_keep_their_digits[sigmoid]"] == "fail"
    assert outcomes(report)["no_numbers_without_an_estimate[quasi-separated]"] == "fail"
    assert {"posterior.exact", "pinning.value", "density.far-out"} <= passing(report)


@heavy
@pytest.mark.parametrize("library", ["numpyro", "pymc"])
def test_a_correct_nuts_model_conforms(tmp_path, library):
    pytest.importorskip(library)
    done, report = run(library, "--strict", cwd=tmp_path, seconds=3600)
    assert done.returncode == 0, done.stdout
    assert {"posterior.exact", "symmetry.units", "binomial.separation"} <= passing(report)


@heavy
def test_brms_conforms(tmp_path):
    require_r("brms")
    done, report = run("brms", cwd=tmp_path, seconds=3600)
    assert done.returncode == 0, done.stdout
    assert {"binomial.posterior", "logit-prior.as-written"} <= passing(report)


@heavy
def test_r_inla_passes_ordinary_fits_and_its_faults_are_found(tmp_path):
    require_r("INLA")
    offline = shlex.join([*OFFLINE, "Rscript", str(R_SCRIPTS["r-inla"])])
    _, report = run("--command", offline, cwd=tmp_path, seconds=3600)
    assert passing(report) >= {
        *("examples.basic", "examples.scale", "scale.by-row"),
        *("priors.loggamma", "result.marginals", "binomial.model", "binomial.posterior"),
    }
    found = outcomes(report)
    # Not the whole of `posterior.exact`: its answer on the stack-loss data is wrong at random.
    assert {found[rule] for rule in found if rule.startswith("posterior_is_the_models")} == {"pass"}
    assert found["every_row_counts[outlier-high-first]"] == "pass"
    assert {rule for rule in found if found[rule] == "fail"} >= {
        "every_row_counts[outlier-low-middle]",
        "shifting_y_moves_only_the_intercept[down]",
        "extreme_units[y-huge]",
        "extreme_units[y-tiny]",
        "proper_priors_survive_separation[separated-vague-priors]",
        "loggamma_takes_two_parameters[one-with-param]",
    }


@pytest.mark.parametrize(
    ("target", "module"), [("sklearn", "sklearn"), ("numpyro", "jax"), ("pymc", "nutpie")]
)
def test_a_missing_library_gives_one_line_naming_the_extra(tmp_path, target, module):
    (tmp_path / f"{module}.py").write_text("raise ModuleNotFoundError('No such module')")
    done = command("run", target, cwd=tmp_path)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert f"logistic-conformance[{target}]" in line


def test_a_missing_r_gives_one_line(tmp_path):
    (tmp_path / "sh").symlink_to("/bin/sh")
    done = command("run", "base-r", cwd=tmp_path, PATH=str(tmp_path))
    (line,) = done.stderr.splitlines()
    assert done.returncode == 2
    assert "cannot start Rscript" in line
