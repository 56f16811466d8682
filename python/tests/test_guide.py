"""The pictures in the guide are what its commands draw. The command's tests check what they print.

To renew a picture, run its command and move the result to `docs/images`.
"""

import os
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image

ROOT = Path(__file__).parents[2]


def pixels(path):
    with Image.open(path) as picture:
        return np.asarray(picture.convert("RGB"))


def test_the_pictures_are_current(binary, tmp_path):
    guide = (ROOT / "docs/guide.md").read_text(encoding="utf-8")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    commands = re.findall(r"^\$ (.*)", guide.replace("\\\n", ""), re.MULTILINE)
    environment = {**os.environ, "PATH": f"{binary.parent}{os.pathsep}{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", "\n".join(commands)], cwd=tmp_path, env=environment, check=True)

    names = re.findall(r"\]\(images/(.*?)\)", guide)
    assert names
    for name in names:
        assert np.array_equal(pixels(tmp_path / name), pixels(ROOT / "docs/images" / name)), name
