"""Learning character embeddings from unsegmented text."""

import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from .._core import Error, Pretrainer
from .._io.progress import Progress
from .._io.rawtext import raw_blocks
from .._io.reading import StrPath, as_paths, display_name
from .._io.writing import check_not_input, check_writable, is_stream, write_bytes
from .embeddings import Embeddings

_LOSS_SECONDS = 5.0


@dataclass(frozen=True)
class Pretrained:
    embeddings: Embeddings
    held_out_loss: float
    windows_per_second: float


@contextmanager
def _working_files(output: StrPath, inputs: list[StrPath]) -> Iterator[tuple[Path, Path]]:
    """Where the checkpoint and a copy of the text go: beside the output, unless it is a stream.

    The copy's name is fixed, so a run that resumes clears away that of the one that was killed.
    """
    with ExitStack() as cleanup:
        beside = Path(output)
        if is_stream(output):
            beside = Path(cleanup.enter_context(TemporaryDirectory()), "embeddings")
        copy = beside.with_name(f".{beside.name}.text")
        check_not_input(copy, inputs)
        cleanup.callback(copy.unlink, missing_ok=True)
        yield beside.with_name(f"{beside.name}.checkpoint"), copy


def _copy_text(blocks: Iterable[str], copy: Path) -> None:
    """Write the text as UTF-32, which can be read in any order."""
    copy.unlink(missing_ok=True)
    with copy.open("xb") as file:
        copy.chmod(0o600)
        file.writelines(block.encode("utf-32-le") for block in blocks)


def _resume(trainer: Pretrainer, checkpoint: Path, report: Progress) -> None:
    try:
        trainer.resume(checkpoint.read_bytes())
    except Error as error:
        raise Error(f"{checkpoint}: {error}") from None
    report.note(f"resuming at {trainer.progress[0] / trainer.progress[1]:.0%}")


def _status(speed: float, loss: float) -> str:
    return f"{speed / 1000:,.0f}k windows/s, held-out loss {loss:.4f}"


def _run(
    trainer: Pretrainer, checkpoint: Path, checkpoint_seconds: float, report: Progress
) -> float:
    """Train to the end. Returns the windows per second."""
    began = saved = measured = time.perf_counter()
    loss, speed = trainer.held_out_loss(), 0.0
    while trainer.progress[0] < trainer.progress[1]:
        trainer.advance()
        now = time.perf_counter()
        speed = trainer.windows / (now - began)
        if now - measured > _LOSS_SECONDS:
            measured, loss = now, trainer.held_out_loss()
        status = _status(speed, loss)
        report.update("pretraining", *trainer.progress, status)
        if now - saved > checkpoint_seconds:
            saved = now
            write_bytes(checkpoint, trainer.checkpoint())
            report.note(f"checkpoint at {trainer.progress[0] / trainer.progress[1]:.0%}: {status}")
    return speed


def pretrain(
    texts: StrPath | Iterable[StrPath],
    output: StrPath,
    *,
    window: int = 5,
    dimension: int = 50,
    hidden: int = 192,
    passes: int = 6,
    learning_rate: float = 0.01,
    seed: int = 0,
    threads: int | None = None,
    checkpoint_seconds: float = 10.0,
    encoding: str = "utf-8",
    progress: bool = False,
) -> Pretrained:
    """Learn embeddings from text files, folders or gzip files, and save them in word2vec format.

    A run that stops leaves `OUTPUT.checkpoint`, from which the same call resumes.
    """
    paths = as_paths(texts)
    check_writable(output, paths)
    sizes = {"window": window, "dimension": dimension, "hidden": hidden, "passes": passes}
    settings = json.dumps({**sizes, "learning_rate": learning_rate, "seed": seed})
    with Progress(progress) as report, _working_files(output, paths) as (checkpoint, copy):
        _copy_text(raw_blocks(paths, encoding, skip={Path(os.path.realpath(checkpoint))}), copy)
        try:
            trainer = Pretrainer(copy, settings, threads)
        except Error as error:
            raise Error(f"{', '.join(map(display_name, paths))}: {error}") from None
        if checkpoint.exists():
            _resume(trainer, checkpoint, report)
        try:
            speed = _run(trainer, checkpoint, checkpoint_seconds, report)
        except KeyboardInterrupt:
            if not is_stream(output):
                write_bytes(checkpoint, trainer.checkpoint())
                report.note("interrupted: the same command resumes")
            raise
        loss, (characters, values) = trainer.held_out_loss(), trainer.embeddings()
        embeddings = Embeddings(characters, values.reshape(-1, dimension))
        embeddings.save(output)
        checkpoint.unlink(missing_ok=True)
        report.note(f"{len(characters)} characters, {_status(speed, loss)}")
    return Pretrained(embeddings, loss, speed)
