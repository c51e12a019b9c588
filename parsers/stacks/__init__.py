"""Stacks and their frames, whichever program printed them."""
