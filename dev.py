#!/usr/bin/env python3
"""Set up an environment in `.venv`, then do one thing. It needs only Python 3.11 or later.

python3 dev.py demo     open the demo
python3 dev.py test     run the tests; further arguments go to pytest, but `--wine` runs the Windows build
python3 dev.py lowest   run the tests with the lowest versions of the dependencies that we declare
python3 dev.py lint     run ruff, mypy and import-linter
python3 dev.py wheel    build a wheel, install it elsewhere, and check that it works there
"""

import ctypes
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SOURCE_FOLDERS = {"app": "", "parsers": "parsers", "resources": "resources", "views": "views"}
# Each library that Qt loads: its Debian and its Fedora package.
QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "mesa-libEGL"),
    "libGL.so.1": ("libgl1", "mesa-libGL"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig"),
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms"),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb"),
}
FONTS = ("fonts-dejavu-core", "dejavu-sans-mono-fonts")
CHINESE_FONTS = ("fonts-noto-cjk", "google-noto-sans-cjk-fonts")
PARALLEL = ("--numprocesses=logical", "--maxprocesses=4")
TEST_PROGRAMS = {"sshd": ("openssh-server", "openssh-server"), "ssh": ("openssh-client", "openssh-clients")}


def run(*command: object, cwd: Path = ROOT, **settings: object) -> None:
    if status := subprocess.run([str(part) for part in command], cwd=cwd, check=False, **settings).returncode:
        sys.exit(status)


def program(name: str, venv: Path = VENV) -> Path:
    return venv / ("Scripts" if os.name == "nt" else "bin") / name


def loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def has_font(pattern: str) -> bool:
    return bool(shutil.which("fc-list") and subprocess.check_output(["fc-list", pattern]))


def install_system_packages(for_tests: bool) -> None:
    """Where we may; otherwise say what is missing, and go on."""
    if sys.platform != "linux":
        return
    missing = [names for library, names in QT_LIBRARIES.items() if not loads(library)]
    missing += [
        names for pattern, names in ((":mono", FONTS), (":lang=zh", CHINESE_FONTS)) if not has_font(pattern)
    ]
    if for_tests:
        path = f"{os.environ['PATH']}:/usr/sbin"
        missing += [names for name, names in TEST_PROGRAMS.items() if not shutil.which(name, path=path)]
    if not missing:
        return
    apt = bool(shutil.which("apt-get"))
    packages = sorted({names[0 if apt else 1] for names in missing})
    install = [*(["apt-get", "-qq"] if apt else ["dnf"]), "install", "-y", *packages]
    sudo = [] if os.geteuid() == 0 else ["sudo"] if sys.stdin.isatty() else ["sudo", "-n"]
    print("These system packages are needed:", *packages, flush=True)
    try:
        if apt:
            subprocess.run([*sudo, "apt-get", "-qq", "update"], check=False)
        subprocess.run([*sudo, *install], check=True, env={**os.environ, "DEBIAN_FRONTEND": "noninteractive"})
    except (OSError, subprocess.CalledProcessError):
        print("They could not be installed. Ask for: sudo", *install, file=sys.stderr)


def make_venv(venv: Path) -> None:
    if subprocess.run([sys.executable, "-m", "venv", venv], check=False).returncode:
        shutil.rmtree(venv, ignore_errors=True)
        sys.exit("Python cannot make an environment. On Debian and Ubuntu, install python3-venv.")


def install(extra: str) -> None:
    if not program("pip").exists() and not program("pip.exe").exists():
        make_venv(VENV)
    digest = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()[:16]
    done = VENV / f"installed-{extra}-{digest}"
    if not done.exists():
        print("Installing into .venv ...", flush=True)
        run(program("python"), "-m", "pip", "install", "-q", "-e", f".[{extra}]")
        done.touch()
    run(program("python"), "-m", "compileall", "-q", *SOURCE_FOLDERS)


def demo(arguments: list[str]) -> None:
    install_system_packages(for_tests=False)
    install("window")
    run(program("paddlelogview"), "--demo", *arguments)


def test(arguments: list[str]) -> None:
    install_system_packages(for_tests=True)
    install("test")
    if "--wine" in arguments:
        run(
            program("python"), ROOT / "scripts" / "wine.py", *(each for each in arguments if each != "--wine")
        )
    else:
        run(program("python"), "-m", "pytest", *PARALLEL, *arguments)


def lowest(arguments: list[str]) -> None:
    import tomllib  # Not at the top, since an older Python must get as far as its message.

    install_system_packages(for_tests=True)
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = [*project["dependencies"], *project["optional-dependencies"]["cluster"]]
    venv = VENV / "lowest"
    make_venv(venv)
    python, pinned = program("python", venv), (each.replace(">=", "==", 1) for each in declared)
    run(python, "-m", "pip", "install", "-q", "--only-binary=:all:", "-e", ".[test]", *pinned)
    run(python, "-m", "pytest", *PARALLEL, *arguments)


def lint(_: list[str]) -> None:
    install("test,lint")
    run(program("ruff"), "check", ".")
    run(program("ruff"), "format", "--check", ".")
    # The checkers want the package laid out as it is installed.
    with tempfile.TemporaryDirectory() as name:
        scratch, config = Path(name), ROOT / "pyproject.toml"
        for folder, place in SOURCE_FOLDERS.items():
            shutil.copytree(ROOT / folder, scratch / "paddlelogview" / place)
        cache = ["--cache-dir", ROOT / ".mypy_cache"]
        run(program("mypy"), "--strict", "--config-file", config, *cache, "-p", "paddlelogview", cwd=scratch)
        run(program("lint-imports"), config, cwd=scratch)


def wheel(_: list[str]) -> None:
    install_system_packages(for_tests=False)
    run(sys.executable, ROOT / ".ci" / "check_install.py")


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - an older Python should get this sentence
        sys.exit("paddlelogview needs Python 3.11 or later.")
    tasks = {task.__name__: task for task in (demo, test, lowest, lint, wheel)}
    if len(sys.argv) < 2 or sys.argv[1] not in tasks:
        sys.exit(__doc__)
    try:
        tasks[sys.argv[1]](sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
