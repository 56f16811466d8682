"""Tries the isles that is installed beside this Python, from a folder outside the checkout."""

import csv
import doctest
import os
import re
import shutil
import subprocess
import sysconfig
import tempfile
from importlib import metadata
from pathlib import Path

import numpy as np

import isles

ROOT = Path(__file__).resolve().parent.parent
README = (ROOT / "README.md").read_text(encoding="utf-8")


def command(arguments: str, folder: str, status: int = 0) -> str:
    program = shutil.which("isles", path=sysconfig.get_path("scripts"))
    assert program, "the command is not installed"
    # Python itself cannot start with this, and the command must not need it.
    variables = {**os.environ, "PYTHONHOME": "nowhere"}
    done = subprocess.run(
        [program, *arguments.split()], cwd=folder, env=variables, capture_output=True, text=True
    )
    assert done.returncode == status, done
    return done.stderr if status else done.stdout


def the_first_job_agrees_with_the_package(folder: str) -> None:
    job = re.search(r"-- count (examples/.*) --picture", README)
    assert job, "the README has no first job"
    rows = csv.DictReader(command(f"measure {job[1]} --format csv", folder).splitlines())
    areas = [int(row["area"]) for row in rows]
    command(f"label {job[1]} -o labels.npy", folder)
    labels = np.load(Path(folder, "labels.npy"))
    assert len(areas) == int(command(f"count {job[1]}", folder)) > 1
    assert isles.measure(labels, by_label=True)["area"].tolist() == areas
    assert np.bincount(labels.ravel())[1:].tolist() == areas


def bad_input_and_refused_memory_end_with_status_2(folder: str) -> None:
    assert "absent.png" in command("count absent.png", folder, 2)
    Path(folder, "wide.pbm").write_bytes(b"P4 8000000 2\n" + b"\x55" * 10**6 + b"\xaa" * 10**6)
    assert "--max-memory" in command("count wide.pbm --connectivity 4 --max-memory 24M", folder, 2)


def the_notices_are_installed() -> None:
    files = {file.name: file for file in metadata.files("isles") or []}
    assert "SIL OPEN FONT LICENSE" in files["THIRD-PARTY-NOTICES"].read_text(encoding="utf-8")


def main() -> None:
    assert ROOT / "python" not in Path(isles.__file__).resolve().parents
    the_notices_are_installed()
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "examples", Path(folder, "examples"))
        assert command("--version", folder).split() == ["isles", isles.__version__]
        the_first_job_agrees_with_the_package(folder)
        bad_input_and_refused_memory_end_with_status_2(folder)
    # NumPy prints the type of an array only if it is not the system's own integer.
    if np.array(0).itemsize == 8:
        examples = doctest.DocTestParser().get_doctest(README, {}, "README", None, None)
        failed, tried = doctest.DocTestRunner().run(examples)
        assert tried
        assert not failed
    print(f"isles {isles.__version__} works with NumPy {np.__version__}")


if __name__ == "__main__":
    main()
