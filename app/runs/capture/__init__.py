"""Ask the processes of a stuck run where they are."""
