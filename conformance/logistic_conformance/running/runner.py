"""A run of the command: the rules, the diagnosis, the baseline, and the report."""

import time
from collections.abc import Callable
from contextlib import closing, suppress

from logistic_conformance.errors import UsageError
from logistic_conformance.files import make_room_for
from logistic_conformance.judging.session import Session
from logistic_conformance.protocol.messages import Accuracy
from logistic_conformance.reports.model import Report, Result
from logistic_conformance.running.baseline import Baseline, update
from logistic_conformance.running.connection import channel
from logistic_conformance.running.driver import run_rules
from logistic_conformance.running.options import Options
from logistic_conformance.running.verdict import Run, conclude, count_not_run


def run(
    options: Options,
    *,
    implementation: object = None,
    update_baseline: bool = False,
    on_result: Callable[[Result], None] = lambda result: None,
) -> Report:
    started = time.monotonic()
    baseline = _baseline_to_update(options) if update_baseline else Baseline.read(options.baseline)
    with closing(channel(options, implementation)) as opened:
        session = Session(opened, options.seed, options.accuracy)
        run = run_rules(session, options, baseline, on_result)
    _diagnose(run, session.accuracy)
    has_checked = any(result.outcome != "unsupported" for result in run.results)
    if update_baseline and options.baseline and has_checked:
        complete = not count_not_run(run, options)
        update(options.baseline, run.results, run.diagnoses, session.capabilities, complete)
        baseline = Baseline.read(options.baseline)
    return conclude(run, session, options, baseline, time.monotonic() - started)


def _baseline_to_update(options: Options) -> Baseline:
    if not options.baseline:
        raise UsageError("--update-baseline needs --baseline FILE")
    make_room_for(options.baseline)
    return Baseline.read(options.baseline) if options.baseline.exists() else Baseline()


def _diagnose(run: Run, accuracy: Accuracy) -> None:
    if run.stopped or not any(result.outcome == "fail" for result in run.results):
        return
    with suppress(KeyboardInterrupt):  # the results are all in, and worth reporting
        from logistic_conformance.diagnosis import diagnose

        run.diagnoses = diagnose(run.results, run.exchanges, accuracy)
