"""Run the tests on the Windows builds of Python and the wheels, under Wine: `python3 dev.py test --wine`.

It needs Wine, Xvfb and micromamba, and keeps what it installs in `.venv/wine`.
"""

import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HOME = ROOT / ".venv" / "wine"
PYTHON = HOME / "python"
PACKAGES = PYTHON / "Lib" / "site-packages"
PROGRAMS = {"wine": "wine", "xvfb-run": "xvfb", "micromamba": "micromamba"}
# pip judges markers by this machine, so what only Windows needs is named. A newer Qt or Hypothesis does
# not load under Wine 8.
EXTRAS = ["colorama", "tzdata", "PySide6-Essentials==6.8.*", "hypothesis<6.140"]
ENVIRONMENT = {
    "WINEPREFIX": str(HOME / "prefix"),
    "WINEPATH": f"{PYTHON};{PYTHON / 'Library' / 'bin'}",
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=;ucrtbase=n,b",  # numpy needs the last
    "WINEDEBUG": "-all",
    "QT_QPA_PLATFORM": "offscreen",  # Qt's own plug-in for Windows aborts under Wine
}


def run(*command: object) -> None:
    if status := subprocess.call([str(part) for part in command], cwd=ROOT, env=os.environ | ENVIRONMENT):
        sys.exit(status)


def install(*requirements: object) -> None:
    windows = ["--platform", "win_amd64", "--python-version", "3.11", "--only-binary=:all:"]
    run(
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--upgrade",
        "--target",
        PACKAGES,
        *windows,
        *requirements,
    )


def build_wheel(scratch: Path) -> Path:
    """From a copy, since setuptools would pack whatever an earlier build left in the checkout."""
    shutil.copytree(
        ROOT, scratch / "source", ignore=shutil.ignore_patterns(".*", "build", "tests", "*.egg-info")
    )
    run(sys.executable, "-m", "pip", "wheel", "-q", "--no-deps", "-w", scratch, scratch / "source")
    return next(scratch.glob("*.whl"))


def main() -> None:
    if missing := [package for name, package in PROGRAMS.items() if not shutil.which(name)]:
        sys.exit(f"Install these first: {', '.join(missing)}")
    if not (PYTHON / "python.exe").exists():
        run(
            "micromamba",
            "create",
            "-qy",
            "-p",
            PYTHON,
            "--platform",
            "win-64",
            "-c",
            "conda-forge",
            "python=3.11",
        )
        run("xvfb-run", "-a", "wine", "winecfg", "-v", "win10")
    installed = HOME / hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    with tempfile.TemporaryDirectory() as scratch:
        wheel = build_wheel(Path(scratch))
        if installed.exists():
            install("--no-deps", wheel)
        else:
            install(f"{wheel}[test]", *EXTRAS)
            installed.touch()
    pytest = ["xvfb-run", "-a", "wine", PYTHON / "python.exe", "-m", "pytest", *sys.argv[1:]]
    # Python does not start under Wine 8 if its output is a file.
    run("bash", "-o", "pipefail", "-c", '"$@" 2>&1 | cat', "-", *pytest)


if __name__ == "__main__":
    main()
