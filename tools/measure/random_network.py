#!/usr/bin/env python3
"""Writes a KataGo model file of a published shape with random weights, to time engines without the real one.

Usage: tools/measure/random_network.py b18c384nbt b18.bin

The file's name ends in .bin or .bin.gz. Activations stay near 1, the policy is peaked and the values are
modest, so a search grows a tree of the usual kind. The script needs NumPy.
"""

import argparse
import gzip
import io
from pathlib import Path
from typing import NamedTuple

import numpy as np

PLANES, NUMBERS = 22, 19  # The inputs.
POOLED_CHANNELS = 64
POOL_EVERY = 3  # Blocks.
HEAD_WIDTH = 32  # Of attention.
POLICIES = 2  # The plain one and the optimistic one.
KEEP = 2**0.5  # The gain that makes up for what an activation cuts off.


class Shape(NamedTuple):
    version: int
    blocks: int
    trunk: int
    policy: int
    value: int
    value_hidden: int
    feed_forward: int = 0  # Transformers alone have it.


SHAPES = {
    "b18c384nbt": Shape(14, 18, 384, 48, 96, 128),
    "b28c512nbt": Shape(15, 28, 512, 64, 128, 144),
    "b10c384h6nbttflrs": Shape(17, 10, 384, 48, 96, 96, feed_forward=512),
}


