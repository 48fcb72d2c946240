"""The rules as a class of pytest tests, for the command and for the user's own pytest alike."""

import functools
import inspect
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from typing import Any

import pytest

from logistic_conformance.errors import UsageError
from logistic_conformance.judging.implementation import Implementation
from logistic_conformance.judging.rule import Rule
from logistic_conformance.judging.session import Session
from logistic_conformance.reports.model import Result
from logistic_conformance.reports.wording import describe
from logistic_conformance.running import catalogue
from logistic_conformance.running.baseline import Baseline
from logistic_conformance.running.connection import connect
from logistic_conformance.running.options import Options, configured
from logistic_conformance.running.trial import try_rule
from logistic_conformance.text import printable
from logistic_fixtures.cases import Cases

TRIAL = pytest.StashKey[tuple[Result, Implementation, Exception | None]]()


def suite(implementation: object = None, **options: Any) -> type:
    """The whole suite as a test class: assign it to a name that starts with `Test`.

    `implementation` is a function, an adapter, or a target's name. `options` are those of
    `[tool.logistic-conformance]`, and take precedence over them.
    """
    if isinstance(implementation, str):
        implementation, options = None, options | {"target": implementation}
    elif implementation is not None:
        options |= {"target": None}
    project = (place for place in (Path.cwd(), *Path.cwd().parents) if _is_project(place))
    chosen = configured(options, next(project, Path()))
    baseline = Baseline.read(chosen.baseline)
    rules = catalogue.selected(chosen)
    tests = test_class(rules, chosen, baseline, lambda: connect(chosen, implementation))

    class Suite(tests):  # type: ignore[valid-type, misc]
        def test_something_is_checked(self, implementation: Implementation) -> None:
            """Skipped tests are green, so an implementation that claims nothing fails here."""
            claimed = implementation.session.chapters
            if not claimed or set(chosen.only) - claimed:
                raise _failure(f"the implementation's chapters are only {sorted(claimed)}")

        def test_baseline_is_current(self, implementation: Implementation) -> None:
            if problems := baseline.outdated(implementation.session.capabilities):
                raise _failure("\n".join(problems))

    if not chosen.baseline:
        del Suite.test_baseline_is_current
    return Suite


def _is_project(directory: Path) -> bool:
    return (directory / "pyproject.toml").is_file()


def test_class(
    rules: list[Rule],
    options: Options,
    baseline: Baseline,
    open_session: Callable[[], AbstractContextManager[Session]],
) -> type:
    class Rules:
        @pytest.fixture(scope="class")
        @classmethod
        def conformance_session(cls) -> Iterator[Session]:
            with ExitStack() as stack:
                try:
                    session = stack.enter_context(open_session())
                except UsageError as error:
                    raise _failure(str(error)) from None
                yield session

        @pytest.fixture
        def implementation(self, conformance_session: Session) -> Implementation:
            return Implementation(conformance_session)

        @pytest.fixture
        def cases(self, conformance_session: Session) -> Cases:
            return conformance_session.cases

    for rule in rules:
        setattr(Rules, rule.check.__name__, staticmethod(_as_test(rule, options, baseline)))
    return Rules


def _failure(message: str) -> BaseException:
    """pytest shows this alone. The suite's source would bury it, and is slow to format."""
    return pytest.fail.Exception(printable(message), pytrace=False)


def _as_test(rule: Rule, options: Options, baseline: Baseline) -> Callable[..., None]:
    @functools.wraps(rule.check)
    def test(request: pytest.FixtureRequest, **arguments: Any) -> None:
        __tracebackhide__ = True
        id = request.node.name.removeprefix("test_")
        result, error = try_rule(rule, id, arguments, options)
        request.node.stash[TRIAL] = result, arguments["implementation"], error
        if objection := baseline.objection(result):
            failure = _failure(describe(result) if result.is_problem else objection)
            # The rule's own traceback, so that --pdb stops in the rule.
            raise failure.with_traceback(error.__traceback__ if error else None)
        if result.outcome == "unsupported":
            pytest.skip(result.message)
        if result.is_problem:
            reason = baseline.reason(id) or f"{result.level}, so not counted: {result.message}"
            pytest.xfail(printable(reason))

    parameters = inspect.signature(rule.check).parameters.values()
    request = inspect.Parameter("request", inspect.Parameter.POSITIONAL_OR_KEYWORD)
    # `-k` matches the names of a function's attributes; marks would need registering.
    vars(test).update(
        {rule.clause.id: True, "__signature__": inspect.Signature([request, *parameters])}
    )
    return test
