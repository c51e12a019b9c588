from remote_fixtures import hosts, scratch_parent, ssh_keys  # noqa: F401
