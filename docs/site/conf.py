"""Sphinx's settings. `scripts/site` builds the site from the Markdown pages as they are."""

import os
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

from docutils import nodes
from pygments.lexers.rust import RustLexer
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

import isles

project = html_title = "isles"
release = isles.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon"]

# The source is the repository's root, so that a link means the same here as in the repository.
root_doc = "README"
include_patterns = ["*.md", "docs/**"]
exclude_patterns = [".*", "crates", "dist", "fuzz", "target"]
myst_heading_anchors = 4
highlight_language = "text"
smartquotes = False

default_role = "literal"
autodoc_typehints = "none"
napoleon_use_ivar = True
napoleon_use_param = False
napoleon_use_rtype = False

html_theme = "furo"
html_show_copyright = html_copy_source = False


def help_of(*command: str) -> str:
    binary = os.environ.get("ISLES_COMMAND", "isles")
    return subprocess.check_output([binary, *command, "--help"], encoding="utf-8")


def section(title: str, text: str) -> nodes.section:
    parts = nodes.title(text=title), nodes.literal_block(text=text.rstrip(), language="text")
    return nodes.section("", *parts, ids=[nodes.make_id(title)])


class CommandHelp(SphinxDirective):
    """A section for each command's help, and then one for each group of flags that many share."""

    def run(self) -> list[nodes.Node]:
        listed = help_of().split("Commands:\n")[1].split("\n\n")[0]
        names = [name for name in re.findall(r"^  (\w+)", listed, re.MULTILINE) if name != "help"]
        groups = {name: re.split(r"\n(?=\S.*:\n  )", help_of(name)) for name in names}
        uses = Counter(group for own in groups.values() for group in own)
        shared = [
            group
            for group, count in uses.items()
            if count > len(names) / 2 and not group.startswith("Arguments")
        ]
        return [
            *(
                section(f"isles {name}", "\n".join(it for it in own if it not in shared))
                for name, own in groups.items()
            ),
            *(section(*group.split(":\n", 1)) for group in shared),
        ]


def add_contents(_app: Sphinx, page: str, source: list[str]) -> None:
    """The side bar has the pages that the README lists, so a page that it lacks fails the build."""
    if page != root_doc:
        return
    listing = source[0].split("\n## Docs\n")[1].split("\n## ")[0]
    for caption, table in re.findall(r"^\| (\w+) \| \|\n((?:\|.*\n)+)", listing, re.MULTILINE):
        pages = re.findall(r"\]\(([^)#]+\.md)\)", table)
        if caption == "Reference":
            pages += ["docs/site/help", "docs/site/api"]
        options = ["```{toctree}", ":hidden:", f":caption: {caption}"]
        source[0] += "\n".join(["", *options, *pages, "```", ""])


def add_index(app: Sphinx, error: Exception | None) -> None:
    if error is None:
        shutil.copy(Path(app.outdir, f"{root_doc}.html"), Path(app.outdir, "index.html"))


def setup(app: Sphinx) -> None:
    app.add_directive("command-help", CommandHelp)
    app.add_lexer("rust,no_run", RustLexer)
    app.connect("source-read", add_contents)
    app.connect("build-finished", add_index)
