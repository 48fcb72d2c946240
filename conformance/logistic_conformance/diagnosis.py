"""Naming the mistake behind a run's failures."""

from typing import Any

from logistic_conformance.protocol.messages import Accuracy
from logistic_conformance.reports.model import Diagnosis, Result


def diagnose(
    results: list[Result], exchanges: dict[str, list[Any]], accuracy: Accuracy
) -> list[Diagnosis]:
    return []
