"""From excerpts of logs to a verdict."""
