"""Compare a run with a good one, and its ranks' stacks with each other."""
