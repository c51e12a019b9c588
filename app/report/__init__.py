"""Exports, and the redaction that they share."""
