"""The report as a JSON file, which opens in every later release."""

import json
from pathlib import Path

from logistic_conformance.errors import UsageError
from logistic_conformance.files import read_text, validated
from logistic_conformance.reports.model import Report


def render(report: Report) -> str:
    return report.model_dump_json(indent=1) + "\n"


def read(path: Path) -> Report:
    try:
        return validated(Report, json.loads(read_text(path)), f"{path} is not a report")
    except ValueError as error:
        raise UsageError(f"{path} is not JSON: {error}") from None
