"""The log itself: rows, search and filters."""
