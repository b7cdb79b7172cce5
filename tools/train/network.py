"""The network as PyTorch has it, and its files. The engine's kernels/network/ must compute the same."""

import struct
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import safetensors
import safetensors.torch
import torch
from torch import Tensor, nn
from torch.nn import functional

FIRST_HEADER = struct.Struct("<8sIII")  # Magic, version, channels, blocks.
FIRST_FORMAT = (b"HAYAGONN", 1)
SECOND_FORMAT = {"format": "hayago-network", "version": "2"}
CHANNELS = (32, 64, 96)
MAX_BLOCKS = 40

PLANES = 32
SCALARS = 8
POOLINGS = 3
BLOCKS_PER_POOLING = 3
PASS, AREA_CORRECTION, SHARPNESS, WIN_CORRECTION, DEVIATION = OUTPUTS = range(5)
PASS_SCALE = 4
LARGEST_EXPONENT = 5
NEVER = -1e4  # A logit.

# These weights meet many inputs that move together, and would overshoot with the others' steps. They are
# trained at a larger scale, and stored times the gain.
GAIN = 0.2
# Late in a game the win rate is so sharp that its whole gradient would drown the ownership's.
WIN_GRADIENT_TO_LEAD = 0.25


def zeros(*shape: int) -> nn.Parameter:
    return nn.Parameter(torch.zeros(*shape))


def side_of(points: int) -> int:
    """Of the square that is nearest in area, as the engine's BoardSize::side."""
    return round(points**0.5)


def pool(x: Tensor) -> Tensor:
    mean = x.mean((2, 3), dtype=torch.float32)
    return torch.cat([mean, mean * (side_of(x.shape[2] * x.shape[3]) - 14) / 10, x.amax((2, 3)).float()], 1)


class Convolution(nn.Module):
    """3x3, with its weights as the matrix that Muon steps and the file stores: [out][row][column][in]."""

    def __init__(self, inputs: int, outputs: int, spread: float, context: int = 0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(outputs, 9 * inputs) * spread * (2 / (9 * inputs)) ** 0.5)
        self.bias = zeros(outputs)
        self.context = zeros(context, outputs) if context > 0 else None

    def forward(self, x: Tensor, context: Tensor | None = None) -> Tensor:
        kernel = self.weight.unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
        x = functional.conv2d(x, kernel, self.bias, padding=1)
        if self.context is None or context is None:
            return x
        return x + (context @ (GAIN * self.context))[:, :, None, None]


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, spread: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * spread / inputs**0.5)
        self.bias = zeros(outputs)

    def forward(self, x: Tensor) -> Tensor:
        return x @ (GAIN * self.weight) + self.bias


def run_stem(stem: Convolution, words: Tensor, scalars: Tensor) -> Tensor:
    bits = torch.arange(PLANES, device=words.device, dtype=words.dtype)
    return stem(((words.unsqueeze(3) >> bits) & 1).permute(0, 3, 1, 2).float(), scalars).relu()


def run_block(first: Convolution, second: Convolution, x: Tensor) -> Tensor:
    branch = first(x).relu()
    return (x + second(branch, None if second.context is None else pool(branch))).relu()


def run_heads(weights: Tensor, x: Tensor) -> tuple[Tensor, Tensor]:
    return (x.permute(0, 2, 3, 1).flatten(1, 2) @ weights).float(), pool(x)


class Stages(NamedTuple):
    """Compiling these takes a fraction of the time that the whole tower would."""

    stem: Callable[[Convolution, Tensor, Tensor], Tensor] = run_stem
    block: Callable[[Convolution, Convolution, Tensor], Tensor] = run_block
    heads: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]] = run_heads

    def compiled(self) -> "Stages":
        return Stages(*(torch.compile(stage, dynamic=False) for stage in self))  # type: ignore[arg-type]


EAGER = Stages()


@dataclass
class Value:
    """For the player to move."""

    ownership_logits: Tensor  # Before the tanh.
    area_lead: Tensor
    area_stdev: Tensor
    win_logit: Tensor


