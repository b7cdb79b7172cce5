"""What the training scripts share as programs. PyTorch is slow to load, so this does without."""

import argparse
import contextlib
import os
import secrets
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not kind(text) > 0:
            raise ValueError(text)
        return kind(text)

    return positive_number


@contextlib.contextmanager
def replacing(file: Path) -> Iterator[BinaryIO]:
    """The file keeps its old contents until the new ones are whole and on the disk."""
    file = file.resolve()
    draft = file.with_name(f"{file.name}.{secrets.token_hex(4)}.part")  # Two writers must not share one.
    try:
        with draft.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)


def replace(file: Path, contents: bytes) -> None:
    with replacing(file) as stream:
        stream.write(contents)


def run(work: Callable[[argparse.Namespace], None], options: argparse.Namespace) -> None:
    try:
        work(options)
    except (OSError, ValueError, RuntimeError) as error:  # The last is PyTorch's, as when memory runs out.
        sys.exit(f"{Path(sys.argv[0]).stem}: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
