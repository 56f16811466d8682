"""Names for the examples in docstrings, a seeded generator, and the command for the tests."""

import csv
import json
import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import isles

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def _names_in_examples(doctest_namespace):
    doctest_namespace.update(np=np, isles=isles)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@dataclass
class Run:
    """What a finished run of the command printed."""

    stdout: str
    stderr: str

    def column(self, name: str) -> list[float]:
        """The numbers in one column of a CSV table."""
        return [float(row[name]) for row in csv.DictReader(self.stdout.splitlines())]


@dataclass
class Command:
    """Runs the command in a folder, as in `command("count a.tif --dark").stdout`."""

    binary: Path
    folder: Path

    def __call__(self, arguments: str, *, warns: str | None = None, fails: str = "") -> Run:
        """A run must succeed in silence, unless its messages are to hold `warns` or `fails`.

        `warns=""` allows any warning.
        """
        done = subprocess.run(
            [self.binary, *shlex.split(arguments)],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == (2 if fails else 0), done.stderr
        expected = fails or warns
        assert done.stderr == "" if expected is None else expected in done.stderr, done.stderr
        return Run(done.stdout, done.stderr)


@pytest.fixture(scope="session")
def binary() -> Path:
    """The debug build of the command, which cargo brings up to date."""
    arguments = ["cargo", "build", "--quiet", "-p", "isles-cli", "--message-format", "json"]
    built = subprocess.run(arguments, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True)
    messages = map(json.loads, built.stdout.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


@pytest.fixture
def command(binary: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Command:
    """The command. It and the test both work in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Command(binary, tmp_path)
