"""What surrounds the log: ranks, evidence, plots and stacks."""
