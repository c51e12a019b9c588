"""Explain: put the decision into words. The only stage with prose."""
