"""Run the user's `--on-failure` command."""

import json
import subprocess
import sys
from typing import Any

from ..base.phrases import Phrase
from .opening import warn


def notify(shell_command: str, document: dict[str, Any]) -> None:
    """Log text reaches the command only as data, and what it prints stays out of our own output."""
    done = subprocess.run(
        shell_command, shell=True, input=f"{json.dumps(document)}\n".encode(), stdout=sys.stderr, check=False
    )
    if done.returncode:
        warn([Phrase("the --on-failure command ended with status {status}", status=done.returncode)])
