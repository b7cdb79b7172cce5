#!/usr/bin/env python3
"""Trains networks on one file of examples, from `hayago train` or `hayago selfplay`."""

import argparse
import random
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import torch
from command import positive, replace, replacing, run
from examples import HAS_VALUE, KOMI, Chunk, Pool, name_of, points_of, read_chunks, unpack
from fitting import Trainer, measure_tables, open_device
from network import (
    CHANNELS,
    MAX_BLOCKS,
    SCALARS,
    Boards,
    Network,
    encode_network,
    read_network,
    require_replaceable,
)
from torch.utils import benchmark

WARM_UP_SHARE = 0.02
DECAY_SHARE = 0.6
COMPARED_FIGURES = ("policy", "predicted", "ownership", "stone_error", "lead_error", "win")
COMPARED_SIZES = 2  # Those with the most positions.
COMPARED_POSITIONS = 50_000


def read_file(file: Path) -> Iterator[Chunk]:
    with file.open("rb") as stream:
        try:
            yield from read_chunks(stream)
        except ValueError as error:
            raise ValueError(f"{file}: {error}") from error


def read_pool(file: Path) -> Pool:
    pool = Pool(open_device())
    for size, rows in read_file(file):
        pool.add(size, rows)
    return pool


def has_values(pool: Pool) -> bool:
    return any(bool(table.rows[:, HAS_VALUE].any()) for table in pool.training.values())


def seed_all(seed: int) -> None:
    torch.manual_seed(seed)
    random.seed(seed)


def fit(trainer: Trainer, pool: Pool, options: argparse.Namespace, deadline: float) -> None:
    """The learning rate follows the clock or the count of examples, whichever runs out first."""
    trainer.step(*pool.draw(options.batch), 0)  # Loads the libraries, before the schedule starts.
    start = time.monotonic()
    if start >= deadline:
        raise ValueError("--minutes ran out before training began")
    tenths = 0
    while (
        done := max((time.monotonic() - start) / (deadline - start), trainer.seen / options.positions)
    ) < 1:
        rate = options.rate * min(done / WARM_UP_SHARE, 1, (1 - done) / DECAY_SHARE)
        trainer.step(*pool.draw(options.batch), rate)
        if int(10 * done) > tenths:
            tenths = int(10 * done)
            print(
                f"Training: {done:4.0%}, {trainer.seen} positions, loss {trainer.take_loss():.3f}",
                file=sys.stderr,
            )


def train(options: argparse.Namespace) -> None:
    deadline = time.monotonic() + 60 * options.minutes
    seed_all(options.seed)
    require_replaceable(options.out)
    # Opened before the work, so that a bad path costs no time.
    with replacing(options.out) as stream:
        pool = read_pool(options.examples)
        network = Network(options.channels, options.blocks, has_values(pool)).to(pool.device)
        fit(Trainer(network), pool, options, deadline)
        stream.write(encode_network(network))
        require_replaceable(options.out)
    results = measure_tables(read_network(options.out).to(pool.device), pool.held_out, sys.maxsize)
    print("Moves predicted in held-out games:" if results else "Too few games to hold any out.")
    for size, figures in results.items():
        print(f"{size:>7}  {figures['predicted']:.1%}  ({figures['positions']} positions)")


def tower(name: str) -> tuple[str, int, int, bool]:
    """The name, the blocks, the channels, and whether it has the extra targets."""
    match = re.fullmatch(r"(\d+)x(\d+)(-plain)?", name)
    if not match or not 1 <= int(match[1]) <= MAX_BLOCKS or int(match[2]) not in CHANNELS:
        raise ValueError(name)
    return name, int(match[1]), int(match[2]), not match[3]


def compare(options: argparse.Namespace) -> None:
    """Each tower has the same time, or the same number of examples."""
    start = read_network(options.start) if options.start else None
    options.folder.mkdir(parents=True, exist_ok=True)
    for name, blocks, channels, _ in options.towers:
        require_replaceable(options.folder / f"{name}.network")
        if start and (channels != start.channels or blocks < start.blocks):
            raise ValueError(
                f"{name} cannot grow from {options.start}, which is {start.blocks}x{start.channels}"
            )
    pool = read_pool(options.examples)
    sizes = sorted(pool.held_out, key=lambda size: len(pool.held_out[size].rows))[-COMPARED_SIZES:]
    if not sizes or not has_values(pool):
        raise ValueError("comparing needs examples of self-play, with some games held out")

    def print_row(*cells: object) -> None:
        print("".join(f"{cell!s:>13}" for cell in cells), flush=True)

    print_row("tower", "examples", "size", *COMPARED_FIGURES)
    for name, blocks, channels, has_extra_targets in options.towers:
        seed_all(options.seed)
        network = start.grown(blocks, has_value=True) if start else Network(channels, blocks, has_value=True)
        trainer = Trainer(network.to(pool.device), has_extra_targets)
        fit(trainer, pool, options, time.monotonic() + 60 * options.minutes)
        replace(options.folder / f"{name}.network", encode_network(network))
        tables = {size: pool.held_out[size] for size in sizes}
        for size, figures in measure_tables(network, tables, COMPARED_POSITIONS).items():
            print_row(name, trainer.seen, size, *(figures[figure] for figure in COMPARED_FIGURES))


