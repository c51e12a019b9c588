"""The table of many jobs, and their comparison."""
