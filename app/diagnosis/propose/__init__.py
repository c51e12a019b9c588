"""Propose: list what needs explaining, and the hypotheses that could explain it."""
