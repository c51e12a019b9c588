"""The user's own bookmarks and comments on a run."""
