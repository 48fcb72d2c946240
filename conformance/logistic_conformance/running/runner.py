"""A run of the command: pytest over the rules, then the report."""

import io
import os
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, redirect_stderr, redirect_stdout, suppress
from typing import Any

import pytest
from hypothesis.configuration import set_hypothesis_home_dir

from logistic_conformance.errors import Broken, ProtocolError, UsageError
from logistic_conformance.judging.session import Session
from logistic_conformance.reports.model import Report, Result
from logistic_conformance.running import baseline as baselines
from logistic_conformance.running import catalogue, plugin
from logistic_conformance.running.baseline import Baseline
from logistic_conformance.running.connection import channel
from logistic_conformance.running.options import Options
from logistic_conformance.running.verdict import Run, conclude


class Recorder:
    """A plugin that gathers what the rules found, from this process or from workers."""

    def __init__(self, session: Session, run: Run, on_result: Callable[[Result], None]) -> None:
        self.session, self.run, self.on_result = session, run, on_result
        self.exchanges: dict[str, list[dict[str, Any]]] = {}

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[plugin.SESSION] = self.session

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        finding = getattr(report, "conformance", {"stopped": f"a worker died: {report.longrepr}"})
        self.run.counts.update(finding.get("counts", {}))
        if "stopped" in finding:
            self.run.stopped = self.run.stopped or finding["stopped"]
        elif finding:
            result = Result.model_validate(finding["result"])
            self.run.results.append(result)
            self.exchanges[result.rule] = finding["exchanges"]
            self.session.findings |= finding["findings"]
            self.on_result(result)

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if excinfo.type is KeyboardInterrupt:  # pytest and xdist stop early with subclasses of it
            self.run.stopped = "interrupted"


def run(
    options: Options,
    *,
    implementation: object = None,
    update_baseline: bool = False,
    on_result: Callable[[Result], None] = lambda result: None,
) -> Report:
    started = time.monotonic()
    path = options.baseline
    if update_baseline and not path:
        raise UsageError("--update-baseline needs --baseline FILE")
    is_new = not path or (update_baseline and not path.exists())
    baseline = Baseline.read(path) if path and not is_new else Baseline()
    run = Run()
    with closing(channel(options, implementation)) as opened:
        session = Session(opened, options.seed, options.accuracy)
        recorder = Recorder(session, run, on_result)
        try:
            session.probe()
            _run_rules(options, baseline, recorder)
        except (Broken, ProtocolError, KeyboardInterrupt) as error:
            run.stopped = str(error) or "interrupted"
    run.counts.update(session.take_counts())
    order = {id: place for place, id in enumerate(catalogue.rule_ids(catalogue.all_rules()))}
    run.results.sort(key=lambda result: order[result.rule])
    if not run.stopped and any(result.outcome == "fail" for result in run.results):
        from logistic_conformance.diagnosis import diagnose

        with suppress(KeyboardInterrupt):  # the results are all in, and worth reporting
            run.diagnoses = diagnose(run.results, recorder.exchanges, session.accuracy)
    if path and update_baseline and any(r.outcome != "unsupported" for r in run.results):
        complete = len(run.results) == len(catalogue.rule_ids(catalogue.in_profile(options)))
        baselines.update(path, run.results, run.diagnoses, session.capabilities, complete=complete)
        baseline = Baseline.read(path)
    return conclude(run, session, options, baseline, time.monotonic() - started)


def _run_rules(options: Options, baseline: Baseline, recorder: Recorder) -> None:
    distributed = ["-p", "xdist.plugin", "--dist=load", "--max-worker-restart=0"]
    distributed += [f"--tx={spec}" for spec in [*options.tx, *["popen"] * options.workers]]
    arguments = [
        f"--conformance-options={options.model_dump_json()}",
        f"--conformance-baseline={baseline.model_dump_json()}",
        *["-x"] * options.exitfirst,
        *[f"-k={options.keyword}"] * bool(options.keyword),
    ]
    is_parallel = options.workers > 1 or options.tx
    status = _pytest([*arguments, *(distributed if is_parallel else [])], recorder)
    # Rules that pool the replicates of every worker run here, once those are in.
    has_stopped = recorder.run.stopped or (options.exitfirst and status != pytest.ExitCode.OK)
    has_stopped = has_stopped and status != pytest.ExitCode.NO_TESTS_COLLECTED
    if not has_stopped and any(rule.pooled for rule in catalogue.selected(options)):
        _pytest([*arguments, "--conformance-pooled"], recorder)


def _pytest(arguments: list[str], recorder: Recorder) -> int:
    """Run pytest out of reach of the user's configuration, plugins and conftest files."""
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
    return status
