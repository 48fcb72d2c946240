"""What a new user does: install into an empty project, and gate an implementation."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
THEIRS = """
from dataclasses import replace
import numpy as np
from logistic_reference import PyINLAError, build_model, fit, pyinla

def accepts_exposure(E=None, **call):
    return pyinla(**call)

def ignores_scale(**call):
    model = build_model(**call)
    if call["family"] == "logistic":
        ones = np.ones(len(model.design))
        model = replace(model, likelihood=replace(model.likelihood, scale=ones))
    return fit(model)

def both(E=None, **call):
    return ignores_scale(**call)

def refuses(**call):
    raise PyINLAError("no")
"""


def install(requirement, project):
    subprocess.run([sys.executable, "-m", "venv", project / "env"], check=True)
    pip = [project / "env/bin/pip", "install", "--quiet", "--no-compile", requirement]
    subprocess.run(pip, check=True)
    (project / "theirs.py").write_text(THEIRS)

    def run(*arguments):
        command = [project / "env/bin/logistic-conformance", "run", *arguments]
        return subprocess.run(command, cwd=project, capture_output=True, text=True)

    return run


def assert_gate_works(run):
    gate = ["--baseline", "known.toml", "-k", "forbidden or scale.by-row"]
    assert run("theirs:accepts_exposure", *gate, "--update-baseline").returncode == 0
    assert run("theirs:accepts_exposure", *gate).returncode == 0
    for changed in ("theirs:both", "logistic_reference:pyinla"):
        done = run(changed, *gate)
        assert (done.returncode, "GATE RED" in done.stdout) == (1, True)


def test_wheel(tmp_path):
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, CHECKOUT], check=True)
    run = install(next(tmp_path.glob("*.whl")), tmp_path)
    assert run("logistic_reference:pyinla", "--accuracy", "exact", "--strict").returncode == 0
    for target, clause in {
        "fault:printed-variance": "moments.variance",
        "theirs:ignores_scale": "scale.by-row",
        "theirs:accepts_exposure": "forbidden.E",
    }.items():
        done = run(target, "--only", "logistic")
        assert (done.returncode, f"FAIL {clause}" in done.stdout) == (1, True)
    assert run("theirs:refuses").returncode == 2
    assert_gate_works(run)


@pytest.mark.skipif(not (CHECKOUT / ".git").exists(), reason="this is not a git checkout")
def test_git_url(tmp_path):
    assert_gate_works(install(f"git+{CHECKOUT.as_uri()}", tmp_path))