@torch.no_grad()
def record(options: argparse.Namespace) -> None:
    """Prints a line for the last example of each size: the size, then a logit for each point. With a value
    head, the pass's logit follows, then the ownership, the win rate, the lead in area and its deviation."""
    network = read_network(options.network).eval()
    for size, rows in sorted(dict(read_file(options.examples)).items()):
        batch = unpack(size, rows[-1:])
        logits, value = network(batch.words, batch.scalars, batch.labels[:, KOMI], batch.boards())
        parts = [logits[0, 0, :-1]]
        if value is not None:
            parts = [
                logits[0, 0],
                value.ownership_logits[0].tanh(),
                value.win_logit.sigmoid(),
                value.area_lead.clamp(-points_of(size), points_of(size)),  # As the engine reads it.
                value.area_stdev,
            ]
        print(name_of(size), *(f"{number:.4f}" for number in torch.cat(parts).tolist()))


@torch.no_grad()
def bench(options: argparse.Namespace) -> None:
    """PyTorch at its best, to set beside `hayago bench --inference`: half precision, replayed as a graph."""
    device = open_device()
    if device.type != "cuda":
        raise ValueError("bench needs a GPU")
    network = read_network(options.network).to(device).half().eval()
    if options.compile:
        network.compile()
    words = torch.randint(1 << 31, (options.batch, options.size, options.size), device=device).int()
    boards = Boards(words | 1, fill_canvas=True)
    scalars = torch.rand(options.batch, SCALARS, device=device)

    def evaluate() -> None:
        network(words, scalars, scalars[:, 0], boards)

    evaluate()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        evaluate()
    timer = benchmark.Timer("graph.replay()", globals={"graph": graph})
    print(f"{options.batch / timer.blocked_autorange(min_run_time=1).median:.0f} positions a second")


def parse_options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    add_defaults = argparse.ArgumentDefaultsHelpFormatter

    trainer = commands.add_parser("train", help="train a new network", formatter_class=add_defaults)
    trainer.set_defaults(run=train)
    trainer.add_argument("examples", type=Path, help="the examples to learn from")
    trainer.add_argument("out", type=Path, help="the network file to write")
    trainer.add_argument("--channels", type=int, choices=CHANNELS, default=96, help="the tower's width")
    trainer.add_argument(
        "--blocks", type=int, choices=range(1, MAX_BLOCKS + 1), default=8, metavar="N", help="its depth"
    )
    trainer.add_argument("--minutes", type=positive(float), default=6.5, help="time to stop after")

    comparer = commands.add_parser("compare", help="train several towers alike", formatter_class=add_defaults)
    comparer.set_defaults(run=compare)
    comparer.add_argument("examples", type=Path, help="the examples to learn from")
    comparer.add_argument("folder", type=Path, help="where the networks go")
    comparer.add_argument(
        "towers", type=tower, nargs="+", help="such as 12x64, or 8x96-plain with no extra targets"
    )
    comparer.add_argument("--start", type=Path, metavar="FILE", help="a network for each to grow from")
    comparer.add_argument("--minutes", type=positive(float), default=1.5, help="time for each tower")
    for command in trainer, comparer:
        command.add_argument("--positions", type=positive(float), default=1e12, help="examples to stop after")
        command.add_argument("--batch", type=positive(int), default=2048, help="examples a step")
        command.add_argument("--rate", type=positive(float), default=1, help="factor of the learning rate")
        command.add_argument(
            "--seed", type=int, default=0, help="seed of the first weights and the shuffling"
        )

    recorder = commands.add_parser("record", help="print the outputs that the engine's tests compare with")
    recorder.set_defaults(run=record)
    recorder.add_argument("examples", type=Path)
    recorder.add_argument("network", type=Path)

    bencher = commands.add_parser("bench", help="time PyTorch on a network", formatter_class=add_defaults)
    bencher.set_defaults(run=bench)
    bencher.add_argument("network", type=Path)
    bencher.add_argument("--size", type=positive(int), default=19, help="of the board")
    bencher.add_argument("--batch", type=positive(int), default=128, help="positions at a time")
    bencher.add_argument("--compile", action="store_true", help="fuse operations with torch.compile")
    return parser.parse_args(arguments)


if __name__ == "__main__":
    chosen = parse_options(sys.argv[1:])
    run(chosen.run, chosen)
