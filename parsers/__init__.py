"""Bytes in, values out: no I/O, and no import from the rest of the package."""
