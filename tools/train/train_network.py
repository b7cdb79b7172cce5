#!/usr/bin/env python3
"""Trains a new network on one file of examples, from `hayago train` or `hayago selfplay`."""

import argparse
import random
import sys
import time
from pathlib import Path

import torch
from command import positive, replacing, run
from examples import HAS_VALUE, KOMI, Pool, Tables, name_of, points_of, read_examples, unpack
from fitting import Trainer, batches, measure_held_out
from network import (
    CHANNELS,
    EAGER,
    MAX_BLOCKS,
    SCALARS,
    Network,
    encode_network,
    read_network,
    require_replaceable,
)
from torch.utils import benchmark

WARM_UP_SHARE = 0.02
DECAY_SHARE = 0.6


def read_file(file: Path, device: torch.device) -> Tables:
    with file.open("rb") as stream:
        try:
            return read_examples(stream, device)
        except ValueError as error:
            raise ValueError(f"{file}: {error}") from error


def fit(network: Network, pool: Pool, options: argparse.Namespace, deadline: float) -> None:
    """The learning rate follows the clock or the count of examples, whichever runs out first."""
    trainer = Trainer(network, max(pool.tables, key=pool.count))
    source = batches([(pool, 1)], options.batch)
    trainer.find_gradient(next(source))  # Compiles, before the schedule starts.
    start = time.monotonic()
    if start >= deadline:
        raise ValueError("--minutes ran out before training began")
    trainer.fit(
        source,
        lambda seen: max((time.monotonic() - start) / (deadline - start), seen / options.positions),
        lambda done: min(done / WARM_UP_SHARE, 1, (1 - done) / DECAY_SHARE),
        lambda done, seen, loss: print(
            f"Training: {done:4.0%}, {seen} positions, loss {loss:.3f}", file=sys.stderr
        ),
    )


def train(options: argparse.Namespace, device: torch.device) -> None:
    deadline = time.monotonic() + 60 * options.minutes
    torch.manual_seed(options.seed)
    random.seed(options.seed)
    require_replaceable(options.out)
    # Opened before the work, so that a bad path costs no time.
    with replacing(options.out) as stream:
        pool = Pool(read_file(options.examples, device))
        has_value = any(bool(rows[:, HAS_VALUE].any()) for rows in pool.tables.values())
        network = Network(options.channels, options.blocks, has_value).to(device)
        fit(network, pool, options, deadline)
        stream.write(encode_network(network))
        require_replaceable(options.out)
    results = measure_held_out(read_network(options.out).to(device), pool, sys.maxsize)
    print("Moves predicted in held-out games:" if results else "Too few games to hold any out.")
    for size, figures in results.items():
        print(f"{size:>7}  {figures['predicted']:.1%}  ({figures['positions']} positions)")


@torch.no_grad()
def record(options: argparse.Namespace, device: torch.device) -> None:
    """Prints a line for the last example of each size: the size, then a logit for each point. With a value
    head, the pass's logit follows, then the ownership, the win rate, the lead in area and its deviation."""
    torch.backends.cudnn.allow_tf32 = False
    network = read_network(options.network).to(device).eval()
    for size, rows in read_file(options.examples, device).items():
        batch = unpack(size, rows[-1:])
        logits, value = network(batch.words, batch.scalars, batch.labels[:, KOMI])
        parts = [logits[0, :-1]]
        if value is not None:
            parts = [
                logits[0],
                value.ownership_logits[0].tanh(),
                value.win_logit.sigmoid(),
                value.area_lead.clamp(-points_of(size), points_of(size)),  # As the engine reads it.
                value.area_stdev,
            ]
        print(name_of(size), *(f"{number:.4f}" for number in torch.cat(parts).tolist()))


@torch.no_grad()
def bench(options: argparse.Namespace, device: torch.device) -> None:
    """PyTorch at its best, to set beside `hayago bench --inference`: half precision, replayed as a graph."""
    if device.type != "cuda":
        raise ValueError("bench needs a GPU")
    network = read_network(options.network).to(device).half().eval()
    stages = EAGER.compiled() if options.compile else EAGER
    words = torch.randint(1 << 31, (options.batch, options.size, options.size), device=device).int()
    scalars = torch.rand(options.batch, SCALARS, device=device)

    def evaluate() -> None:
        with torch.autocast("cuda", torch.float16):
            network(words, scalars, scalars[:, 0], stages)

    evaluate()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        evaluate()
    timer = benchmark.Timer("graph.replay()", globals={"graph": graph})
    print(f"{options.batch / timer.blocked_autorange(min_run_time=1).median:.0f} positions a second")


def parse_options() -> argparse.Namespace:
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
    trainer.add_argument("--positions", type=positive(float), default=1e12, help="examples to stop after")
    trainer.add_argument("--batch", type=positive(int), default=2048, help="examples a step")
    trainer.add_argument("--seed", type=int, default=0, help="seed of the first weights and the shuffling")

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
    return parser.parse_args()


if __name__ == "__main__":
    arguments = parse_options()
    run(arguments.run, arguments)
