"""Make docs/images/terminal.png from the demo's logs: `python scripts/terminal_picture.py`.

It needs xterm, ImageMagick, the font DejaVu Sans Mono and a display: `xvfb-run` will do.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from paddlelogview.resources import RESOURCES

PICTURE = Path(__file__).parents[1] / "docs" / "images" / "terminal.png"
LOOK = ["-fa", "DejaVu Sans Mono", "-fs", "12", "-bg", "#1c1f26", "-fg", "#dde1e8", "-b", "10", "+pc"]
PALETTE = {1: "#f47067", 2: "#57ab5a", 3: "#daaa3f", 4: "#6cb6ff", 5: "#dcbdfb", 6: "#56d4dd"}
DRAWING_SECONDS = 6


def main() -> None:
    colours = [word for number, rgb in PALETTE.items() for word in ("-xrm", f"*color{number}: {rgb}")]
    viewer = [sys.executable, "-m", "paddlelogview", "--terminal", RESOURCES / "demo" / "run"]
    with tempfile.TemporaryDirectory() as home:
        folders = {"PADDLELOGVIEW_CONFIG": home, "PADDLELOGVIEW_DATA": home, "LC_ALL": "C.UTF-8"}
        command = ["xterm", "-T", "picture", "-geometry", "110x30", *LOOK, *colours, "-e", *viewer]
        with subprocess.Popen(command, env=os.environ | folders) as terminal:
            time.sleep(DRAWING_SECONDS)
            subprocess.run(["import", "-window", "picture", PICTURE], check=False)
            terminal.terminate()


if __name__ == "__main__":
    main()
