"""Open a run, judge it, tail it, and publish snapshots of it."""
