"""Repair logs that were pasted through a web page, a chat or a terminal."""
