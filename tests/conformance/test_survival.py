import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from command import COMMAND, ENVIRONMENT, outcomes, run

SELECTION = ["-k", "posterior_is_the_models and (plain or rows)"]
VICTIM = "posterior_is_the_models[thirty-rows]"


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def have_ended(pids):
    states = subprocess.run(["ps", "-o", "stat=", "-p", ",".join(pids)], capture_output=True)
    return all(state.startswith(b"Z") for state in states.stdout.split())


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("segfaults", "killed by signal 11"),
        ("exits", "exited with status 3"),
        ("raises", "ZeroDivisionError"),
        ("hangs", "no answer within 5 s"),
        ("floods", "no answer within 5 s"),
    ],
)
def test_accident_costs_one_case(tmp_path, name, cause):
    done, report = run(f"misbehaving:{name}", *SELECTION, "--timeout", 5, cwd=tmp_path)
    (failure,) = [result for result in report["results"] if result["outcome"] != "pass"]
    assert (done.returncode, failure["rule"], failure["outcome"]) == (1, VICTIM, "fail")
    assert cause in failure["message"]
    assert list(outcomes(report))[-1] != VICTIM
    assert len(done.stdout) < 10_000
    if name == "hangs":
        eventually(lambda: have_ended((tmp_path / "pids").read_text().split()))
    if name == "exits":
        assert r"Log: engine: \x1b[31mout of licences" in done.stdout


def test_printing_and_reading_do_no_harm(tmp_path):
    done, _ = run("misbehaving:chatters", *SELECTION, cwd=tmp_path)
    assert done.returncode == 0


def test_broken_implementation_stops_the_run_with_one_message(tmp_path):
    done, report = run("misbehaving:always_dies", cwd=tmp_path)
    assert (done.returncode, report["results"]) == (2, [])
    assert (done.stdout + done.stderr).count("exited with status 7") == 1
    assert report["fits"] <= 3


def test_implementation_that_breaks_midway_leaves_a_whole_report(tmp_path):
    (tmp_path / "tiring.py").write_text(
        "from logistic_reference import pyinla\n"
        "calls = []\n"
        "def fit(**call):\n"
        "    calls.append(call)\n"
        "    return pyinla(**call) if len(calls) < 15 else 1 / 0\n"
    )
    _, report = run("tiring:fit", cwd=tmp_path)
    assert "stopped early" in report["reason"]
    assert report["fits"] < 30


@pytest.mark.parametrize(
    ("sent", "workers"),
    [(signal.SIGINT, 0), (signal.SIGINT, 2), (signal.SIGTERM, 0), (signal.SIGKILL, 0)],
)
def test_no_process_outlives_the_command(tmp_path, sent, workers):
    arguments = ["run", "misbehaving:hangs", *SELECTION, "-n", str(workers), "--json", "r.json"]
    process = subprocess.Popen(
        [*COMMAND, *arguments],
        cwd=tmp_path,
        env=ENVIRONMENT,
        start_new_session=True,
        # A shell leaves Ctrl-C ignored in jobs that it runs in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    pids = Path(tmp_path / "pids")
    eventually(pids.exists)
    os.killpg(process.pid, sent)
    status = process.wait(60)
    eventually(lambda: have_ended(pids.read_text().split()))
    if sent != signal.SIGKILL:
        report = json.loads((tmp_path / "r.json").read_text())
        assert (status, report["reason"]) == (2, "the run stopped early: interrupted")
