"""Runs the command, and finds its time and its peak memory."""

import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

RELEASE = Path(__file__).parents[2] / "target" / "release"
ISLES = RELEASE / "isles"
DEPTH_FIRST = RELEASE / "examples" / "depth-first"

# A child's peak includes that of the process that started it, so a bare interpreter does that.
LAUNCHER = """
import os, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024)
sys.exit(os.waitstatus_to_exitcode(status))
"""


@dataclass
class Run:
    output: str
    seconds: float
    mebibytes: float


def run_isles(*arguments: str | Path) -> Run:
    command = [sys.executable, "-S", "-c", LAUNCHER, ISLES, *arguments]
    *lines, usage = subprocess.check_output(command, text=True).splitlines()
    return Run("\n".join(lines), *map(float, usage.split()))
