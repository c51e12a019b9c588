"""End: say how each process ended, where it was, and who says so."""
