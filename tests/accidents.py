"""A run, in a process of its own, that is killed at a chosen point."""

import os
import signal
from importlib import import_module

from prefect.settings import PREFECT_API_URL, temporary_settings
from projects import Project, render_quickly


def killed_at(project: Project, url: str, module: str, function: str, call: int) -> None:
    owner, calls = import_module(module), []
    original = getattr(owner, function)

    def fatal(*args, **kwargs):
        calls.append(function)
        if len(calls) == call:
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*args, **kwargs)

    setattr(owner, function, fatal)
    render_quickly()
    with temporary_settings({PREFECT_API_URL: url}):
        project.run()
