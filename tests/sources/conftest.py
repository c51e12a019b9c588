from local_fixtures import clock, find, logs  # noqa: F401
from remote_fixtures import hosts, scratch_parent, ssh_keys  # noqa: F401
