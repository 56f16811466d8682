"""Turns results into Markdown tables and a chart."""

import platform
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import redirect_stdout
from importlib.metadata import version
from io import StringIO
from pathlib import Path
from statistics import geometric_mean

import isles

from .race import Result

PACKAGES = [
    "opencv-python-headless",
    "connected-components-3d",
    "diplib",
    "edt",
    "scipy",
    "scikit-image",
    "numpy",
]


def table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def configuration() -> str:
    with redirect_stdout(StringIO()) as text:
        isles.show_config()
    return text.getvalue()


def versions() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    python = f"Python {platform.python_version()} on {platform.machine()}"
    return f"{configuration()}{python}, {packages}\n"


def grouped(results: list[Result]) -> dict[tuple[str, str], list[Result]]:
    groups = defaultdict(list)
    for result in results:
        groups[result.work, result.group].append(result)
    return groups


def fastest_peers(results: list[Result]) -> str:
    return ", ".join(sorted({result.peer.split(":")[0] for result in results}))


def summary(results: list[Result]) -> str:
    """The geometric mean and the least of the fastest peer's time over ours."""

    def row(work: str, group: str, results: list[Result]) -> list[str]:
        ratios = [result.ratio for result in results]
        floors = [result.ours / result.floor for result in results if result.floor]
        over_floor = f"{geometric_mean(floors):.2f}" if floors else ""
        figures = [f"{geometric_mean(ratios):.1f}x", f"{min(ratios):.2f}x", over_floor]
        return [work, group, fastest_peers(results), *figures]

    headings = ["Work", "Workloads", "Fastest peer", "Speed-up", "Least", "isles / floor"]
    return table(
        headings, (row(*key, results) for key, results in sorted(grouped(results).items()))
    )


def line(result: Result) -> str:
    floor = f", floor {result.floor * 1e3:.3f} ms" if result.floor else ""
    times = f"isles {result.ours * 1e3:.4f} ms, {result.peer} {result.theirs * 1e3:.4f} ms{floor}"
    return f"{result.ratio:7.2f}x  {result.work} on {result.group}, {result.workload}: {times}"


def slowed_by_threads(results: list[Result]) -> Iterator[str]:
    """The races that took isles longer on two threads than on one."""
    times = {(result.work, result.group, result.workload): result.ours for result in results}
    for (work, group, workload), two in times.items():
        one = times.get((work.replace("2 threads", "1 thread"), group, workload), two)
        if two > one:
            yield f"{two / one:7.2f} times as long  {work} on {group}, {workload}"


def chart(results: list[Result], path: Path) -> None:
    """Draw a dot for each workload and a bar for their mean, on one thread."""
    from matplotlib.figure import Figure

    jobs = defaultdict(list)
    for result in results:
        if "threads" not in result.work and "read once" not in result.work:
            # Connectivities share a bar.
            work = re.sub(r",( connectivity)? \d+$", "", result.work.removesuffix(", 1 thread"))
            jobs[work, result.group].append(result)
    figure = Figure(figsize=(8, 0.8 + 0.27 * len(jobs)), dpi=110, layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="The fastest peer's time over that of isles")
    for place, (_, results) in enumerate(sorted(jobs.items())):
        ratios = [result.ratio for result in results]
        axes.barh(place, geometric_mean(ratios) - 1, left=1, color="#a9cdea")
        axes.plot(ratios, [place] * len(ratios), ".", color="#14507a", markersize=4)
    names = [
        f"{work}: {group} ({fastest_peers(jobs[work, group])})" for work, group in sorted(jobs)
    ]
    axes.set_yticks(range(len(jobs)), names, fontsize=8)
    axes.set_ylim(len(jobs) - 0.4, -0.6)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.grid(axis="x", which="both", alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)
