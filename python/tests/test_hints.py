"""What a type checker makes of a user's calls."""

import re
from pathlib import Path

from mypy import api

import isles

PROGRAM = """
import numpy as np
import isles

a = np.zeros((2, 3, 3), bool)
isles.measure(a, extra="perimeter", connectivity=6, min_area=2)
isles.measure(a, extra=["holes", "sum"], connectivity=np.int64(26))
one: int = isles.count(a, fill_holes=True) + isles.label(a)[1]
isles.count(a, pages="each").sum() + isles.label(a, pages="each", connectivity=4)[1].sum()
isles.measure(a, extra="perimter")  # wrong
isles.measure(a, extra=["holes", "perimter"])  # wrong
isles.label(a, connectivity=2)  # wrong
isles.summary(a, connectivity=5)  # wrong
isles.reach("@", connectivity=6)  # wrong
isles.clean(a, pages="all")  # wrong
isles.count(a, min_aera=2)  # wrong
many: int = isles.count(a, pages="each")  # wrong
"""


def test_mypy_catches_the_wrong_calls_and_no_others(monkeypatch, request):
    monkeypatch.setenv("MYPYPATH", str(Path(isles.__file__).parents[1]))
    cache = request.config.cache.mkdir("mypy")
    flags = ["--config-file=", "--follow-imports=silent", f"--cache-dir={cache}"]
    report, crash, _ = api.run([*flags, "-c", PROGRAM])
    faulted = {int(line) for line in re.findall(r"<string>:(\d+): error", report)}
    wrong = {at for at, line in enumerate(PROGRAM.splitlines(), 1) if line.endswith("# wrong")}
    assert faulted == wrong, report + crash
