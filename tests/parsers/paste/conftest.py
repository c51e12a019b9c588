from local_fixtures import clock, find, logs  # noqa: F401
