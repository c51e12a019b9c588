"""Columns for every line, and the selections and searches made from them."""
