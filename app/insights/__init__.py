"""What is worked out on demand from whole logs: metrics, message templates and comparisons."""
