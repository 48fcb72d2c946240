"""The pytest plugin that the command loads, in its own process and in each xdist worker."""

from collections.abc import Generator
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import pytest

from logistic_conformance.errors import Broken
from logistic_conformance.judging.session import Session
from logistic_conformance.running import catalogue
from logistic_conformance.running.baseline import Baseline
from logistic_conformance.running.collection import TRIAL, test_class
from logistic_conformance.running.connection import connect
from logistic_conformance.running.options import Options

SESSION = pytest.StashKey[Session]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--conformance-options", type=str)
    parser.addoption("--conformance-baseline", type=str)
    parser.addoption("--conformance-pooled", action="store_true")


def pytest_pycollect_makeitem(collector: pytest.Module, name: str) -> pytest.Class | None:
    """Put the rules where `running.everything` has a place for them."""
    if name != "Rules":
        return None
    config = collector.config
    options = Options.model_validate_json(config.option.conformance_options)
    baseline = Baseline.model_validate_json(config.option.conformance_baseline)
    rules = [r for r in catalogue.selected(options) if r.pooled == config.option.conformance_pooled]

    def open_session() -> AbstractContextManager[Session]:
        return nullcontext(config.stash[SESSION]) if SESSION in config.stash else connect(options)

    collector.obj.Rules = test_class(rules, options, baseline, open_session)
    return pytest.Class.from_parent(collector, name=name)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """Leave `-k` only the ids to match, or `every` would find all of `everything.py`."""
    for item in items:
        item.own_markers.clear()
        for parent in item.listchain()[:-1]:
            parent.name = ""


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Attach what the rule found to its report, as plain data that xdist can carry."""
    report = yield
    finding: dict[str, Any] = {}
    error = call.excinfo and call.excinfo.value
    if call.when == "call" and TRIAL in item.stash:
        result, implementation, error = item.stash[TRIAL]
        del item.stash[TRIAL]
        finding = {
            "result": result.model_dump(),
            "exchanges": implementation.evidence.observations(),
            "findings": implementation.evidence.findings,
            "counts": implementation.session.take_counts(),
        }
    if isinstance(error, Broken) or (error and not finding):
        finding["stopped"] = item.session.shouldstop = str(error)
    vars(report)["conformance"] = finding
    return report
