#!/usr/bin/env python3
"""Trains Hayago's policy network on the examples that `hayago train --examples` writes."""

import argparse
import math
import struct
import sys
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional

EXAMPLES_HEADER = struct.Struct("<8sIIi")  # Magic, version, canvas size, the planes of the recent moves.
EXAMPLES_FORMAT = (b"HAYAGOEX", 1)
NETWORK_HEADER = struct.Struct("<8sIII")  # Magic, version, channels, blocks.
NETWORK_FORMAT = (b"HAYAGONN", 1)
CHANNELS = (32, 64, 96)
MAX_BLOCKS = 40

SIZE, HELD_OUT, MOVE, REPLY, FIRST_POINT = range(5)  # The columns of an example.
PLANES = 32
SYMMETRIES = 8
OFF_BOARD_LOGIT = -1e4
READ_ROWS = 1 << 16

# With this decay, the noise of the steps settles near the size of the first weights.
MUON_RATE = 0.0015
WEIGHT_DECAY = 0.25
ADAM_RATE = 0.002
WARM_UP_SHARE = 0.02
DECAY_SHARE = 0.6
# Predicting the opponent's reply as well gives each position a second lesson. Play does not use it.
REPLY_WEIGHT = 0.25
# Set-up positions have no recent moves, so some examples hide theirs.
FORGETFUL_SHARE = 0.05
# Records on small boards are scarce, so an epoch shows each of their positions this often.
SMALL_BOARD_REPEATS = 4
PROGRESS_LINES = 20


class Convolution(nn.Module):
    """3x3, with its weights as the matrix that Muon steps and the file stores: [out][row][column][in]."""

    def __init__(self, inputs: int, outputs: int, gain: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(outputs, 9 * inputs) * gain * (2 / (9 * inputs)) ** 0.5)
        self.bias = nn.Parameter(torch.zeros(outputs))

    def forward(self, x: Tensor) -> Tensor:
        kernel = self.weight.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
        return functional.conv2d(x, kernel, self.bias, padding=1)


class Network(nn.Module):
    """A residual tower. Its blocks start as the identity, which trains well without normalisation."""

    def __init__(self, channels: int, blocks: int) -> None:
        super().__init__()
        self.channels = channels
        self.blocks = blocks
        layers = [Convolution(PLANES, channels, gain=1)]
        for _ in range(blocks):
            layers += [Convolution(channels, channels, gain=1), Convolution(channels, channels, gain=0)]
        self.layers = nn.ModuleList(layers)
        self.heads = nn.Parameter(torch.zeros(2, channels))  # For the move, and for the reply.

    def forward(self, words: Tensor) -> Tensor:
        """From [example][row][column] input words to [example][head][point] logits."""
        bits = torch.arange(PLANES, device=words.device, dtype=words.dtype)
        planes = ((words.unsqueeze(3) >> bits) & 1).permute(0, 3, 1, 2).float()
        # Zeros beyond a small board's edge are what its convolutions are padded with in play.
        off_board = (words == 0).unsqueeze(1)

        def activate(x: Tensor) -> Tensor:
            return x.relu() * ~off_board  # Unlike masked_fill, this keeps the channels last in memory.

        x = activate(self.layers[0](planes))
        for i in range(1, len(self.layers), 2):
            x = activate(x + self.layers[i + 1](activate(self.layers[i](x))))
        logits = functional.conv2d(x, self.heads[:, :, None, None])
        return logits.float().masked_fill(off_board, OFF_BOARD_LOGIT).flatten(2)

    def stored_tensors(self) -> Iterator[Tensor]:
        yield from self.layers.parameters()
        yield self.heads[0]


def encode_network(network: Network) -> bytes:
    values = torch.cat([tensor.detach().flatten() for tensor in network.stored_tensors()]).half().cpu()
    if not values.isfinite().all():
        raise ValueError("training diverged: some weights are not finite")
    body = NETWORK_HEADER.pack(*NETWORK_FORMAT, network.channels, network.blocks)
    body += values.numpy().astype("<f2").tobytes()
    return body + struct.pack("<I", zlib.crc32(body))


