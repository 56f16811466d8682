"""Gathers the notices of the crates and the font that are compiled into the wheel.

`python scripts/notices.py` prints them, for whoever passes the command on without the wheel.
"""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
# What a crate's package lacks, in a file of the crate's name.
SUPPLEMENTS = ROOT / "scripts" / "licences"
NOTICE = re.compile(r"licen[cs]e|copying|copyright|notice", re.IGNORECASE)

OPENING = """\
The isles command and its Python module hold code of the crates below, the font Noto Sans Mono, and
Rust's standard library (MIT OR Apache-2.0, copyright The Rust Project Contributors). Each text
stands once, under all the crates that have it.
"""


def notices(target: str | None = None) -> str:
    """The text of the notices for one target, by default this machine."""
    crates_of: dict[str, list[str]] = {}
    for crate in _crates(target):
        authors = ", ".join(author.partition(" <")[0] for author in crate["authors"])
        title = f"{crate['name']} {crate['version']} ({crate['license']})"
        for text in _texts(crate):
            crates_of.setdefault(text, []).append(f"{title}, by {authors}" if authors else title)
    rule = "=" * 100
    parts = ("\n".join([rule, *crates, rule, "", text, ""]) for text, crates in crates_of.items())
    return "\n".join([OPENING, *parts])


def _cargo(*arguments: str) -> str:
    command = [shutil.which("cargo") or "cargo", *arguments, "--locked"]
    return subprocess.check_output(command, cwd=ROOT, encoding="utf-8")


def _crates(target: str | None) -> Iterator[dict[str, Any]]:
    """Other people's crates that are linked: no macros, and no tools of the build."""
    target = target or _cargo("-vV").partition("host: ")[2].split()[0]
    roots = ["--package=isles-cli", "--package=isles-py", f"--target={target}"]
    tree = _cargo("tree", *roots, "--edges=normal,no-proc-macro", "--prefix=none")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    metadata = _cargo("metadata", "--format-version=1", f"--filter-platform={target}")
    for crate in json.loads(metadata)["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            yield crate


def _texts(crate: dict[str, Any]) -> list[str]:
    """Its own files of licences, and those of the code that it bundles one folder down."""
    folder = Path(crate["manifest_path"]).parent
    paths = sorted([*folder.glob("*"), *folder.glob("*/*")])
    files = [path for path in paths if NOTICE.match(path.name) and path.suffix != ".rs"]
    files = [path for path in [*files, SUPPLEMENTS / f"{crate['name']}.txt"] if path.is_file()]
    if not files:
        # This licence is the same text for everyone.
        if "Apache-2.0" not in re.split(r" OR |/", crate["license"] or ""):
            raise LookupError(f"{crate['name']} has no licence file: add one to {SUPPLEMENTS}")
        files = [ROOT / "LICENSE-APACHE"]
    texts = (path.read_text(encoding="utf-8", errors="replace").strip("\n") for path in files)
    return list(dict.fromkeys(texts))


if __name__ == "__main__":
    sys.stdout.buffer.write(notices(*sys.argv[1:]).encode())
