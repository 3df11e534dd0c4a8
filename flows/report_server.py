"""Publishing a folder of runs: its index pages and reports, read-only, and none of its records or models."""

import base64
import os
import re
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles
from starlette.types import Scope

from prefect_parsimony.production.history import Place
from prefect_parsimony.production.history.index_files import INDEX
from prefect_parsimony.production.history.run_folder import HTML, PDF, WAITING
from prefect_parsimony.schema.errors import ParsimonyError
from prefect_parsimony.schema.record.versions import RUN_ID

_REPORT = rf"{RUN_ID.pattern}/({re.escape(HTML)}|{re.escape(PDF)}|{WAITING}/[0-9a-f]+\.html)"
_PAGE = re.compile(rf"([^/]+/)?{re.escape(INDEX)}|[^/]+/{_REPORT}")
_HEADERS = {
    "Cache-Control": "private, no-cache",  # an index changes with every run
    "Content-Security-Policy": "script-src 'none'",
    "X-Content-Type-Options": "nosniff",
}


class Pages(StaticFiles):
    """`credentials` are `user:password`, as Prefect's server takes them."""

    def __init__(self, folder: Path, credentials: str | None) -> None:
        super().__init__(directory=folder, html=True)
        self._folder = folder.resolve()
        self._authorization = credentials and b"Basic " + base64.b64encode(credentials.encode())

    async def get_response(self, path: str, scope: Scope) -> Response:
        given = Headers(scope=scope).get("authorization", "").encode("latin-1")
        if self._authorization and not secrets.compare_digest(given, self._authorization):
            raise HTTPException(401, headers={"WWW-Authenticate": 'Basic realm="Reports", charset="UTF-8"'})
        response = await super().get_response(path, scope)
        response.headers.update(_HEADERS)
        return response

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        """It judges the file that is found, so a link to another file serves nothing."""
        found, status = super().lookup_path(path)
        if status and (Path(found).is_dir() or _PAGE.fullmatch(Path(found).relative_to(self._folder).as_posix())):
            return found, status
        return "", None


@contextmanager
def publishing(out: Place, host: str, port: int, credentials: str | None) -> Iterator[str]:
    """Serve the pages until the block ends, and give their address."""
    if not out.is_local:
        raise ParsimonyError(f"--reports publishes a folder on this machine. Publish {out} with its own store.")
    out.check_writable()  # which makes it, before the first run
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, TypeError, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or "that is not an address"
        raise ParsimonyError(f"The reports cannot be published on port {port} of {host!r}: {cause}.") from None
    application = Starlette(routes=[Mount("/", Pages(Path(out.path), credentials))])
    settings = uvicorn.Config(application, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=2)
    server = uvicorn.Server(settings)
    thread = threading.Thread(target=server.run, args=([listener],), name="reports", daemon=True)
    with listener:
        thread.start()
        try:
            yield f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()
