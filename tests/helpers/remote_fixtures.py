"""Fixtures for logs that are copied here: a watched scratch folder, and OpenSSH servers on loopback."""

import os
import tempfile
import threading

import pytest

import ssh_server
from paddlelogview.sources.ssh import hosts as ssh


@pytest.fixture(autouse=True)
def scratch_parent(tmp_path_factory, monkeypatch):
    """Every test also checks that its copies and threads are gone by its end."""
    folder = tmp_path_factory.mktemp("temporary")
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield folder
    assert not list(folder.glob("paddlelogview-*"))
    assert not [
        each.name for each in threading.enumerate() if each.name.startswith(("ssh ", "pipe", "unpack"))
    ]


@pytest.fixture(scope="session")
def ssh_keys(tmp_path_factory):
    if not ssh_server.SSHD or not ssh_server.SSH:
        pytest.skip("OpenSSH's server and client are not installed")
    return ssh_server.make_keys(tmp_path_factory.mktemp("keys"))


@pytest.fixture
def hosts(ssh_keys, tmp_path_factory, monkeypatch):
    made = ssh_server.Hosts(tmp_path_factory.mktemp("hosts"), ssh_keys)
    monkeypatch.setenv("PATH", f"{made.bin}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setattr(ssh, "_POLL_SECONDS", 0.02)
    monkeypatch.setattr(ssh, "_RETRY_SECONDS", (0.05,))
    yield made
    made.close()
