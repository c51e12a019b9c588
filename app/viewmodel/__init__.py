"""All that a view shows, worked out with no toolkit: rows, folds, filters and tables."""