def read_network(file: Path) -> Network:
    data = file.read_bytes()
    body = data[:-4]
    if len(body) < NETWORK_HEADER.size or NETWORK_HEADER.unpack_from(body)[:2] != NETWORK_FORMAT:
        raise ValueError(f"{file} is not a Hayago network of version {NETWORK_FORMAT[1]}")
    if data[-4:] != struct.pack("<I", zlib.crc32(body)):
        raise ValueError(f"{file} is damaged: its checksum is wrong")
    network = Network(*NETWORK_HEADER.unpack_from(body)[2:])
    values = torch.frombuffer(bytearray(body[NETWORK_HEADER.size :]), dtype=torch.float16)
    with torch.no_grad():
        tensors = list(network.stored_tensors())
        for tensor, stored in zip(tensors, values.split([t.numel() for t in tensors]), strict=True):
            tensor.copy_(stored.view_as(tensor))
    return network


@dataclass
class Examples:
    rows: Tensor
    canvas: int
    recent_planes: int

    def words(self, rows: Tensor) -> Tensor:
        return rows[:, FIRST_POINT:].unflatten(1, (self.canvas, self.canvas))


def read_examples(file: Path, device: torch.device) -> Examples:
    with file.open("rb") as stream:
        header = stream.read(EXAMPLES_HEADER.size)
        if len(header) < EXAMPLES_HEADER.size or EXAMPLES_HEADER.unpack(header)[:2] != EXAMPLES_FORMAT:
            raise ValueError(f"{file} is not a file of Hayago examples of version {EXAMPLES_FORMAT[1]}")
        canvas, recent_planes = EXAMPLES_HEADER.unpack(header)[2:]
        width = FIRST_POINT + canvas * canvas
        count, rest = divmod(file.stat().st_size - len(header), 4 * width)
        if count == 0 or rest != 0:
            raise ValueError(f"{file} is empty or cut short")
        rows = torch.empty(count, width, dtype=torch.int32, device=device)
        buffer = torch.empty(READ_ROWS, width, dtype=torch.int32, pin_memory=device.type == "cuda")
        for part in rows.split(READ_ROWS):
            stream.readinto(buffer.numpy().data)
            part.copy_(buffer[: len(part)])
    return Examples(rows, canvas, recent_planes)


def symmetry_table(canvas: int, device: torch.device) -> Tensor:
    """For each symmetry, the point that each point takes its word from."""
    points = torch.arange(canvas * canvas, device=device).view(canvas, canvas)
    return torch.stack([side.rot90(turns).flatten() for side in (points, points.T) for turns in range(4)])


def training_batches(examples: Examples, batch_size: int) -> Iterator[tuple[Tensor, Tensor]]:
    """Endless shuffled input words and their [example][head] targets, each under a random symmetry."""
    device = examples.rows.device
    repeats = torch.where(examples.rows[:, SIZE] < examples.canvas, SMALL_BOARD_REPEATS, 1)
    epoch = torch.repeat_interleave(repeats * (examples.rows[:, HELD_OUT] == 0))
    if len(epoch) < batch_size:
        raise ValueError(f"there are only {len(epoch)} examples to train on, fewer than --batch")
    sources = symmetry_table(examples.canvas, device)
    places = sources.argsort(1)
    while True:
        order = epoch[torch.randperm(len(epoch), device=device)]
        for first in range(0, len(order) - batch_size + 1, batch_size):
            rows = examples.rows[order[first : first + batch_size]]
            symmetry = torch.randint(SYMMETRIES, (batch_size,), device=device)
            words = rows[:, FIRST_POINT:].gather(1, sources[symmetry])
            forgets = torch.rand(batch_size, 1, device=device) < FORGETFUL_SHARE
            words = torch.where(forgets, words & ~examples.recent_planes, words)
            moves = rows[:, MOVE : REPLY + 1].long()
            targets = torch.where(moves < 0, -1, places[symmetry.unsqueeze(1), moves])
            yield words.unflatten(1, (examples.canvas, examples.canvas)), targets


def make_loss(network: Network, device: torch.device) -> Callable[[Tensor, Tensor], Tensor]:
    def loss(words: Tensor, targets: Tensor) -> Tensor:
        with torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda"):
            logits = network(words)
        move, reply = (functional.cross_entropy(logits[:, i], targets[:, i], ignore_index=-1) for i in (0, 1))
        return move + REPLY_WEIGHT * reply

    return torch.compile(loss) if device.type == "cuda" else loss


