"""Times isles beside its peers. Each race goes to standard error, and the tables to the output."""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from . import (
    arrays,
    batches,
    cluster,
    growth,
    label_images,
    large,
    maps,
    organs,
    plates,
    relating,
    report,
    scoring,
    separating,
    slides,
    solvers,
    viewer,
    workloads,
)
from .race import Race, run, use_cores
from .workloads import Workload

ON_ANY_GRID = {"label": arrays.label, "read": arrays.read_once, "measure": arrays.measure}
# These jobs make sense on real pictures, and their peers take minutes on noise.
ON_PICTURES = {"flood": arrays.flood, "holes": arrays.holes, "shapes": arrays.every_measure}
ON_THEIR_OWN = {
    "tiny": arrays.tiny,
    "diagonal": arrays.thin_flood,
    "labels": label_images.races,
    "separating": separating.races,
    "relating": relating.races,
    "scoring": scoring.races,
    "dask": cluster.races,
}
SUITES = [
    *ON_ANY_GRID,
    *ON_PICTURES,
    *ON_THEIR_OWN,
    "slides",
    "batches",
    "maps",
    "organs",
    "plates",
    "solvers",
    "growth",
    "large",
    "viewer",
]
EACH_LEVEL = "--each-level"


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="benchmarks/run", description=__doc__, allow_abbrev=False)
    parser.add_argument("folders", nargs="*", type=Path, help="pictures or volumes to time too")
    parser.add_argument(
        "--suites",
        nargs="+",
        choices=SUITES,
        default=SUITES,
        metavar="SUITE",
        help=", ".join(SUITES),
    )
    parser.add_argument("--groups", nargs="+", metavar="GROUP", help="only these groups of grids")
    parser.add_argument("--chart", type=Path, metavar="PNG", help="where to draw the results")
    parser.add_argument(EACH_LEVEL, action="store_true", help="once for each level of vector code")
    return parser.parse_args()


def run_each_level() -> None:
    """A process keeps its level, so each gets a process of its own."""
    others = [argument for argument in sys.argv[1:] if argument != EACH_LEVEL]
    for level in report.configuration().partition("simd available:")[2].split():
        environment = os.environ | {"ISLES_SIMD": level}
        subprocess.run([sys.executable, "-m", "peers", *others], env=environment, check=True)


def is_real_picture(workload: Workload) -> bool:
    return arrays.is_picture_mask(workload) and workload.group not in ("noise", "worst cases")


def races(suites: list[str], grids: list[Workload], scratch: Path) -> Iterator[Race]:
    for workload in grids:
        jobs = ON_ANY_GRID | ON_PICTURES if is_real_picture(workload) else ON_ANY_GRID
        for suite in jobs:
            if suite in suites:
                yield from jobs[suite](workload)
    for suite, own_races in ON_THEIR_OWN.items():
        if suite in suites:
            yield from own_races()
    if "slides" in suites:
        yield from slides.races(scratch)
    if "batches" in suites:
        yield from batches.races(scratch)
    if "maps" in suites:
        yield from maps.races(scratch)
    if "organs" in suites:
        yield from organs.races(scratch)
    if "plates" in suites:
        yield from plates.races(scratch)
    if "solvers" in suites:
        yield from solvers.races(scratch)


def main(scratch: Path) -> None:
    options = arguments()
    if options.each_level:
        run_each_level()
        return
    grids = [*workloads.default()]
    grids += [workload for folder in options.folders for workload in workloads.folder(folder)]
    grids = [grid for grid in grids if not options.groups or grid.group in options.groups]
    results = []
    for race in races(options.suites, grids, scratch):
        results.append(run(race))
        print(report.line(results[-1]), file=sys.stderr)

    use_cores(1)
    print(report.versions())
    if results:
        print(report.summary(results))
        losses = [report.line(result) for result in results if result.ratio < 1]
        print("Slower than the fastest peer:", *losses or ["nothing"], sep="\n", end="\n\n")
        slowed = [*report.slowed_by_threads(results)]
        print("Slower on two threads than on one:", *slowed or ["nothing"], sep="\n", end="\n\n")
        if options.chart:
            report.chart(results, options.chart)
    pictures = list(filter(is_real_picture, grids))
    if "growth" in options.suites and pictures:
        largest = max(pictures, key=lambda workload: workload.pixels.size)
        print(report.table(growth.HEADINGS, growth.rows(largest, scratch)))
    if "separating" in options.suites:
        print(report.table(separating.HEADINGS, separating.rows(scratch)))
    if "dask" in options.suites:
        print(report.table(cluster.HEADINGS, cluster.rows()))
    if "large" in options.suites:
        print(report.table(large.HEADINGS, large.rows(scratch)))
    if "viewer" in options.suites:
        print(report.table(viewer.HEADINGS, viewer.rows(scratch)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
