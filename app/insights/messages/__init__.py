"""Count kinds of messages, and find those in which ranks differ."""