def make_optimizers(network: Network) -> list[torch.optim.Optimizer]:
    """Muon for the convolutions, where it learned more than Adam in short trials."""
    matrices = [tensor for tensor in network.layers.parameters() if tensor.dim() == 2]
    others = [tensor for tensor in network.layers.parameters() if tensor.dim() == 1] + [network.heads]
    return [
        torch.optim.Muon(matrices, MUON_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
        torch.optim.Adam(others, ADAM_RATE),
    ]


def fit(network: Network, examples: Examples, options: argparse.Namespace, deadline: float) -> None:
    """The learning rate follows the clock or the count of examples, whichever runs out first."""
    loss_of = make_loss(network, examples.rows.device)
    batches = training_batches(examples, options.batch)
    loss_of(*next(batches)).backward()  # Compiles, before the schedule starts.
    start = time.monotonic()
    if start >= deadline:
        raise ValueError("--minutes ran out before training began")

    optimizers = make_optimizers(network)
    seen = 0
    lines = 0
    losses: list[Tensor] = []
    for words, targets in batches:
        progress = max((time.monotonic() - start) / (deadline - start), seen / options.positions)
        if losses and int(progress * PROGRESS_LINES) > lines:
            lines = int(progress * PROGRESS_LINES)
            mean = torch.stack(losses).mean().item()
            print(f"Training: {min(progress, 1):4.0%}, {seen} positions, loss {mean:.3f}", file=sys.stderr)
            if not math.isfinite(mean):
                raise ValueError("training diverged")
            losses.clear()
        if progress >= 1:
            return
        network.zero_grad()
        loss = loss_of(words, targets)
        loss.backward()
        for optimizer in optimizers:
            share = min(progress / WARM_UP_SHARE, 1, (1 - progress) / DECAY_SHARE)
            optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * share
            optimizer.step()
        losses.append(loss.detach())
        seen += len(words)


@torch.no_grad()
def print_accuracy(network: Network, examples: Examples, batch_size: int) -> None:
    held_out = examples.rows[examples.rows[:, HELD_OUT] != 0]
    print("Moves predicted in held-out games:" if len(held_out) > 0 else "Too few games to hold any out.")
    for size in held_out[:, SIZE].unique().tolist():
        rows = held_out[held_out[:, SIZE] == size]
        hits = 0
        for part in rows.split(batch_size):
            # In the precision of play on a GPU, so that an overflow would show.
            with torch.autocast(rows.device.type, torch.float16, enabled=rows.is_cuda):
                hits += int((network(examples.words(part))[:, 0].argmax(1) == part[:, MOVE]).sum())
        print(f"{size:>4}x{size:<2}  {hits / len(rows):.1%}  ({len(rows)} positions)")


def train(options: argparse.Namespace, device: torch.device) -> None:
    deadline = time.monotonic() + 60 * options.minutes
    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = True
    # Opened before the work, so that a bad path costs no time. A failure leaves the old file.
    draft = options.out.with_name(options.out.name + ".part")
    try:
        with draft.open("wb") as stream:
            examples = read_examples(options.examples, device)
            network = Network(options.channels, options.blocks).to(device)
            fit(network, examples, options, deadline)
            stream.write(encode_network(network))
        draft.replace(options.out)
    finally:
        draft.unlink(missing_ok=True)
    print_accuracy(read_network(options.out).to(device), examples, options.batch)


@torch.no_grad()
def record(options: argparse.Namespace, device: torch.device) -> None:
    """Prints a line for the last example of each size: the size, then a logit for each point."""
    torch.backends.cudnn.allow_tf32 = False
    examples = read_examples(options.examples, device)
    network = read_network(options.network).to(device)
    for size in examples.rows[:, SIZE].unique().tolist():
        last = examples.rows[examples.rows[:, SIZE] == size][-1:]
        logits = network(examples.words(last))[0, 0].view(examples.canvas, -1)[:size, :size]
        print(size, *(f"{logit:.4f}" for logit in logits.flatten().tolist()))


def positive(kind: Callable[[str], float]) -> Callable[[str], float]:
    def positive_number(text: str) -> float:
        if not kind(text) > 0:
            raise ValueError(text)
        return kind(text)

    return positive_number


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

    recorder = commands.add_parser("record", help="print the logits that the engine's tests compare with")
    recorder.set_defaults(run=record)
    recorder.add_argument("examples", type=Path)
    recorder.add_argument("network", type=Path)
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    try:
        options.run(options, torch.device("cuda" if torch.cuda.is_available() else "cpu"))
    except (OSError, ValueError, torch.OutOfMemoryError) as error:
        sys.exit(f"train_network: {error}")


if __name__ == "__main__":
    main()