class Network(nn.Module):
    """A residual tower. Its blocks start as the identity, which trains well without normalisation."""

    def __init__(self, channels: int, blocks: int, has_value: bool) -> None:
        super().__init__()
        self.channels, self.blocks, self.has_value = channels, blocks, has_value
        layers = [Convolution(PLANES, channels, 1, SCALARS * has_value)]
        for block in range(1, blocks + 1):
            pools = has_value and block % BLOCKS_PER_POOLING == 0
            layers += [
                Convolution(channels, channels, 1),
                Convolution(channels, channels, 0, POOLINGS * channels * pools),
            ]
        self.layers = nn.ModuleList(layers)
        self.policy = zeros(channels)
        if has_value:
            self.ownership = zeros(channels)
            self.hidden = Dense(POOLINGS * channels + SCALARS, channels, 1)
            self.output = Dense(channels, len(OUTPUTS), 0)

    def forward(
        self, words: Tensor, scalars: Tensor, komi: Tensor, stages: Stages = EAGER
    ) -> tuple[Tensor, Value | None]:
        """From [example][row][column] input words to logits with the pass last, and the value."""
        precision = torch.bfloat16 if self.training else self.policy.dtype
        with torch.autocast("cuda", precision, enabled=words.is_cuda and precision != torch.float32):
            x = stages.stem(self.layers[0], words, scalars)
            for i in range(1, len(self.layers), 2):
                x = stages.block(self.layers[i], self.layers[i + 1], x)
            heads = [self.policy, GAIN * self.ownership] if self.has_value else [self.policy]
            # Tensor cores want a multiple of eight.
            points, pooled = stages.heads(functional.pad(torch.stack(heads, 1), (0, 8 - len(heads))), x)
        if not self.has_value:
            return functional.pad(points[:, :, 0], (0, 1), value=NEVER), None

        outputs = self.output(self.hidden(torch.cat([pooled, scalars], 1)).relu())
        factors = outputs.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT).exp()
        unit = side_of(words.shape[1] * words.shape[2]) / 2
        area = points[:, :, 1].tanh().sum(1) + unit * outputs[:, AREA_CORRECTION]
        lead = torch.lerp(area.detach(), area, WIN_GRADIENT_TO_LEAD) - komi
        win_logit = lead / unit * factors[:, SHARPNESS] + outputs[:, WIN_CORRECTION]
        logits = torch.cat([points[:, :, 0], PASS_SCALE * outputs[:, PASS, None]], 1)
        return logits, Value(points[:, :, 1], area, unit * factors[:, DEVIATION], win_logit)

    def grown(self, blocks: int, has_value: bool) -> "Network":
        """The same policy, with more blocks or with a value head that has yet to learn."""
        if blocks < self.blocks:
            raise ValueError(f"the network already has {self.blocks} blocks")
        network = Network(self.channels, blocks, has_value or self.has_value)
        network.load_state_dict(self.state_dict(), strict=False)
        return network


def gain_of(name: str) -> float:
    return GAIN if name.endswith("context") or name in ("ownership", "hidden.weight", "output.weight") else 1


def require_replaceable(file: Path) -> None:
    """A mistyped name must not cost the user a file of another kind."""
    if file.is_file():
        with file.open("rb") as stream:
            start = stream.read(1 << 16)
        if not start or start.startswith(FIRST_FORMAT[0]) or b'"format":"hayago-network"' in start:
            return
    if file.exists():
        raise ValueError(f"{file} is not a network, so it is left alone; move it, or write elsewhere")


def data_checksum(file: bytes) -> str:
    return f"{zlib.crc32(file[8 + int.from_bytes(file[:8], 'little') :]):08x}"


def encode_network(network: Network) -> bytes:
    tensors = {name: (gain_of(name) * tensor).half().cpu() for name, tensor in network.state_dict().items()}
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise ValueError("training diverged: some weights are not finite")
    for layer in range(len(network.layers)):
        tensors[f"layers.{layer}.weight"] = tensors[f"layers.{layer}.weight"].unflatten(1, (3, 3, -1))
    return safetensors.torch.save(
        tensors, SECOND_FORMAT | {"crc32": data_checksum(safetensors.torch.save(tensors))}
    )


@torch.no_grad()
def decode_first_version(data: bytes) -> Network:
    body = data[:-4]
    if len(body) < FIRST_HEADER.size or FIRST_HEADER.unpack_from(body)[:2] != FIRST_FORMAT:
        raise ValueError("its version is unknown")
    if data[-4:] != struct.pack("<I", zlib.crc32(body)):
        raise ValueError("its checksum is wrong")
    channels, blocks = FIRST_HEADER.unpack_from(body)[2:]
    network = Network(channels, blocks, has_value=False)
    values = torch.frombuffer(bytearray(body[FIRST_HEADER.size :]), dtype=torch.float16)
    tensors = [*network.layers.parameters(), network.policy]
    for tensor, stored in zip(tensors, values.split([t.numel() for t in tensors]), strict=True):
        tensor.copy_(stored.view_as(tensor))
    return network


def decode_second_version(file: Path, data: bytes) -> Network:
    with safetensors.safe_open(file, "pt") as stored:
        metadata = stored.metadata() or {}
    if not SECOND_FORMAT.items() <= metadata.items():
        raise ValueError("its version is unknown")
    if metadata.get("crc32") != data_checksum(data):
        raise ValueError("its checksum is wrong")
    tensors = safetensors.torch.load(data)
    layers = sum(name.startswith("layers.") and name.endswith(".bias") for name in tensors)
    network = Network(len(tensors["policy"]), layers // 2, has_value="output.weight" in tensors)
    blank = network.state_dict()
    network.load_state_dict(
        {name: tensors[name].float().view_as(blank[name]) / gain_of(name) for name in blank}
    )
    return network


def read_network(file: Path) -> Network:
    data = file.read_bytes()
    try:
        return (
            decode_first_version(data)
            if data.startswith(FIRST_FORMAT[0])
            else decode_second_version(file, data)
        )
    except (ValueError, KeyError, RuntimeError, safetensors.SafetensorError) as error:
        raise ValueError(f"{file} is not a Hayago network, or is damaged: {error}") from error
