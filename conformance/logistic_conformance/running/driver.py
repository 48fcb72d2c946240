"""Driving pytest over the rules, and gathering what they found, here or on xdist workers."""

import io
import os
import tempfile
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout

import pytest
from hypothesis.configuration import set_hypothesis_home_dir

from logistic_conformance.errors import Broken, ProtocolError
from logistic_conformance.judging.session import Session
from logistic_conformance.reports.model import Result
from logistic_conformance.running import catalogue, plugin
from logistic_conformance.running.baseline import Baseline
from logistic_conformance.running.options import Options
from logistic_conformance.running.verdict import Run


class Recorder:
    """A pytest plugin that fills in a `Run`."""

    def __init__(self, session: Session, on_result: Callable[[Result], None]) -> None:
        self.session, self.on_result, self.run = session, on_result, Run()

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[plugin.SESSION] = self.session

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        finding = getattr(report, "conformance", {})
        self.run.counts.update(finding.get("counts", {}))
        if "stopped" in finding:
            self._stop(finding["stopped"])
        elif finding:
            result = Result.model_validate(finding["result"])
            self.run.results.append(result)
            self.run.exchanges[result.rule] = finding["exchanges"]
            self.session.findings |= finding["findings"]
            self.on_result(result)

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, error: object) -> None:
        if error:
            last_line = str(error).strip().rpartition("\n")[2]
            self._stop(f"a worker died: {last_line}")

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if excinfo.type is KeyboardInterrupt:  # pytest and xdist stop early with subclasses of it
            self.run.stopped = "interrupted"

    def _stop(self, cause: str) -> None:
        self.run.stopped = self.run.stopped or cause


def run_rules(
    session: Session, options: Options, baseline: Baseline, on_result: Callable[[Result], None]
) -> Run:
    recorder = Recorder(session, on_result)
    run = recorder.run
    try:
        session.probe()
        arguments = _selection(options, baseline)
        has_failed = _pytest([*arguments, *_workers(options)], recorder)
        may_go_on = not run.stopped and not (options.exitfirst and has_failed)
        # Rules that pool the replicates of every worker run here, once those are in.
        if may_go_on and any(rule.pooled for rule in catalogue.selected(options)):
            _pytest([*arguments, "--conformance-pooled"], recorder)
    except (Broken, ProtocolError, KeyboardInterrupt) as error:
        run.stopped = str(error) or "interrupted"
    run.counts.update(session.take_counts())
    order = {id: place for place, id in enumerate(catalogue.rule_ids(catalogue.all_rules()))}
    run.results.sort(key=lambda result: order[result.rule])
    return run


def _selection(options: Options, baseline: Baseline) -> list[str]:
    return [
        f"--conformance-options={options.model_dump_json(exclude_unset=True)}",
        f"--conformance-baseline={baseline.model_dump_json()}",
        *["-x"] * options.exitfirst,
        *[f"-k={options.keyword}"] * bool(options.keyword),
    ]


def _workers(options: Options) -> list[str]:
    if options.workers <= 1 and not options.tx:
        return []
    specs = [f"--tx={spec}" for spec in [*options.tx, *["popen"] * options.workers]]
    return ["-p", "xdist.plugin", "--dist=load", "--max-worker-restart=0", *specs]


def _pytest(arguments: list[str], recorder: Recorder) -> bool:
    """Whether anything failed, out of reach of the user's configuration, plugins and conftest."""
    for variable in ("PYTEST_ADDOPTS", "PYTEST_PLUGINS"):
        os.environ.pop(variable, None)
    isolated = [
        f"--config-file={os.devnull}",
        *("-p", plugin.__name__, "-p", "no:cacheprovider", "-p", "no:faulthandler"),
        *("--disable-plugin-autoload", "--noconftest", "--assert=plain", "--capture=no"),
        *("--tb=no", "-q", "--import-mode=importlib"),
        *("--pyargs", f"{__package__}.everything"),
    ]
    output = io.StringIO()
    with tempfile.TemporaryDirectory() as scratch, redirect_stdout(output), redirect_stderr(output):
        set_hypothesis_home_dir(scratch)
        status = pytest.main([*isolated, *arguments], plugins=[recorder])
        set_hypothesis_home_dir(None)
    if status in (pytest.ExitCode.USAGE_ERROR, pytest.ExitCode.INTERNAL_ERROR):
        lines = [line for line in output.getvalue().splitlines() if "ERROR" in line]
        recorder.run.stopped = lines[-1].partition(" ")[2] if lines else output.getvalue()
    return status not in (pytest.ExitCode.OK, pytest.ExitCode.NO_TESTS_COLLECTED)
