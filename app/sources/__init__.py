"""Find, read and follow the bytes of logs."""
