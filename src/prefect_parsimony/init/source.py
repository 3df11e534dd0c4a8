"""How a first spec names its table: so that a run finds it from the spec's folder, and without any secret."""

import os
from pathlib import Path
from typing import NamedTuple

from prefect_parsimony.schema.redaction import redact

# Parameters of a database's URL that say where it is. Any other may be a secret.
_ADDRESS = ("host", "port", "user", "dbname", "sslmode", "unix_socket", "charset", "driver", "service_name")


class Address(NamedTuple):
    keys: dict[str, str]
    """For the spec's `data`."""
    advice: str | None = None


def source_of(data: str, folder: Path, *, is_database: bool) -> Address:
    if "://" not in data:
        return Address({"source": _seen_from(folder, data)})
    if is_database:
        return _database(data, folder)
    outer, chained, archive = data.rpartition("::")
    if chained and "://" not in archive:
        return Address({"source": f"{outer}::{_seen_from(folder, archive)}"})
    advice = "The URL's credentials and query string were left out. Pass the whole URL with --data."
    return Address({"source": redact(data)}, advice if redact(data) != data else None)


def _database(data: str, folder: Path) -> Address:
    import sqlalchemy as sa  # slow to import

    url = sa.make_url(data)
    if url.get_backend_name() == "sqlite":
        return Address({"source": _seen_from(folder, url.database or "")})
    address = {key: value for key, value in url.query.items() if key.lower() in _ADDRESS}
    if url.password is None and len(address) == len(url.query):
        return Address({"source": data})
    if holders := [name for name, value in os.environ.items() if value == data and name.isidentifier()]:
        return Address({"connection_env": min(holders)}, f"A run reads the URL from the variable {min(holders)}.")
    # An unescaped @ in a password would leave its tail in the host.
    plain = sa.URL.create(url.drivername, url.username, None, url.host, url.port, url.database, address)
    return Address(
        {"source": redact(data) if data.count("@") > 1 else plain.render_as_string()},
        "The URL's password, and any parameter that may be secret, were left out. If the database asks for them, put "
        "the whole URL into an environment variable, and name that under data.connection_env in place of data.source.",
    )


def _seen_from(folder: Path, data: str) -> str:
    path = Path(data).expanduser()
    return (path if path.is_absolute() else Path(os.path.relpath(path, folder.resolve()))).as_posix()
