"""Notes and logs for the tests of notes."""

from paddlelogview.config.options import Options
from support import load, write_logs

STEP = "[2025/05/05 08:01:00] ppocr INFO: epoch: [1/20], global_step: 30, loss: 1.204000\n"


def note(rule='message = "Stale file handle"', role="cause", top="", body="Remount the disk."):
    return (
        f'+++\nversion = 1\ntitle = "Stale mount"\nrole = "{role}"\n{top}\n[[match]]\n{rule}\n+++\n{body}\n'
    )


def traceback(error="OSError: [Errno 116] Stale file handle", source="shard = handle.read()"):
    return (
        "Traceback (most recent call last):\n"
        '  File "train.py", line 12, in main\n'
        "    batch = read_shard(path)\n"
        '  File "data/loader.py", line 88, in read_shard\n'
        f"    {source}\n{error}\n"
    )


def crash(*symbols, signal="SIGSEGV", pid=5210, sender=0):
    """Paddle 2's report. The symbols are given innermost first."""
    name = {"SIGSEGV": "Segmentation fault", "SIGTERM": "Termination signal"}[signal]
    frames = [f"{number:<3} {symbol}" for number, symbol in enumerate(reversed(symbols))]
    rule = "-" * 38
    return "\n".join(
        [
            *("", rule, "C++ Traceback (most recent call last):", rule),
            *(frames or ["No stack trace in paddle, may be caused by external reasons."]),
            *("", rule, "Error Message Summary:", rule),
            f"FatalError: `{name}` is detected by the operating system.",
            f"  [SignalInfo: *** {signal} (@0x0) received by PID {pid} (TID 0x7f3a5c1e2740)"
            f" from PID {sender} ***]\n",
        ]
    )


def glog(message, pid=5210):
    return f"W0505 08:00:02.104512  {pid} gpu_resources.cc:119] {message}\n"


def open_run(folder, logs, **notes):
    """`logs` is one worker's text, or texts by file. Notes are given by id."""
    write_logs(folder / "logs", {"workerlog.0": logs} if isinstance(logs, str) else logs)
    # The samples' error has a shipped note, which one that never matches replaces.
    notes = {"storage-error": note('message = "never printed"'), **notes}
    write_logs(folder / "notes", {f"{name}.md": text for name, text in notes.items()})
    return load(folder / "logs", options=Options(note_folders=(folder / "notes",)))


def ids(snapshot):
    return [match.note.id for match in snapshot.notes]
