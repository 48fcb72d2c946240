"""Trying rules on many implementations in this process, without a pytest run for each."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from logistic_conformance.judging.implementation import Evidence, Implementation
from logistic_conformance.judging.rule import Rule
from logistic_conformance.reports.model import Result
from logistic_conformance.running.connection import connect
from logistic_conformance.running.options import Options
from logistic_conformance.running.trial import try_rule
from logistic_fixtures.cases import Cases

_cases = cache(Cases)


def trials(
    implementation: object, rules: Iterable[Rule], seed: int = 0
) -> Iterator[tuple[Result, Evidence]]:
    options = Options(seed=seed)
    with connect(options, implementation) as session:
        session.cases = _cases(seed)
        for rule in rules:
            for id in rule.ids:
                subject = Implementation(session)
                yield try_rule(rule, id, rule.arguments(id, subject), options)[0], subject.evidence


def judged(
    implementation: object, rules: Iterable[Rule], seed: int = 0
) -> tuple[list[Result], dict[str, list[Any]]]:
    """The results and the exchanges, as the diagnosis takes them."""
    tried = list(trials(implementation, rules, seed))
    exchanges = {result.rule: evidence.observations() for result, evidence in tried}
    return [result for result, _ in tried], exchanges
