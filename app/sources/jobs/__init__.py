"""Tell jobs apart, so that one's failure is never blamed on another's ranks."""
