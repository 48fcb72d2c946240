"""Every rule, found in the `rules` package, in the order of the specification."""

from functools import cache
from importlib import import_module
from pkgutil import walk_packages

from logistic_conformance import rules
from logistic_conformance.clauses import CLAUSES
from logistic_conformance.judging.rule import Rule
from logistic_conformance.running.options import Options


@cache
def all_rules() -> list[Rule]:
    modules = [import_module(m.name) for m in walk_packages(rules.__path__, f"{rules.__name__}.")]
    found = [item for module in modules for item in vars(module).values() if isinstance(item, Rule)]
    return sorted(found, key=lambda rule: list(CLAUSES).index(rule.clause.id))


def rule_ids(rules: list[Rule]) -> list[str]:
    return [id for rule in rules for id in rule.ids]


def in_profile(options: Options) -> list[Rule]:
    return [rule for rule in all_rules() if rule.profile in ("gate", options.profile)]


def selected(options: Options) -> list[Rule]:
    chapters = options.only
    return [rule for rule in in_profile(options) if not chapters or rule.clause.chapter in chapters]
