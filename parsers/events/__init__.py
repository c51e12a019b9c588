"""Read errors, crashes and launcher reports out of parsed lines."""
