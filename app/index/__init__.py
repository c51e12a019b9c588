"""Columns for every line, and the excerpts, searches and merges made from them."""
