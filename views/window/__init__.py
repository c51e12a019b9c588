"""The Qt window: it draws snapshots and sends intents."""

import os

# PySide makes each class at its first use, and crashes if two threads do that together.
# Panels are imported on workers, so all classes are made at the start.
os.environ["PYSIDE6_OPTION_LAZY"] = "0"
