"""What every room needs: errors, limits, phrases, the verdict's types and the user's folders."""
