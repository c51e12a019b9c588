"""The viewers. This is the only code that imports a UI toolkit."""
