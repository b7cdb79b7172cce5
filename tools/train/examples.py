"""Reads examples of both versions into a table for each board size, and draws batches from them."""

import functools
import io
import math
import struct
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import torch
from network import SCALARS
from torch import Tensor
from torch.nn import functional

MAGIC = b"HAYAGOEX"
POLICY_MOVES = 16
WHOLE_SHARE = 0xFFFF
# The columns of a row of 32-bit words. The ownership follows in bytes, and then the planes.
HELD_OUT, HAS_POLICY, HAS_VALUE, KOMI, AREA_LEAD, WIN_RATE, FIRST_SCALAR = range(7)
FIRST_MOVE = FIRST_SCALAR + SCALARS
FIRST_OWNER = FIRST_MOVE + POLICY_MOVES
# Those of version 1.
OLD_SIZE, OLD_HELD_OUT, OLD_MOVE, _, OLD_FIRST_POINT = range(5)

READ_ROWS = 1 << 15
RECENT_PLANES = -1 << 27
# Set-up positions have no recent moves, so some examples hide theirs.
FORGETFUL_SHARE = 0.05

Tables = dict[int, Tensor]  # By board size: the width, and for a rectangle the height in the upper half.


def shape_of(size: int) -> tuple[int, int]:
    """Rows and columns."""
    return size >> 16 or size, size & 0xFFFF


def points_of(size: int) -> int:
    return math.prod(shape_of(size))


def name_of(size: int) -> str:
    return "{1}x{0}".format(*shape_of(size)) if size >> 16 else str(size)


def first_plane(size: int) -> int:
    return FIRST_OWNER + (points_of(size) + 3) // 4


def read_rows(stream: io.BufferedIOBase, count: int, width: int) -> Tensor:
    """Fewer than `count` if the stream ends."""
    rows = torch.empty(count, width, dtype=torch.int32)
    whole, rest = divmod(stream.readinto(rows.numpy().data.cast("B")), 4 * width)
    if rest != 0:
        raise ValueError("the examples are cut short")
    return rows[:whole]


def read_pair(stream: io.BufferedIOBase) -> tuple[int, int] | None:
    words = read_rows(stream, 1, 2).flatten().tolist()
    return (words[0], words[1]) if words else None


def first_version_chunks(stream: io.BufferedIOBase, device: torch.device) -> Iterator[tuple[int, Tensor]]:
    """These hold the move alone, and have every board in the corner of one canvas."""
    canvas, _ = read_pair(stream) or (0, 0)
    while len(old := read_rows(stream, READ_ROWS, OLD_FIRST_POINT + canvas * canvas).to(device)) > 0:
        for size in old[:, OLD_SIZE].unique().tolist():
            part = old[old[:, OLD_SIZE] == size]
            planes = part[:, OLD_FIRST_POINT:].unflatten(1, (canvas, canvas))[:, :size, :size].flatten(1)
            rows = functional.pad(planes, (first_plane(size), 0))
            rows.view(torch.float32)[:, HELD_OUT] = part[:, OLD_HELD_OUT]
            rows.view(torch.float32)[:, HAS_POLICY] = 1
            move = part[:, OLD_MOVE]
            rows[:, FIRST_MOVE] = (move // canvas * size + move % canvas) | (-1 << 16)
            yield size, rows


def second_version_chunks(stream: io.BufferedIOBase, device: torch.device) -> Iterator[tuple[int, Tensor]]:
    while header := read_pair(stream):
        size, count = header
        if not (all(2 <= side <= 25 for side in shape_of(size)) and 0 < count <= 1 << 24):
            raise ValueError("the examples are damaged")
        rows = read_rows(stream, count, first_plane(size) + points_of(size))
        if len(rows) < count:
            raise ValueError("the examples are cut short")
        yield size, rows.to(device)


def join(chunks: Iterable[tuple[int, Tensor]]) -> Tables:
    parts: dict[int, list[Tensor]] = defaultdict(list)
    for size, rows in chunks:
        parts[size].append(rows)
    return {size: torch.cat(parts.pop(size)) for size in sorted(parts)}


def read_examples(stream: io.BufferedIOBase, device: torch.device) -> Tables:
    readers = {
        MAGIC + struct.pack("<I", 1): first_version_chunks,
        MAGIC + struct.pack("<I", 2): second_version_chunks,
    }
    reader = readers.get(stream.read(len(MAGIC) + 4))
    if reader is None:
        raise ValueError("these are not Hayago examples of version 1 or 2")
    tables = join(reader(stream, device))
    if not tables:
        raise ValueError("there are no examples")
    return tables


@dataclass
class Batch:
    labels: Tensor  # The columns before FIRST_SCALAR.
    scalars: Tensor
    words: Tensor
    moves: Tensor
    shares: Tensor  # Of those moves in the policy.
    ownership: Tensor


def unpack(size: int, rows: Tensor) -> Batch:
    floats = rows[:, :FIRST_MOVE].view(torch.float32)
    policy = rows[:, FIRST_MOVE:FIRST_OWNER]
    return Batch(
        floats[:, :FIRST_SCALAR],
        floats[:, FIRST_SCALAR:].contiguous(),
        rows[:, first_plane(size) :].unflatten(1, shape_of(size)),
        (policy & 0xFFFF).long(),
        (policy >> 16 & 0xFFFF) / WHOLE_SHARE,
        rows[:, FIRST_OWNER : first_plane(size)].view(torch.int8)[:, : points_of(size)] / 127,
    )


@functools.cache
def symmetry_tables(rows: int, columns: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """For each symmetry: the point that each point takes its value from, and where each move goes."""
    points = torch.arange(rows * columns, device=device).view(rows, columns)
    turned = [side.rot90(turns) for side in (points, points.T) for turns in range(4)]
    sources = torch.stack([board.flatten() for board in turned if board.shape == points.shape])
    return sources, functional.pad(sources.argsort(1), (0, 1), value=rows * columns)


def augment(batch: Batch) -> Batch:
    """Turns each example at random."""
    count, rows, columns = batch.words.shape
    device = batch.words.device
    tables = symmetry_tables(rows, columns, device)
    symmetry = torch.randint(len(tables[0]), (count,), device=device)
    sources, places = (table[symmetry] for table in tables)
    words = batch.words.flatten(1).gather(1, sources)
    words = torch.where(torch.rand(count, 1, device=device) < FORGETFUL_SHARE, words & ~RECENT_PLANES, words)
    return Batch(
        batch.labels,
        batch.scalars,
        words.view_as(batch.words),
        places.gather(1, batch.moves),
        batch.shares,
        batch.ownership.gather(1, sources),
    )


class Pool:
    """Examples to draw from, less those that are held out."""

    def __init__(self, tables: Tables) -> None:
        self.tables = tables
        self.training = {size: (rows[:, HELD_OUT] == 0).nonzero().flatten() for size, rows in tables.items()}

    def count(self, size: int) -> int:
        return len(self.training.get(size, ()))

    def __len__(self) -> int:
        return sum(map(self.count, self.tables))

    def draw(self, size: int, count: int) -> Tensor:
        places = self.training[size]
        return self.tables[size][places[torch.randint(len(places), (count,), device=places.device)]]

    def held_out(self, size: int, most: int) -> Tensor:
        """Spread over all the held-out games."""
        places = self.tables[size][:, HELD_OUT].nonzero().flatten()
        return self.tables[size][places[:: len(places) // most + 1]]
