"""Mask secrets and identities in whatever leaves the user's machine."""
