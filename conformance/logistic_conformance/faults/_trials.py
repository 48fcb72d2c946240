"""Trying rules on many implementations in this process, without a pytest run for each."""

from collections.abc import Iterable, Iterator
from functools import cache

from logistic_conformance.adapters import adapt
from logistic_conformance.judging.implementation import Evidence, Implementation
from logistic_conformance.judging.rule import Rule
from logistic_conformance.judging.session import Session
from logistic_conformance.protocol.local import Local
from logistic_conformance.reports.model import Result
from logistic_conformance.running.options import Options
from logistic_conformance.running.trial import try_rule
from logistic_fixtures.cases import Cases

_cases = cache(Cases)


def trials(
    implementation: object, rules: Iterable[Rule], seed: int = 0
) -> Iterator[tuple[Result, Evidence]]:
    session, options = Session(Local(adapt(implementation)), seed), Options(seed=seed)
    session.cases = _cases(seed)
    for rule in rules:
        for id in rule.ids:
            subject = Implementation(session)
            yield try_rule(rule, id, rule.arguments(id, subject), options)[0], subject.evidence
