"""The embedded Prefect server's own process. It prints its address when ready, and stops when its input closes.

Prefect's launcher is not used: it outlives a killed parent, races other launchers to create the database, and
loads the whole server into the parent too.
"""

import asyncio
import gc
import os
import socket
import sys
import threading
from typing import TYPE_CHECKING

from filelock import FileLock

if TYPE_CHECKING:
    import uvicorn
    from prefect.settings import Settings


def main() -> None:
    gc.disable()  # importing the server makes millions of objects and no garbage
    from prefect.settings import get_current_settings

    settings = get_current_settings()
    if settings.api.url:
        return
    os.environ["PREFECT_SERVER_ANALYTICS_ENABLED"] = str(asks_for_usage_reports(settings))
    # Registering block types imports every installed Prefect plugin. A block registers its own type when it is saved.
    os.environ["PREFECT_API_BLOCKS_REGISTER_ON_START"] = os.environ["PREFECT_MEMOIZE_BLOCK_AUTO_REGISTRATION"] = "false"

    import uvicorn

    from prefect_parsimony.runtime.prefect_internals import embedded_app

    app = embedded_app()
    server = uvicorn.Server(uvicorn.Config(app, log_level="error", lifespan="on", timeout_graceful_shutdown=2))
    settings.home.mkdir(parents=True, exist_ok=True)
    asyncio.run(_serve(server, FileLock(settings.home / "parsimony-server.lock")))


def asks_for_usage_reports(settings: "Settings") -> bool:
    """Prefect's default is to send them. Here that takes a setting that says so."""
    return "analytics_enabled" in settings.server.model_fields_set and settings.server.analytics_enabled


async def _serve(server: "uvicorn.Server", migrations: FileLock) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    with migrations:
        running = asyncio.create_task(server.serve([listener]))
        while not (server.started or running.done()):
            await asyncio.sleep(0.02)
    gc.freeze()
    gc.enable()
    if server.started:
        threading.Thread(target=_stop_with_parent, args=[server], daemon=True).start()
        print(f"http://127.0.0.1:{listener.getsockname()[1]}/api", flush=True)
    await running


def _stop_with_parent(server: "uvicorn.Server") -> None:
    os.read(sys.stdin.fileno(), 1)
    server.should_exit = True


if __name__ == "__main__":
    main()
