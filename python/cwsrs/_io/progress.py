"""Progress on standard error: a bar on a terminal, and otherwise only the notes."""

import sys
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress as Bar


class Progress:
    def __init__(self, enabled: bool) -> None:
        self._enabled = enabled
        self._bar: Bar | None = None

    def __enter__(self) -> "Progress":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._bar:
            with suppress(OSError):
                self._bar.stop()

    def update(self, title: str, done: float, total: float | None, status: str) -> None:
        if not (self._enabled and sys.stderr.isatty()):
            return
        if self._bar is None:
            from rich import progress
            from rich.console import Console

            self._bar = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(bar_width=20),
                progress.TaskProgressColumn(),
                progress.TextColumn("{task.fields[status]}", markup=False),
                console=Console(stderr=True),
                transient=True,
                redirect_stdout=False,
            )
            self._bar.add_task(title, total=total, status=status)
            self._bar.start()
        task = self._bar.task_ids[0]
        self._bar.update(task, description=title, completed=done, total=total, status=status)

    def note(self, message: str) -> None:
        if self._enabled:
            # A terminal that has been closed is no reason to lose a training run.
            with suppress(OSError):
                print(message, file=sys.stderr, flush=True)
