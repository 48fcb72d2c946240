"""Checking an implementation against the oracle on the user's own call."""

from typing import Any

import pandas as pd

from logistic_conformance.judging import tolerances
from logistic_conformance.judging.assertions import cells_against_truth
from logistic_conformance.judging.implementation import Implementation
from logistic_conformance.protocol.messages import Accuracy
from logistic_conformance.running.connection import connect
from logistic_conformance.running.options import Options
from logistic_fixtures.call import Call


def check(implementation: object, *, accuracy: Accuracy | None = None, **call: Any) -> pd.DataFrame:
    """One row for each parameter and statistic, with its error in posterior SDs.

    `implementation` is a function, an adapter, or a target's name, and `call` is the page's
    keywords. Raises `OracleError` if the exact answer cannot be had.
    """
    target = implementation if isinstance(implementation, str) else None
    options, own = Options(target=target, accuracy=accuracy), Call.from_arguments(call)
    with connect(options, None if target else implementation) as session:
        tolerances.truth(own, session.accuracy)  # fail on the oracle's limits before a long fit
        fit = Implementation(session).fit(own)
    rows = [
        {"parameter": cell.parameter, "statistic": cell.statistic, "got": cell.got}
        | {"exact": cell.expected, "error": cell.error, "allowed": cell.allowed}
        | {"ok": cell.is_allowed}
        for cell in cells_against_truth(fit, own, session.accuracy)
    ]
    return pd.DataFrame(rows).set_index(["parameter", "statistic"])
