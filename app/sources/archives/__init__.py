"""Read the logs inside archives and compressed files."""
