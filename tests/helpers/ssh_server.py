"""A real sshd on loopback with keys and a config of its own, behind a relay that can cut the link."""

import getpass
import os
import select
import shutil
import socket
import subprocess
import threading
from contextlib import suppress
from pathlib import Path

SSHD = shutil.which("sshd", path=f"{os.environ.get('PATH', '')}{os.pathsep}/usr/sbin")
SSH = shutil.which("ssh")


class Relay:
    """Hands each connection to `sshd -i`. It counts what the server sends, and can pause or cut it."""

    def __init__(self, config):
        self.sent = self.connections = 0
        self.cut_at = self.pause_at = None
        self.down = False
        self._config = config
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._closing = threading.Event()
        self._threads = [threading.Thread(target=self._accept)]
        self._threads[0].start()

    def close(self):
        self._closing.set()
        for thread in self._threads:
            thread.join()
        self._listener.close()

    def _accept(self):
        while not self._closing.is_set():
            if select.select([self._listener], [], [], 0.02)[0]:
                client, _ = self._listener.accept()
                self._threads.append(threading.Thread(target=self._serve, args=(client,)))
                self._threads[-1].start()

    def _serve(self, client):
        self.connections += 1
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        server, theirs = socket.socketpair()
        with theirs:
            command = [SSHD, "-i", "-f", self._config, "-E", self._config.with_name("sshd.log")]
            sshd = subprocess.Popen(command, stdin=theirs, stdout=theirs)
        with client, server, suppress(OSError):
            self._relay(client, server)
        sshd.wait()

    def _relay(self, client, server):
        while not self._closing.is_set() and not self.down:
            paused = self.pause_at is not None and self.sent >= self.pause_at
            for source in select.select([client] if paused else [client, server], [], [], 0.02)[0]:
                data = source.recv(16384)
                if not data:
                    return
                (server if source is client else client).sendall(data)
                self.sent += len(data) * (source is server)
                if self.cut_at is not None and self.sent >= self.cut_at:
                    self.cut_at = None
                    return


def make_keys(folder):
    for name in ("host", "user", "stranger"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name], check=True)
    if os.geteuid() == 0:  # As root, sshd wants the empty folder that its service would make.
        Path("/run/sshd").mkdir(exist_ok=True)
    return folder


class Hosts:
    """Each name has its own server and home folder. `bin/ssh` is the real client, told to use this config.

    Any other name leads to a port that is ours and closed, so no test can reach beyond this.
    """

    def __init__(self, folder, keys):
        self.relays = {}
        self._folder, self._keys = folder, keys
        self._closed = socket.socket()
        self._closed.bind(("127.0.0.1", 0))
        self._entries = ""
        self.bin = folder / "bin"
        self.bin.mkdir()
        (self.bin / "ssh").write_text(f'#!/bin/sh\nexec "{SSH}" -F "{folder}/config" "$@"\n')
        (self.bin / "ssh").chmod(0o755)
        self._write_config()

    def add(self, name, key="user", greeting="", path="$PATH"):
        """Returns the folder that the host's relative paths start from."""
        home = self._folder / name / "home"
        home.mkdir(parents=True)
        config = home.with_name("sshd_config")
        config.write_text(
            f'HostKey "{self._keys}/host"\nAuthorizedKeysFile "{self._keys}/user.pub"\n'
            "StrictModes no\nUsePAM no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
            f'PermitUserRC no\nSetEnv "HOME={home}"\n'
            f"ForceCommand cd '{home}' && printf '{greeting}' && PATH={path} && exec $SSH_ORIGINAL_COMMAND\n"
        )
        self.relays[name] = Relay(config)
        self._entries += f'Host {name}\nPort {self.relays[name].port}\nIdentityFile "{self._keys}/{key}"\n'
        self._write_config()
        return home

    def _write_config(self):
        known = self._folder / "known_hosts"
        known.write_text(f"test {(self._keys / 'host.pub').read_text()}")
        (self._folder / "config").write_text(
            f"{self._entries}Host *\nHostName 127.0.0.1\nPort {self._closed.getsockname()[1]}\n"
            f'User {getpass.getuser()}\nHostKeyAlias test\nUserKnownHostsFile "{known}"\n'
            f'GlobalKnownHostsFile none\nIdentityAgent none\nIdentityFile "{self._keys}/stranger"\n'
            "IdentitiesOnly yes\nBatchMode yes\nKexAlgorithms curve25519-sha256\n"
        )

    def close(self):
        for relay in self.relays.values():
            relay.close()
        self._closed.close()
