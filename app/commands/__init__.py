"""The command line: one file a command. Nothing here imports Qt until a window is wanted."""
