"""Running one rule, and saying what came of it."""

import traceback
from typing import Any

from logistic_conformance.errors import ProtocolError, UsageError
from logistic_conformance.judging.implementation import Implementation
from logistic_conformance.judging.outcomes import Inconclusive, Unsupported, Violation
from logistic_conformance.judging.rule import Rule
from logistic_conformance.reports.model import Outcome, Result
from logistic_conformance.running.options import Options
from logistic_fixtures.oracle import OracleError


def try_rule(
    rule: Rule, id: str, arguments: dict[str, Any], options: Options
) -> tuple[Result, Exception | None]:
    implementation: Implementation = arguments["implementation"]
    error = None
    try:
        implementation.needs(*rule.needs)
        rule.check(**arguments)
    except Exception as raised:
        error = raised
    outcome, message = _reading(error)
    evidence, clause = implementation.evidence, rule.clause
    result = Result(
        rule=id,
        clause=clause.id,
        chapter=clause.chapter,
        level=clause.level,
        outcome=outcome,
        counted=clause.counts(strict=options.strict),
        about=evidence.about,
        message=message,
        notes=evidence.notes,
        cells=evidence.cells,
        bands=evidence.bands,
    )
    if result.is_problem:
        result.call, result.log = evidence.last_request, evidence.log
        result.replay = options.replay(id, clause) if options.name else ""
    return result, error


def _reading(error: Exception | None) -> tuple[Outcome, str]:
    match error:
        case None:
            return "pass", ""
        case Violation():
            return "fail", str(error)
        case Unsupported():
            return "unsupported", str(error)
        case Inconclusive():
            return "inconclusive", str(error)
        case OracleError():
            return "inconclusive", f"the oracle has no answer to compare with: {error}"
        case ProtocolError() | UsageError():
            return "error", str(error)
        case _:
            return "error", "the suite failed:\n" + "".join(
                traceback.format_exception(error, limit=-3)
            )
