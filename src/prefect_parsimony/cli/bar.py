"""A run's progress: a bar on a terminal, and one line a step anywhere else."""

from typing import Self

from rich.console import Console
from rich.progress import (
    BarColumn,
    Progress,
    SpinnerColumn,
    Task,
    TaskProgressColumn,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.text import Text

from prefect_parsimony.cli.terminal import plain


class _TimeLeft(TimeRemainingColumn):
    def render(self, task: Task) -> Text:
        return Text() if task.time_remaining is None else super().render(task).append(" left")


class ProgressBar:
    def __init__(self) -> None:
        self._console = Console(stderr=True)
        columns = SpinnerColumn("line"), TextColumn("{task.description}"), BarColumn(), TaskProgressColumn()
        self._display = Progress(
            *columns,
            TimeElapsedColumn(),
            _TimeLeft(),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._task = self._display.add_task("")
        self.server_lost = False

    def __enter__(self) -> Self:
        self._display.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._display.stop()

    def begin(self, step: str, total: int | None = None) -> None:
        self._display.remove_task(self._task)
        self._task = self._display.add_task(step, total=total)
        if not self._console.is_terminal:
            self._console.print(plain(f"{step}..."), soft_wrap=True)

    def advance(self, amount: int) -> None:
        self._display.advance(self._task, amount)

    def lose_server(self) -> None:
        self.server_lost = True

    def tell(self, message: str) -> None:
        self._console.print(plain(message), soft_wrap=True)

    def warn(self, message: str) -> None:
        self._console.print(plain(message, "yellow"), soft_wrap=True)
