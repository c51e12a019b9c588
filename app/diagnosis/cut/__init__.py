"""Cut: find the attempts. Launchers append to old logs, and an old error must not pass for today's."""
