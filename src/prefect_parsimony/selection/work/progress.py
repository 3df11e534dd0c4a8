"""Progress of `select` and `fit`: a bar in a terminal or a notebook once the work has lasted, and nothing in a log."""

import sys
import time
from typing import Self

from tqdm import tqdm

PATIENCE_SECONDS = 1.0


class QuietBar:
    """One line of text that redraws itself, which notebooks show without any widget."""

    def __enter__(self) -> Self:
        in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
        layout = "{desc}{percentage:3.0f}% |{bar:20}| {elapsed}{postfix}"
        hidden = False if in_notebook else None  # None leaves it to whether the stream is a terminal
        self._bar = tqdm(total=1, delay=PATIENCE_SECONDS, leave=False, disable=hidden, bar_format=layout, miniters=0)
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()

    def begin(self, step: str, total: int | None = None) -> None:
        self._bar.set_description(step, refresh=False)
        self._bar.n, self._bar.last_print_n, self._bar.total = 0, 0, total or 1
        self._bar.set_postfix_str("", refresh=False)
        self._began = time.monotonic()
        self._bar.update(0)

    def advance(self, amount: int) -> None:
        done = self._bar.n + amount
        left = (time.monotonic() - self._began) * (self._bar.total - done) / max(done, 1)
        self._bar.set_postfix_str(f"{tqdm.format_interval(left)} left in this step", refresh=False)
        self._bar.update(amount)
