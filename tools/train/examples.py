"""Reads examples of every version, keeps them in a table for each canvas, and draws batches from them."""

import functools
import io
import math
import random
import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import torch
from network import SCALARS, Boards
from torch import Tensor
from torch.nn import functional

MAGIC = b"HAYAGOEX"
POLICY_MOVES = 16
WHOLE_SHARE = 0xFFFF
# The columns of a row of 32-bit words. The ownership follows in bytes, and then the planes.
HELD_OUT, HAS_POLICY, HAS_VALUE, KOMI, AREA_LEAD, WIN_RATE, FIRST_SCALAR = range(7)
HASTY = 2  # As HAS_VALUE: the example has only an ownership, from a game without a search.
FIRST_MOVE = FIRST_SCALAR + SCALARS
REPLY = FIRST_MOVE + POLICY_MOVES  # Version 2 lacks this and the next.
WEIGHT = REPLY + 1
FIRST_OWNER = WEIGHT + 1
# Those of version 1.
OLD_SIZE, OLD_HELD_OUT, OLD_MOVE, _, OLD_FIRST_POINT = range(5)

READ_ROWS = 1 << 15
RECENT_PLANES = -1 << 27
# Set-up positions have no recent moves, so some examples hide theirs.
FORGETFUL_SHARE = 0.05
# Games start near even, so the komi hints at the lead. A network that leans on that shrinks every large lead,
# so it is shown a blurred komi. The win rate still gets the true one. Small boards need it exact.
KOMI_SCALAR, SIZE_SCALAR = 0, SCALARS - 1
KOMI_BLUR = 1.6  # On 19x19, in the input's units of 15 points. On 9x9 there is none.
LARGEST_KOMI_INPUT = 3

# Boards of many sizes share a batch by lying on one canvas. The usual size has its own, and needs no mask.
CANVASES = (9, 13, 18, 25)
USUAL_SIZE = 19

# A size and its rows. A size is the width, and for a rectangle the height in the upper half.
Chunk = tuple[int, Tensor]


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