class Writer:
    def __init__(self, shape: Shape, file: io.BufferedIOBase) -> None:
        self.shape, self.file = shape, file
        self.random = np.random.default_rng(0)

    def words(self, *words: object) -> None:
        self.file.write("".join(f"{word}\n" for word in words).encode())

    def floats(self, count: int, spread: float, mean: float | list[float] = 0) -> None:
        values = self.random.standard_normal(count, np.float32) * spread + mean
        self.file.write(b"@BIN@" + values.astype("<f4").tobytes() + b"\n")

    def convolution(self, side: int, inputs: int, outputs: int, gain: float = KEEP) -> None:
        self.words("convolution", side, side, inputs, outputs, 1, 1)
        self.floats(side * side * inputs * outputs, gain / side / inputs**0.5)

    def matrix(self, inputs: int, outputs: int, gain: float = 1) -> None:
        self.words("matrix", inputs, outputs)
        self.floats(inputs * outputs, gain / inputs**0.5)

    def bias(self, channels: int, mean: float | list[float] = 0) -> None:
        self.words("bias", channels)
        self.floats(channels, 0.05, mean)

    def activation(self) -> None:
        self.words("activation", "ACTIVATION_SILU" if self.shape.feed_forward else "ACTIVATION_MISH")

    def norm_and_activation(self, channels: int) -> None:
        self.words("norm", channels, 1e-20, 1, 1)
        for mean in (0, 1, 1, 0):  # Means, variances, scales and biases.
            self.floats(channels, 0.05, mean)
        self.activation()

    def rms_norm(self, channels: int, *options: int) -> None:
        self.words("rms_norm", channels, 1e-6, *options)
        self.floats(channels, 0.05, 1)

    def residual_block(self, channels: int, pooled: int = 0) -> None:
        self.words("gpool_block" if pooled else "ordinary_block", "residual")
        self.norm_and_activation(channels)
        self.convolution(3, channels, channels - pooled)
        if pooled:
            self.convolution(3, channels, pooled)
            self.norm_and_activation(pooled)
            self.matrix(3 * pooled, channels - pooled, 0.3)
        self.norm_and_activation(channels - pooled)
        self.convolution(3, channels - pooled, channels, 0.7)

    def transformer_blocks(self, channels: int) -> None:
        heads, hidden = channels // HEAD_WIDTH, self.shape.feed_forward
        self.words("transformer_attention_block", "attention", heads, heads, HEAD_WIDTH, HEAD_WIDTH, 1, 1)
        self.rms_norm(channels)
        for gain in (1.3, 1.3, 1, 0.5):  # Queries, keys, values and the output.
            self.matrix(channels, channels, gain)
        self.words("frequencies", heads, HEAD_WIDTH // 2, 2)
        self.floats(channels, 0.4)
        self.words("transformer_ffn_block", "feed_forward", channels, hidden, 1)
        self.rms_norm(channels)
        self.matrix(channels, hidden)
        self.matrix(channels, hidden)
        self.matrix(hidden, channels)

    def nested_block(self, pools: bool) -> None:
        trunk, inner = self.shape.trunk, self.shape.trunk // 2
        self.words("nested_bottleneck_block", "nested", 4 if self.shape.feed_forward else 2)
        self.norm_and_activation(trunk)
        self.convolution(1, trunk, inner)
        if self.shape.feed_forward:
            self.transformer_blocks(inner)
            self.transformer_blocks(inner)
        else:
            self.residual_block(inner, POOLED_CHANNELS if pools else 0)
            self.residual_block(inner)
        self.norm_and_activation(inner)
        self.convolution(1, inner, trunk, 1 / self.shape.blocks**0.5)

    def trunk(self) -> None:
        blocks, trunk, inner = self.shape.blocks, self.shape.trunk, self.shape.trunk // 2
        self.words("trunk", blocks, trunk, inner, inner - POOLED_CHANNELS, POOLED_CHANNELS, POOLED_CHANNELS)
        if self.shape.version >= 15:
            self.words(int(self.shape.feed_forward > 0), *[0] * 5)  # The kind of the last norm.
        self.convolution(3, PLANES, trunk, 2.5)  # Few planes are set at any one point.
        self.matrix(NUMBERS, trunk, 0.3)
        for block in range(1, blocks + 1):
            self.nested_block(pools=block % POOL_EVERY == 0 and block < blocks)
        if self.shape.feed_forward:
            self.rms_norm(trunk, 1, 0)  # Over the whole board, in one group.
            self.floats(trunk, 0.05)
            self.activation()
        else:
            self.norm_and_activation(trunk)

    def policy_head(self) -> None:
        channels = self.shape.policy
        self.words("policy_head", *([POLICIES, 0, 0, 0] if self.shape.version >= 17 else []))
        self.convolution(1, self.shape.trunk, channels)
        self.convolution(1, self.shape.trunk, channels)
        self.norm_and_activation(channels)
        self.matrix(3 * channels, channels, 0.1)
        self.norm_and_activation(channels)
        self.convolution(1, channels, POLICIES, 7)
        if self.shape.version >= 15:
            self.matrix(3 * channels, channels, 0.1)
            self.bias(channels)
            self.activation()
        self.matrix(channels if self.shape.version >= 15 else 3 * channels, POLICIES, 0.1)

    def value_head(self) -> None:
        channels, hidden = self.shape.value, self.shape.value_hidden
        self.words("value_head", *([0, 0, 0] if self.shape.version >= 17 else []))
        self.convolution(1, self.shape.trunk, channels)
        self.norm_and_activation(channels)
        self.matrix(3 * channels, hidden, 2)
        self.bias(hidden)
        self.activation()
        self.matrix(hidden, 3, 0.3)
        self.bias(3, [0, 0, -8])  # A win, a loss, and no result.
        self.matrix(hidden, 6, 0.03)  # The score and the expected errors.
        self.bias(6, [0, 0, 0, 0, -1, -2])
        self.convolution(1, channels, 1, 0.7)

    def model(self, name: str) -> None:
        self.words(f"{name}-random", self.shape.version, PLANES, NUMBERS)
        self.words(20.0, 20.0, 20.0, 20.0, 40.0, 0.25, 150.0)  # The scales of the outputs.
        if self.shape.version >= 15:
            self.words(*[0] * 8)
        self.trunk()
        self.policy_head()
        self.value_head()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shape", choices=SHAPES)
    parser.add_argument("file", type=Path)
    options = parser.parse_args()
    is_packed = options.file.suffix == ".gz"
    # Random weights barely shrink, so they are only stored.
    with gzip.open(options.file, "wb", compresslevel=0) if is_packed else options.file.open("wb") as file:
        Writer(SHAPES[options.shape], file).model(options.shape)


if __name__ == "__main__":
    main()
