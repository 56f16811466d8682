"""The protocol: check that the contenders agree, then time them in turns and take medians."""

import os
import statistics
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np

Call = Callable[[], Any]

# A peer whose checked run took more than this many times the best peer's cannot be the fastest.
HOPELESS = 2.5
# Rounds stop after this many seconds, once there have been the least.
PATIENCE = 0.6
# After this many they stop in any case.
LONGEST = 20
LEAST_ROUNDS, MOST_ROUNDS = 5, 41
CORES = sorted(os.sched_getaffinity(0))


@dataclass
class Race:
    """One job on one workload. A peer may enter several calls, named "Peer: variant"."""

    work: str
    group: str
    workload: str
    ours: Call
    peers: dict[str, Call]
    agree: Callable[[Any, Any], bool]
    floor: Call | None = None
    threads: int = 1
    calls: int = 1
    """The calls in each timing, for jobs too short for the clock."""


@dataclass
class Result:
    """The median seconds of one race."""

    work: str
    group: str
    workload: str
    ours: float
    peer: str
    theirs: float
    floor: float | None

    @property
    def ratio(self) -> float:
        return self.theirs / self.ours


def seconds(call: Call, calls: int = 1) -> float:
    """Time a call, with the allocating and freeing of its result."""
    start = time.perf_counter()
    for _ in range(calls):
        call()
    return (time.perf_counter() - start) / calls


def medians(contenders: dict[str, Call], calls: int = 1) -> dict[str, float]:
    """Time the contenders in turns, in a fresh order each round so that none inherits a cache."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    order, start = np.random.default_rng(0), time.perf_counter()
    for done in range(MOST_ROUNDS):
        if time.perf_counter() - start > (PATIENCE if done >= LEAST_ROUNDS else LONGEST):
            break
        for name in order.permutation(list(contenders)):
            times[name].append(seconds(contenders[name], calls))
    return {name: statistics.median(taken) for name, taken in times.items()}


def use_cores(count: int) -> None:
    """Give every contender the same cores, also those that take no number of threads."""
    cv2.setNumThreads(count)
    for thread in os.listdir("/proc/self/task"):
        with suppress(ProcessLookupError):
            os.sched_setaffinity(int(thread), CORES[:count])


def run(race: Race) -> Result:
    use_cores(race.threads)
    answer, checked = race.ours(), {}
    for name, call in race.peers.items():
        start = time.perf_counter()
        theirs = call()
        checked[name] = time.perf_counter() - start
        if not race.agree(answer, theirs):
            raise SystemExit(f"{name} disagrees on {race.workload}: {race.work}")
    del answer, theirs

    # A first call can be slow for reasons of its own, so a quick one gets a second chance.
    for name, call in race.peers.items():
        if checked[name] < PATIENCE / 4:
            checked[name] = min(checked[name], seconds(call, race.calls))
    limit = HOPELESS * min(checked.values())
    rivals = {name: call for name, call in race.peers.items() if checked[name] <= limit}
    floor = {"floor": race.floor} if race.floor else {}
    times = medians({"isles": race.ours, **rivals, **floor}, race.calls)
    peer = min(rivals, key=times.__getitem__)
    ours, theirs = times["isles"], times[peer]
    return Result(race.work, race.group, race.workload, ours, peer, theirs, times.get("floor"))


def same_regions(ours: np.ndarray, theirs: np.ndarray) -> bool:
    """Whether two label images differ at most in their numbering."""
    if ours.max() != theirs.max():
        return False
    renumber = np.zeros(int(theirs.max()) + 1, ours.dtype)
    renumber[theirs] = ours
    return bool(renumber[0] == 0 and np.array_equal(renumber[theirs], ours))
