"""The reference, except that one valid call goes wrong in some drastic way."""

import ctypes
import os
import subprocess
import sys
import time
from pathlib import Path

from logistic_reference import PyINLAError, pyinla


def on_thirty_rows(accident):
    def fit(**call):
        if len(call["data"]) == 30 and call["family"] == "logistic":
            accident()
        return pyinla(**call)

    return fit


def _hang_with_a_child():
    child = subprocess.Popen(["sleep", "600"])
    Path("pids.tmp").write_text(f"{os.getpid()} {child.pid}")
    Path("pids.tmp").rename("pids")
    time.sleep(600)


def _flood():
    while True:
        os.write(1, b"x" * 2**16)


def _complain_and_exit():
    print("engine: \x1b[31mout of licences", file=sys.stderr)
    os._exit(3)


def _chatter():
    os.write(1, b"iteration\n" * 200_000)
    print("done", sys.stdin.read())


segfaults = on_thirty_rows(lambda: ctypes.string_at(0))
exits = on_thirty_rows(_complain_and_exit)
raises = on_thirty_rows(lambda: 1 / 0)
hangs = on_thirty_rows(_hang_with_a_child)
floods = on_thirty_rows(_flood)
chatters = on_thirty_rows(_chatter)


def always_dies(**call):
    os._exit(7)


def refuses_everything(**call):
    raise PyINLAError("pyinla safety check: no engine")


not_a_function = 3
