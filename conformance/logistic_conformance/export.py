"""The rules that need no code, as plain data: a request, and what must come back."""

from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

from logistic_conformance.adapters import load
from logistic_conformance.capabilities import needed_for
from logistic_conformance.judging import tolerances
from logistic_conformance.judging.estimates import canonical
from logistic_conformance.running import catalogue
from logistic_conformance.running.in_process import trials
from logistic_conformance.running.options import Options
from logistic_fixtures.answers import Table, answer
from logistic_fixtures.call import Call, plain


def export(seed: int) -> dict[str, Any]:
    return {
        "format": 1,
        "suite_version": version("logistic-conformance"),
        "seed": seed,
        "cases": list(_cases(seed)),
    }


def _cases(seed: int) -> Iterator[dict[str, Any]]:
    rules = catalogue.selected(Options())
    needs = {id: rule.needs for rule in rules for id in rule.ids}
    # The reference only lets each rule run to its end. No expected value comes from it.
    for result, evidence in trials(load("reference"), rules, seed):
        heading = result.model_dump(include={"rule", "clause", "level"})
        for expectation in evidence.expectations:
            yield heading | _as_data(expectation, needs[result.rule])


def _as_data(expectation: dict[str, Any], needs: tuple[str, ...]) -> dict[str, Any]:
    if "function" in expectation:
        return {"needs": [expectation["function"]]} | plain(expectation)
    call: Call = expectation["call"]
    case: dict[str, Any] = {
        "needs": sorted({*needs, *needed_for(call)}),
        "about": call.about,
        "call": call.keywords,
    }
    if call.holding:
        case["holding"] = call.holding
    if "twin" in expectation:
        return case | {"refused": True, "twin": expectation["twin"].keywords}
    model: Call = expectation["as_for"]
    exact = answer(model, "exact")

    def labelled(allowed: Table) -> Table:
        return {label: allowed[canonical(label)] for label in exact}

    allowed = {
        "exact": labelled(tolerances.against_truth(model, "exact")),
        "approximate": labelled(tolerances.against_truth(model, "approximate")),
    }
    return case | {"posterior": exact, "allowed": allowed}
