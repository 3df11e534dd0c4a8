"""A throwaway PostgreSQL on loopback. `python tests/postgres_server.py` keeps one up until Enter is pressed."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

USER = "parsimony_tester"


def binaries() -> Path | None:
    """The folder of the server's programs. Debian and Red Hat keep them off the PATH."""
    folders = [Path(found).resolve().parent for name in ("initdb", "pg_ctl") if (found := shutil.which(name))]
    for pattern in ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin"):
        folders += sorted(Path("/").glob(pattern), reverse=True)
    return next((folder for folder in folders if (folder / "postgres").exists()), None)


@contextmanager
def running(programs: Path) -> Iterator[str]:
    """Yields the URL of an empty database that demands a password."""
    password = secrets.token_hex(8)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    # PostgreSQL refuses to run as root.
    account = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        (home / "password").write_text(password)
        if account:
            shutil.chown(home, account)
            shutil.chown(home / "password", account)

        def run(program: str, *arguments: str) -> None:
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=home, user=account, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", USER, "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "--locale=C", "--no-sync")
        settings = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off"
        run("pg_ctl", "-w", "-l", "log", "-o", settings, "start")
        try:
            yield f"postgresql://{USER}:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")


if __name__ == "__main__":
    if (folder := binaries()) is None:
        raise SystemExit("PostgreSQL is not installed. On Debian: apt-get install postgresql")
    with running(folder) as url:
        input(f"{url}\nPress Enter to stop it.")
