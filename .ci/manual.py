"""Run the `sh` and `python` blocks of the README and the manual as a reader would, each page in a folder of its own.

    python .ci/manual.py FOLDER [PAGE ...]

The package must be installed beside this Python. Blocks that install it or call make are run by `.ci/run` itself, and
blocks marked `bash` or `py` are not run here. Any server in PREFECT_API_URL is used, except by the pages that show a
first run without one.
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
WITHOUT_A_SERVER = ("README", "tutorial")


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
    env = os.environ | settings
    if page.stem in WITHOUT_A_SERVER:
        env.pop("PREFECT_API_URL", None)
    command = ["bash", "-exc", script_of(page).replace(":4200", f":{port}")]
    shell = subprocess.Popen(command, cwd=folder, env=env, start_new_session=True)
    try:
        if shell.wait(PATIENCE):
            sys.exit(f"A command of {page.name} failed.")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(shell.pid, signal.SIGKILL)


if __name__ == "__main__":
    pages = [Path(name).resolve() for name in sys.argv[2:]] or [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    for page in filter(script_of, pages):
        folder = Path(sys.argv[1], page.relative_to(ROOT).with_suffix(""))
        shutil.copytree(ROOT / "examples", folder / "examples")
        if page.stem == "README":  # its commands speak of the reader's own file
            table = (ROOT / "examples" / "polynomial-200" / "data.csv").resolve()
            shutil.copy(table, folder / "data.csv")
            shutil.copy(table, folder / "new.csv")
        run(page, folder)
