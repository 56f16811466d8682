"""The build backend's wheel is one that pip installs, with a command that runs."""

import base64
import csv
import hashlib
import runpy
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

SCRIPTS = Path(__file__).parents[2] / "scripts"


def test_a_program_added_to_a_wheel_is_recorded_and_installed(tmp_path, monkeypatch):
    wheel, program = tmp_path / "toy-1-py3-none-any.whl", tmp_path / "toy"
    files = {
        "METADATA": "Metadata-Version: 2.1\nName: toy\nVersion: 1\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        "RECORD": "toy-1.dist-info/METADATA,,\ntoy-1.dist-info/WHEEL,,\ntoy-1.dist-info/RECORD,,\n",
    }
    with ZipFile(wheel, "w") as archive:
        for name, text in files.items():
            archive.writestr(f"toy-1.dist-info/{name}", text)
    program.write_bytes(content := b"#!/bin/sh\nexit 7\n")

    monkeypatch.syspath_prepend(SCRIPTS)
    runpy.run_path(str(SCRIPTS / "build_backend.py"))["complete"](wheel, program, "Björn")

    with ZipFile(wheel) as archive:
        record = archive.read("toy-1.dist-info/RECORD").decode().splitlines()
        rows = {name: rest for name, *rest in csv.reader(record)}
        assert sorted(rows) == sorted(archive.namelist())
    digest, size = rows["toy-1.data/scripts/toy"]
    assert base64.urlsafe_b64decode(digest[7:] + "=") == hashlib.sha256(content).digest()
    assert int(size) == len(content)
    install = ["install", "--no-index", "--target", tmp_path / "site", wheel]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    assert subprocess.run([tmp_path / "site" / "bin" / "toy"]).returncode == 7
    installed = tmp_path / "site/toy-1.dist-info/licenses/THIRD-PARTY-NOTICES"
    assert installed.read_text(encoding="utf-8") == "Björn"


def test_the_notices_cover_the_crates_their_bundled_code_and_the_font():
    text = runpy.run_path(str(SCRIPTS / "notices.py"))["notices"]()

    for crate in ["clap", "pyo3", "png", "zstd-sys", "flatbuffers", "flatgeobuf"]:
        assert f"\n{crate} " in text
    for holder in ["Meta Platforms", "Björn Harrtell", "The Noto Project Authors"]:
        assert holder in text
    assert "SIL OPEN FONT LICENSE Version 1.1" in text
    # These only help to build or to test.
    assert "\nclap_derive " not in text
    assert "\nimageproc " not in text
