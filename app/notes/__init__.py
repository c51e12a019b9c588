"""Load known-issue notes and match them to a diagnosis."""
