import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from logistic_reference import sample

WORKED_FITS = Path(__file__).parents[1] / "data" / "worked_fits.jsonl"
TOLERANCE = {"mean": 0.01, "sd": 0.01, "0.025quant": 0.02, "0.5quant": 0.02, "0.975quant": 0.02}


def pytest_generate_tests(metafunc):
    if "worked" in metafunc.fixturenames:
        fits = [json.loads(line) for line in WORKED_FITS.read_text().splitlines()]
        metafunc.parametrize("worked", fits, ids=[fit["name"] for fit in fits])


@pytest.fixture
def call():
    """An ordinary call of 30 rows."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=30)
    data = pd.DataFrame({"y": sample(30, mu=1 + x, rng=rng), "x": x})
    return {"model": {"response": "y", "fixed": ["1", "x"]}, "family": "logistic", "data": data}


@pytest.fixture(scope="session")
def assert_matches():
    """Assert that a result is within the promised tolerance of {label: {column: value}}."""

    def check(result, exact):
        found = result.summary_fixed.T.to_dict() | result.summary_hyperpar.T.to_dict()
        assert list(found) == list(exact)
        for label, row in exact.items():
            for column in TOLERANCE.keys() & row.keys():
                allowed = TOLERANCE[column] * row["sd"]
                assert abs(found[label][column] - row[column]) <= allowed, (label, column)

    return check
