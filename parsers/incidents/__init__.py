"""Read stacks, errors and launcher reports out of parsed lines."""
