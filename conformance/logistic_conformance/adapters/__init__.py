"""The shipped adapters, and how a target becomes an adapter."""

from importlib import import_module
from operator import attrgetter
from pkgutil import iter_modules

from logistic_conformance.adapter import Adapter
from logistic_conformance.adapters._function import PageFunction
from logistic_conformance.errors import UsageError, did_you_mean

# A module here that defines ADAPTER is a shipped adapter.
SHIPPED = [
    module.name.replace("_", "-") for module in iter_modules(__path__) if module.name[0] != "_"
]


def load(target: str) -> Adapter:
    """The adapter for a shipped name, for `fault:NAME`, or for `MODULE:NAME`."""
    if target in SHIPPED:
        return adapt(import_module(f"{__name__}.{target.replace('-', '_')}").ADAPTER)
    module, _, name = target.partition(":")
    if not (module and name):
        raise UsageError(
            f"a target is MODULE:NAME or one of {', '.join(SHIPPED)}{did_you_mean(target, SHIPPED)}"
        )
    if module == "fault":
        return import_module("logistic_conformance.faults").faulty(*name.split("+"))
    if module.endswith(".py"):
        raise UsageError("MODULE is a name to import, such as mypkg.fitting, and not a file")
    return adapt(attrgetter(name)(import_module(module)))


def adapt(implementation: object) -> Adapter:
    if isinstance(implementation, type) and issubclass(implementation, Adapter):
        return implementation()
    if isinstance(implementation, Adapter):
        return implementation
    if callable(implementation):
        return PageFunction(implementation)
    kind = type(implementation).__name__
    raise UsageError(f"the target is of type {kind}, and must be a function or an Adapter")
