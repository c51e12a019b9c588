"""Mirror the logs of other hosts through the user's OpenSSH client."""
