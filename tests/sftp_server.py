"""SFTP on loopback, by paramiko. A test module takes the fixture with `from sftp_server import sftp`."""

import os
import socket
import threading
from collections.abc import Iterator
from contextlib import suppress
from functools import wraps
from pathlib import Path

import paramiko
import pytest
from fsspec.implementations.sftp import SFTPFileSystem

PASSWORD = "open-sesame"


class _Login(paramiko.ServerInterface):
    def check_auth_password(self, username, password):
        return paramiko.AUTH_SUCCESSFUL if password == PASSWORD else paramiko.AUTH_FAILED

    def check_channel_request(self, kind, channel):
        return paramiko.OPEN_SUCCEEDED


class _Handle(paramiko.SFTPHandle):
    def stat(self):
        return paramiko.SFTPAttributes.from_stat(os.fstat(self.readfile.fileno()))


def _on_path(method):
    """It gets the path under the server's folder, and its errors become the protocol's."""

    @wraps(method)
    def call(self, path, *rest):
        try:
            found = method(self, self.root / path.lstrip("/"), *rest)
        except OSError as error:
            return paramiko.SFTPServer.convert_errno(error.errno)
        return paramiko.SFTP_OK if found is None else found

    return call


class _Files(paramiko.SFTPServerInterface):
    def __init__(self, server, root: Path):
        self.root = root

    @_on_path
    def stat(self, path):
        return paramiko.SFTPAttributes.from_stat(path.stat())

    lstat = stat

    @_on_path
    def list_folder(self, path):
        return [paramiko.SFTPAttributes.from_stat(each.stat(), each.name) for each in path.iterdir()]

    @_on_path
    def mkdir(self, path, attributes):
        path.mkdir()

    @_on_path
    def remove(self, path):
        path.unlink()

    @_on_path
    def open(self, path, flags, attributes):
        handle = _Handle(flags)
        handle.readfile = handle.writefile = os.fdopen(
            os.open(path, flags, 0o600), "wb" if flags & os.O_WRONLY else "rb"
        )
        return handle


@pytest.fixture
def sftp(tmp_path, monkeypatch) -> Iterator[tuple[str, Path]]:
    """The URL of an empty folder, with the password, and the folder itself."""
    root, key, sessions = tmp_path / "served", paramiko.ECDSAKey.generate(), []
    root.mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))  # so that none of the developer's keys is offered
    monkeypatch.delenv("SSH_AUTH_SOCK", raising=False)

    def accept():
        with suppress(OSError):
            while True:
                sessions.append(session := paramiko.Transport(listener.accept()[0]))
                session.add_server_key(key)
                session.set_subsystem_handler("sftp", paramiko.SFTPServer, _Files, root)
                session.start_server(threading.Event(), _Login())

    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        threading.Thread(target=accept, daemon=True).start()
        yield f"sftp://ann:{PASSWORD}@127.0.0.1:{listener.getsockname()[1]}", root
        with suppress(OSError):
            listener.shutdown(socket.SHUT_RDWR)
    for session in sessions:
        session.close()
    SFTPFileSystem.clear_instance_cache()
