"""The two decorators that make a function a rule."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import product
from typing import Any

import pytest

from logistic_conformance.clauses import CLAUSES, Clause
from logistic_conformance.judging.implementation import Implementation
from logistic_conformance.reports.model import Profile

Check = Callable[..., None]


@dataclass(frozen=True)
class Rule:
    check: Check
    clause: Clause
    needs: tuple[str, ...]
    profile: Profile
    pooled: bool
    """Whether it pools what other rules have found, and so runs after them."""

    @property
    def name(self) -> str:
        return self.check.__name__.removeprefix("test_")

    @property
    def ids(self) -> list[str]:
        return list(self._parameters)

    def arguments(self, id: str, implementation: Implementation) -> dict[str, Any]:
        """What pytest would pass to the check."""
        fixtures = {"implementation": implementation, "cases": implementation.session.cases}
        wanted = inspect.signature(self.check).parameters
        return {name: fixtures[name] for name in fixtures if name in wanted} | self._parameters[id]

    @property
    def _parameters(self) -> dict[str, dict[str, Any]]:
        variants = getattr(self.check, "_variants", {})
        return {f"{self.name}[{id}]": values for id, values in variants.items()} or {self.name: {}}


def clause(
    id: str, *, needs: str = "", profile: Profile = "gate", pooled: bool = False
) -> Callable[[Check], Rule]:
    """`needs` lists, between spaces, any capabilities that the rule's calls do not show."""
    return lambda check: Rule(check, CLAUSES[id], tuple(needs.split()), profile, pooled)


def each(**axes: Mapping[str, Any] | Iterable[str]) -> Callable[[Check], Check]:
    """`pytest.mark.parametrize` over every combination, with a word as the id of each value."""
    named = [axis if isinstance(axis, Mapping) else {w: w for w in axis} for axis in axes.values()]
    variants = ["-".join(words) for words in product(*named)]
    values = list(product(*(axis.values() for axis in named)))

    def decorate(check: Check) -> Check:
        by_name = (dict(zip(axes, row, strict=True)) for row in values)
        vars(check)["_variants"] = dict(zip(variants, by_name, strict=True))
        return pytest.mark.parametrize(tuple(axes), values, ids=variants)(check)

    return decorate
