"""Names for the examples in docstrings, a seeded generator, and the command for the tests."""

import csv
import os
import shlex
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import isles

ROOT = Path(__file__).parent.parent


@pytest.fixture(autouse=True)
def _names_in_examples(doctest_namespace):
    doctest_namespace.update(np=np, isles=isles)


@pytest.fixture(autouse=True, scope="session")
def _folder_in_examples(doctest_namespace, tmp_path_factory):
    doctest_namespace["folder"] = tmp_path_factory.mktemp("examples")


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

    def __call__(
        self, arguments: str, *, warns: str | None = None, may_warn: str = "", fails: str = ""
    ) -> Run:
        """A run must succeed in silence, unless its messages are to hold `warns` or `fails`.

        Lines that hold `may_warn` are let pass, for random grids of which some deserve a warning.
        """
        assert warns != "", "name the warning"
        done = subprocess.run(
            [self.binary, *shlex.split(arguments)],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        assert done.returncode == (2 if fails else 0), done.stderr
        expected = fails or warns
        others = [line for line in done.stderr.splitlines() if not (may_warn and may_warn in line)]
        assert expected in done.stderr if expected else not others, done.stderr
        return Run(done.stdout, done.stderr)


@pytest.fixture(scope="session")
def binary() -> Path:
    """The command that `ISLES_COMMAND` names, or else the workspace's debug build."""
    named = os.environ.get("ISLES_COMMAND", ROOT / "target" / "debug" / "isles")
    found = shutil.which(named)
    assert found, f"{named} is missing: run `cargo build -p isles-cli`"
    return Path(found).resolve()


@pytest.fixture
def command(binary: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Command:
    """The command. It and the test both work in an empty folder."""
    monkeypatch.chdir(tmp_path)
    return Command(binary, tmp_path)


@pytest.fixture
def serve(command: Command) -> Iterator[Callable[[str], str]]:
    """Starts `isles view` with these arguments, and gives its address. It must print no message."""
    servers = []

    def start(arguments: str) -> str:
        words = [command.binary, "view", "--no-open", *shlex.split(arguments)]
        server = subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        servers.append(server)
        return server.stdout.readline().strip()

    yield start
    have_ended = [server.poll() is not None for server in servers]
    for server in servers:
        server.terminate()
    assert [server.communicate()[1] for server in servers] == [""] * len(servers)
    assert not any(have_ended)
