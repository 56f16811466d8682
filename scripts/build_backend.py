"""Builds the Python package with maturin, and adds the `isles` command and notices to its wheel.

maturin packs a library or a program, but not both. An entry point in the library would start Python
for each run, and take from the command its own allocator and its signals. So the wheel holds the
very program that Cargo builds, which installers put on the path.
"""

import argparse
import base64
import hashlib
import json
import os
import shutil
import stat
import subprocess
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import maturin
from notices import notices

Settings = Mapping[str, Any] | None

_UNIX = 3

os.environ["MATURIN_NO_MISSING_BUILD_BACKEND_WARNING"] = "1"


def __getattr__(hook: str) -> object:
    """The hooks that are not here are maturin's."""
    return getattr(maturin, hook)


def _with_command(
    build_library: Callable[[str, Settings, str | None], str],
    wheel_directory: str,
    config_settings: Settings = None,
    metadata_directory: str | None = None,
) -> str:
    if "puccinialin" in maturin.get_requires_for_build_wheel(config_settings):
        # There is no Rust. maturin would fetch one, but keep it to itself.
        from puccinialin import setup_rust

        os.environ.update(setup_rust())
    name = build_library(wheel_directory, config_settings, metadata_directory)
    shared = _shared_options(config_settings)
    complete(Path(wheel_directory, name), _build_command(shared), notices(shared.target))
    return name


build_wheel = partial(_with_command, maturin.build_wheel)
build_editable = partial(_with_command, maturin.build_editable)


def _shared_options(settings: Settings) -> argparse.Namespace:
    """The target and the profile for which maturin builds the library."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--profile", default="release")
    parser.add_argument("--target")
    parser.add_argument("--target-dir")
    return parser.parse_known_args(maturin.get_maturin_pep517_args(settings))[0]


def _build_command(shared: argparse.Namespace) -> Path:
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in vars(shared).items() if value]
    flags += ["--locked", "--package=isles-cli", "--message-format=json-render-diagnostics"]
    cargo = shutil.which("cargo") or "cargo"
    built = subprocess.run([cargo, "build", *flags], stdout=subprocess.PIPE, check=True)
    messages = map(json.loads, built.stdout.splitlines())
    return next(Path(message["executable"]) for message in messages if message.get("executable"))


def complete(wheel: Path, program: Path, notices: str) -> None:
    """Puts `program` among the scripts of `wheel` and `notices` among its licences."""
    with ZipFile(wheel) as archive:
        members = [(member, archive.read(member)) for member in archive.infolist()]
    record, rows = next(pair for pair in members if pair[0].filename.endswith(".dist-info/RECORD"))
    release = record.filename.removesuffix(".dist-info/RECORD")

    for name, mode, content in [
        (f"{release}.dist-info/licenses/THIRD-PARTY-NOTICES", 0o644, notices.encode()),
        (f"{release}.data/scripts/{program.name}", 0o755, program.read_bytes()),
    ]:
        member = ZipInfo(name, record.date_time)
        member.create_system, member.external_attr = _UNIX, (stat.S_IFREG | mode) << 16
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
        rows = f"{name},sha256={digest},{len(content)}\n".encode() + rows
        members.insert(0, (member, content))

    with ZipFile(wheel, "w") as archive:
        for member, data in members:
            archive.writestr(member, rows if member is record else data, ZIP_DEFLATED)