def first_version_chunks(stream: io.BufferedIOBase) -> Iterator[Chunk]:
    """These hold the move alone, and have every board in the corner of one canvas."""
    canvas, _ = read_pair(stream) or (0, 0)
    while len(old := read_rows(stream, READ_ROWS, OLD_FIRST_POINT + canvas * canvas)) > 0:
        for size in old[:, OLD_SIZE].unique().tolist():
            part = old[old[:, OLD_SIZE] == size]
            planes = part[:, OLD_FIRST_POINT:].unflatten(1, (canvas, canvas))[:, :size, :size].flatten(1)
            rows = functional.pad(planes, (first_plane(size), 0))
            rows.view(torch.float32)[:, HELD_OUT] = part[:, OLD_HELD_OUT]
            rows.view(torch.float32)[:, HAS_POLICY] = 1
            rows.view(torch.float32)[:, WEIGHT] = 1
            move = part[:, OLD_MOVE]
            rows[:, FIRST_MOVE] = (move // canvas * size + move % canvas) | (-1 << 16)
            yield size, rows


def later_chunks(stream: io.BufferedIOBase, version: int) -> Iterator[Chunk]:
    missing = FIRST_OWNER - REPLY if version == 2 else 0
    while header := read_pair(stream):
        size, count = header
        if not (all(2 <= side <= 25 for side in shape_of(size)) and 0 < count <= 1 << 24):
            raise ValueError("the examples are damaged")
        rows = read_rows(stream, count, first_plane(size) + points_of(size) - missing)
        if len(rows) < count:
            raise ValueError("the examples are cut short")
        if missing:
            rows = torch.cat([rows[:, :REPLY], rows.new_zeros(count, missing), rows[:, REPLY:]], 1)
            rows.view(torch.float32)[:, WEIGHT] = 1
        yield size, rows


def read_chunks(stream: io.BufferedIOBase) -> Iterator[Chunk]:
    versions = {MAGIC + struct.pack("<I", version): version for version in (1, 2, 3)}
    version = versions.get(stream.read(len(MAGIC) + 4))
    if version is None:
        raise ValueError("these are not Hayago examples of versions 1 to 3")
    return first_version_chunks(stream) if version == 1 else later_chunks(stream, version)


def on_canvas(size: int, rows: Tensor) -> Chunk:
    """As rows of the smallest canvas that holds the board, in its corner."""
    height, width = shape_of(size)
    if size in (USUAL_SIZE, *CANVASES):
        return size, rows
    canvas = min(side for side in CANVASES if side >= max(height, width))
    points = torch.arange(canvas**2, device=rows.device).view(canvas, canvas)[:height, :width].flatten()
    places = functional.pad(points, (0, 1), value=canvas**2).int()
    wide = rows.new_zeros(len(rows), first_plane(canvas) + canvas**2)
    wide[:, :FIRST_OWNER] = rows[:, :FIRST_OWNER]
    moves = rows[:, FIRST_MOVE:WEIGHT]
    wide[:, FIRST_MOVE:WEIGHT] = moves & ~0xFFFF | places[moves & 0xFFFF]
    wide[:, FIRST_OWNER:].view(torch.int8)[:, points] = rows[:, FIRST_OWNER:].view(torch.int8)[
        :, : len(points)
    ]
    wide[:, first_plane(canvas) + points] = rows[:, first_plane(size) :]
    return canvas, wide


@dataclass
class Batch:
    labels: Tensor  # The columns before FIRST_SCALAR.
    scalars: Tensor
    words: Tensor
    moves: Tensor  # Those of the policy, and last the opponent's reply.
    shares: Tensor  # Of those moves.
    ownership: Tensor

    def boards(self) -> Boards:
        return Boards(self.words, self.words.shape[1:] == shape_of(USUAL_SIZE))


def unpack(size: int, rows: Tensor) -> Batch:
    floats = rows[:, :FIRST_MOVE].view(torch.float32)
    moves = rows[:, FIRST_MOVE:WEIGHT]
    return Batch(
        floats[:, :FIRST_SCALAR],
        floats[:, FIRST_SCALAR:].contiguous(),
        rows[:, first_plane(size) :].unflatten(1, shape_of(size)),
        (moves & 0xFFFF).long(),
        (moves >> 16 & 0xFFFF) / WHOLE_SHARE,
        rows[:, FIRST_OWNER : first_plane(size)].view(torch.int8)[:, : points_of(size)] / 127,
    )


@functools.cache
def symmetry_tables(canvas: int, device: torch.device) -> tuple[Tensor, Tensor]:
    """For each symmetry: the point that each point takes its value from, and where each move goes."""
    points = torch.arange(canvas**2, device=device).view(canvas, canvas)
    sources = torch.stack([side.rot90(turns).flatten() for side in (points, points.T) for turns in range(4)])
    return sources, functional.pad(sources.argsort(1), (0, 1), value=canvas**2)


def blur_komi(scalars: Tensor) -> Tensor:
    blurred = scalars.clone()
    komi = blurred[:, KOMI_SCALAR]
    komi += KOMI_BLUR * (scalars[:, SIZE_SCALAR] + 0.5).clamp(min=0) * torch.randn_like(komi)
    komi.clamp_(-LARGEST_KOMI_INPUT, LARGEST_KOMI_INPUT)
    return blurred


def augment(batch: Batch) -> Batch:
    """Turns each example's canvas at random, and hides some of what the network should not lean on."""
    count, canvas, _ = batch.words.shape
    device = batch.words.device
    tables = symmetry_tables(canvas, device)
    symmetry = torch.randint(len(tables[0]), (count,), device=device)
    sources, places = (table[symmetry] for table in tables)
    words = batch.words.flatten(1).gather(1, sources)
    words = torch.where(torch.rand(count, 1, device=device) < FORGETFUL_SHARE, words & ~RECENT_PLANES, words)
    return Batch(
        batch.labels,
        blur_komi(batch.scalars),
        words.view_as(batch.words),
        places.gather(1, batch.moves),
        batch.shares,
        batch.ownership.gather(1, sources),
    )


class Table:
    """Rows that come at one end and go at the other, and are drawn by their weights."""

    GROWTH = 1.5

    def __init__(self) -> None:
        self.room = self.rows = self.sums = torch.empty(0)
        self.end = 0  # Of the rows in the room.

    def add(self, rows: Tensor) -> None:
        kept = len(self.rows)
        if self.end + len(rows) > len(self.room):
            self.room = rows.new_empty(int(self.GROWTH * kept) + len(rows), rows.shape[1])
            self.room[:kept] = self.rows.view(kept, rows.shape[1])
            self.end = kept
        self.room[self.end : self.end + len(rows)] = rows
        self.end += len(rows)
        self.keep(kept + len(rows))

    def keep(self, count: int) -> None:
        self.rows = self.room[self.end - count : self.end]
        self.sums = torch.empty(0)

    def draw(self, count: int) -> Tensor:
        if len(self.sums) == 0:
            self.sums = self.rows.view(torch.float32)[:, WEIGHT].double().cumsum(0)
        return self.rows[torch.searchsorted(self.sums, self.sums.new_empty(count).uniform_() * self.sums[-1])]


class Pool:
    """Examples to draw from by canvas, and those that are held out by board size."""

    def __init__(self, device: torch.device) -> None:
        self.device = device
        self.training: dict[int, Table] = defaultdict(Table)
        self.held_out: dict[int, Table] = defaultdict(Table)

    def add(self, size: int, rows: Tensor) -> int:
        """Returns how many are for training."""
        is_held_out = rows[:, HELD_OUT] != 0
        if is_held_out.any():
            self.held_out[size].add(rows[is_held_out].to(self.device))
            rows = rows[~is_held_out]
        if len(rows) > 0:
            canvas, rows = on_canvas(size, rows.to(self.device))
            self.training[canvas].add(rows)
        return len(rows)

    def __len__(self) -> int:
        return sum(len(table.rows) for table in self.training.values())

    def keep_latest(self, count: int) -> None:
        """The same share of each table."""
        share = min(count / max(len(self), 1), 1)
        for table in (*self.training.values(), *self.held_out.values()):
            table.keep(math.ceil(share * len(table.rows)))

    def draw(self, count: int) -> Chunk:
        if len(self) == 0:
            raise ValueError("there are no examples to train on")
        (canvas,) = random.choices(list(self.training), [len(table.rows) for table in self.training.values()])
        return canvas, self.training[canvas].draw(count)
