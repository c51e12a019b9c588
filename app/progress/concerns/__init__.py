"""What is amiss in a run, short of a failure. Each rule would rather miss than raise a false alarm."""
