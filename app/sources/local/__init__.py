"""Find the logs among this machine's files."""
