"""What can be said of the Docker image without an engine to build it."""

import re
import shlex
import tomllib
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
DOCKERFILE = (ROOT / "deploy/Dockerfile").read_text()
COPIES = [line.split() for line in re.findall(r"^COPY (.*)", DOCKERFILE, re.MULTILINE)]
INSTALL = shlex.split(re.search(r"^RUN (pip install .*?) &&", DOCKERFILE, re.MULTILINE)[1])


def test_the_build_context_holds_just_what_is_copied():
    admitted = re.findall(r"^!(.*)", (ROOT / "deploy/Dockerfile.dockerignore").read_text(), re.MULTILINE)
    copied = [source for *sources, _ in COPIES for source in sources]
    assert sorted(copied) == sorted(admitted)
    assert all((ROOT / source).exists() for source in copied)


def test_every_dependency_is_installed_at_its_pinned_version():
    constraints = Path(INSTALL[INSTALL.index("--constraint") + 1])
    assert any(constraints.name in sources and Path(target) == constraints.parent for *sources, target in COPIES)

    python = re.search(r"^FROM python:([\d.]+)", DOCKERFILE, re.MULTILINE)[1]
    image = {"python_version": python, "python_full_version": f"{python}.0", "sys_platform": "linux"}
    pins = [Requirement(line) for line in (ROOT / constraints.name).read_text().splitlines()]
    assert not any(pin.extras for pin in pins), "pip takes no extras in a constraint"
    pinned = {pin.name: next(iter(pin.specifier)) for pin in pins if not pin.marker or pin.marker.evaluate(image)}

    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    needed = list(project["dependencies"])
    for extra in re.search(r"\[(.*)\]", INSTALL[-1])[1].split(","):
        needed += project["optional-dependencies"][extra]
    for requirement in map(Requirement, needed):
        pin = pinned[canonicalize_name(requirement.name)]
        assert (pin.operator, pin.version in requirement.specifier) == ("==", True), requirement
