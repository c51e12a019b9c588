"""Data that ships with the package: formats, causes, notes, templates and the demo."""

from pathlib import Path

RESOURCES = Path(__file__).parent
