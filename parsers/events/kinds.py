"""How a process can fail, and where the trouble can lie. The verdict's JSON uses these words."""

from typing import Literal

FailureKind = Literal["exception", "signal", "oom", "killed", "exit", "nan", "hang"]
Trouble = Literal["code", "data", "environment", "memory", "network", "hardware", "scheduler"]
