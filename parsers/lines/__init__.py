"""Read the prefix of a line: its time, level and writer, for one line or a whole block."""
