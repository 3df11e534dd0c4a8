"""Run the commands of the README, the tutorial and the recipes as a reader would, each page in an empty folder.

The package must be installed beside this Python. Blocks that install it or call make are run by `.ci/run` itself.
"""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[1]
PATIENCE = 420


def script_of(page: Path) -> str:
    blocks = re.findall(r"```(sh|python)\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    return "".join(
        code if language == "sh" else f"python - <<'PYTHON'\n{code}PYTHON\n"
        for language, code in blocks
        if not re.search(r"^make |pip install", code, re.MULTILINE)
    )


def run(page: Path, folder: Path) -> None:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = str(listener.getsockname()[1])
    settings = {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PREFECT_SERVER_API_PORT": port,
    }
    command = ["bash", "-exc", script_of(page).replace(":4200", f":{port}")]
    shell = subprocess.Popen(command, cwd=folder, env=os.environ | settings, start_new_session=True)
    try:
        if shell.wait(PATIENCE):
            sys.exit(f"A command of {page.name} failed.")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)


if __name__ == "__main__":
    for page in (ROOT / "README.md", ROOT / "docs" / "tutorial.md", ROOT / "docs" / "recipes.md"):
        folder = Path(sys.argv[1], page.stem)
        folder.mkdir(parents=True)
        if page.stem == "README":  # its commands speak of the reader's own file
            table = (ROOT / "examples" / "polynomial-200" / "data.csv").resolve()
            shutil.copy(table, folder / "data.csv")
            shutil.copy(table, folder / "new.csv")
        if page.stem == "recipes":
            shutil.copytree(ROOT / "examples", folder / "examples")
        run(page, folder)
