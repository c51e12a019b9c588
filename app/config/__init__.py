"""The user's settings, and the knowledge of formats and failures, loaded and checked."""
