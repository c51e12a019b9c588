"""Install the package as users do, outside the checkout, and see that it works there."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE_FOLDERS = {"app": "", "parsers": "parsers/", "resources": "resources/", "views": "views/"}
LOGS = ROOT / "tests/data/recorded/paddle-culprit-lingers/logs"
TITLE_SECONDS = 120


def output_of(*command, statuses=(0,), **settings):
    done = subprocess.run(
        [str(part) for part in command], capture_output=True, text=True, check=False, **settings
    )
    if done.returncode not in statuses:
        sys.exit(f"{command} exited with {done.returncode}:\n{done.stdout}{done.stderr}")
    return done.stdout


def require(holds, what):
    print("ok:" if holds else "FAILED:", what, flush=True)
    if not holds:
        sys.exit(1)


def copy_of_checkout(scratch):
    """Without build leftovers, which could hide a file that the package list forgets."""
    names = output_of("git", "ls-files", "--cached", "--others", "--exclude-standard", "-z", cwd=ROOT)
    for name in filter(lambda name: (ROOT / name).is_file(), names.split("\0")):
        (scratch / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(ROOT / name, scratch / "source" / name)
    return scratch / "source"


def check_wheel_is_whole(wheel, source):
    expected = {
        f"paddlelogview/{place}{path.relative_to(source / folder).as_posix()}"
        for folder, place in SOURCE_FOLDERS.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(wheel) as archive:
        packed = {name for name in archive.namelist() if ".dist-info/" not in name}
    require(packed == expected, f"the wheel has every file and no other {sorted(packed ^ expected) or ''}")


def check_demo_window(command, environment):
    """On a display of its own, until the title carries the verdict."""
    read_end, write_end = os.pipe()
    # Without -noreset, an xdotool that leaves as the window connects drops the window too.
    server_command = ["Xvfb", "-displayfd", str(write_end), "-nolisten", "tcp", "-noreset"]
    with subprocess.Popen(server_command, pass_fds=[write_end], stderr=subprocess.DEVNULL) as server:
        os.close(write_end)
        with os.fdopen(read_end) as numbers:
            environment = {
                **environment,
                "DISPLAY": f":{numbers.readline().strip()}",
                "QT_QPA_PLATFORM": "xcb",
            }
        with subprocess.Popen([command, "--demo"], env=environment, cwd=command.parent) as window:
            deadline, titles = time.monotonic() + TITLE_SECONDS, ""
            while "failed first" not in titles and window.poll() is None and time.monotonic() < deadline:
                time.sleep(0.5)
                search = ["xdotool", "search", "--name", "paddlelogview", "getwindowname", "%@"]
                titles = output_of(*search, statuses=(0, 1), env=environment)
            seen = f"titles {titles.splitlines()}, exit status {window.poll()}"
            window.terminate()
        server.terminate()
    require("failed first" in titles, f"the demo's window names the rank that failed first ({seen})")


def check_commands(command, scratch):
    unset = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM", "PYTHONPATH", "LANGUAGE")
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    environment |= {
        "PADDLELOGVIEW_CONFIG": str(scratch / "config"),
        "PADDLELOGVIEW_DATA": str(scratch / "data"),
    }
    settings = {"cwd": scratch, "env": environment}
    verdict = json.loads(output_of(command, "diagnose", LOGS, "--json", statuses=(1,), **settings))
    require(verdict["first_failure"]["rank"] == 2, "diagnose names the right rank")
    require(verdict["notes"][0]["id"] == "disk-full", "it finds its notes")
    output_of(command, "report", LOGS, "-o", "report.html", **settings)
    require("No space left" in (scratch / "report.html").read_text("utf-8"), "it finds its templates")
    if sys.platform == "linux":
        require("failed first" in output_of(command, "--demo", statuses=(0, 1), **settings), "the demo runs")
    if shutil.which("Xvfb") and shutil.which("xdotool"):
        check_demo_window(command, environment)


def main():
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        source, programs = (
            copy_of_checkout(scratch),
            scratch / "venv" / ("Scripts" if os.name == "nt" else "bin"),
        )
        output_of(sys.executable, "-m", "venv", scratch / "venv")
        output_of(programs / "pip", "wheel", "--no-deps", "-w", scratch, source)
        (wheel,) = scratch.glob("*.whl")
        check_wheel_is_whole(wheel, source)
        shutil.rmtree(source)
        for what, requirement in (("a wheel", wheel), ("a git URL", f"git+{ROOT.as_uri()}")):
            print(f"Installed from {what}:", flush=True)
            output_of(programs / "pip", "uninstall", "-y", "paddlelogview")
            output_of(programs / "pip", "install", requirement, cwd=scratch)
            check_commands(programs / "paddlelogview", scratch)


if __name__ == "__main__":
    main()
