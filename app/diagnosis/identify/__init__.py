"""Identify: learn who is who. Stated facts beat file names, and file names beat guesses."""
