"""The network as PyTorch has it, and its files. The engine's kernels/network/ must compute the same."""

import struct
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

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


class Boards:
    """Where a batch's boards lie on its canvas. Off them every layer gives zero, like the padding."""

    def __init__(self, words: Tensor, fill_canvas: bool) -> None:
        self.mask = (words & 1).flatten(1).float()
        self.points = self.mask.sum(1, keepdim=True)
        self.side = self.points.sqrt().round()  # Of the square that is nearest in area, as BoardSize::side.
        self.penalty = NEVER * (1 - self.mask)
        self.fill_canvas = fill_canvas

    def pool(self, x: Tensor) -> Tensor:
        by_point = x.permute(0, 2, 3, 1).flatten(1, 2)
        mean = by_point.sum(1) / self.points
        return torch.cat([mean, mean * (self.side - 14) / 10, by_point.max(1).values], 1)


class FusedLayer(torch.autograd.Function):
    """relu(convolution + bias + added) as one kernel of cuDNN, for which PyTorch has no gradient."""

    GEOMETRY = ((1, 1), (1, 1), (1, 1))  # Stride, padding and dilation.

    @staticmethod
    def forward(saved: Any, x: Tensor, kernel: Tensor, bias: Tensor, added: Tensor | None) -> Tensor:
        if added is None:
            y = torch.cudnn_convolution_relu(x, kernel, bias, *FusedLayer.GEOMETRY, 1)
        else:
            y = torch.cudnn_convolution_add_relu(x, kernel, added, 1, bias, *FusedLayer.GEOMETRY, 1)
        saved.save_for_backward(x, kernel, y)
        return y

    @staticmethod
    def backward(saved: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        x, kernel, y = saved.saved_tensors
        gradient = torch.ops.aten.threshold_backward(gradient, y, 0)
        *wanted, wants_added = saved.needs_input_grad
        others = torch.ops.aten.convolution_backward(
            gradient, x, kernel, [len(kernel)], *FusedLayer.GEOMETRY, False, (0, 0), 1, wanted
        )
        return *others, gradient if wants_added else None


class Convolution(nn.Module):
    """3x3, with its weights as the matrix that Muon steps and the file stores: [out][row][column][in]."""

    def __init__(self, inputs: int, outputs: int, spread: float, context: int = 0) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(outputs, 9 * inputs) * spread * (2 / (9 * inputs)) ** 0.5)
        self.bias = zeros(outputs)
        self.context = zeros(context, outputs) if context > 0 else None

    def forward(self, x: Tensor, *terms: Tensor | None, context: Tensor | None = None) -> Tensor:
        """The terms are added before the ReLU."""
        kernel = self.weight.to(x.dtype).unflatten(1, (3, 3, -1)).permute(0, 3, 1, 2)
        bias = self.bias.to(x.dtype)
        if self.context is not None and context is not None:
            terms += ((context.to(self.context.dtype) @ (GAIN * self.context)).to(x.dtype)[:, :, None, None],)
        present = [term for term in terms if term is not None]
        if not (self.training and x.is_cuda):
            return sum(present, functional.conv2d(x, kernel, bias, padding=1)).relu()
        added = None
        if present:
            added = sum(present[1:], present[0]).expand(-1, -1, *x.shape[2:])
            added = added.contiguous(memory_format=torch.channels_last)
        return FusedLayer.apply(x, kernel, bias, added)  # type: ignore[no-untyped-call]


class Dense(nn.Module):
    def __init__(self, inputs: int, outputs: int, spread: float) -> None:
        super().__init__()
        self.weight = nn.Parameter(torch.randn(inputs, outputs) * spread / inputs**0.5)
        self.bias = zeros(outputs)

    def forward(self, x: Tensor) -> Tensor:
        return x.to(self.weight.dtype) @ (GAIN * self.weight) + self.bias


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
        self, words: Tensor, scalars: Tensor, komi: Tensor, boards: Boards, extra_heads: Tensor | None = None
    ) -> tuple[Tensor, Value | None]:
        """From [example][row][column] input words to the value, and [example][head][move] logits with the
        pass last. The first head is the policy. Extra ones, [head][channel], never pass."""
        x = self.run_tower(words, scalars, boards)
        policies = self.policy[None] if extra_heads is None else torch.cat([self.policy[None], extra_heads])
        heads = torch.cat([policies, GAIN * self.ownership[None]]) if self.has_value else policies
        heads = functional.pad(heads, (0, 0, 0, 8 - len(heads)))  # Tensor cores want a multiple of eight.
        points = (x.permute(0, 2, 3, 1).flatten(1, 2) @ heads.T.to(x.dtype)).float().mT
        logits = functional.pad(points[:, : len(policies)] + boards.penalty[:, None], (0, 1), value=NEVER)
        if not self.has_value:
            return logits, None

        outputs = self.output(self.hidden(torch.cat([boards.pool(x), scalars], 1)).relu())
        factors = outputs.clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT).exp()
        unit = boards.side[:, 0] / 2
        ownership = points[:, len(policies)]
        area = ownership.tanh().sum(1) + unit * outputs[:, AREA_CORRECTION]
        lead = torch.lerp(area.detach(), area, WIN_GRADIENT_TO_LEAD) - komi
        win_logit = lead / unit * factors[:, SHARPNESS] + outputs[:, WIN_CORRECTION]
        logits[:, 0, -1] = PASS_SCALE * outputs[:, PASS]
        return logits, Value(ownership, area, unit * factors[:, DEVIATION], win_logit)

    def run_tower(self, words: Tensor, scalars: Tensor, boards: Boards) -> Tensor:
        precision = torch.bfloat16 if self.training and words.is_cuda else self.policy.dtype
        bits = torch.arange(PLANES, device=words.device, dtype=words.dtype)
        x = ((words.unsqueeze(3) >> bits) & 1).to(precision).permute(0, 3, 1, 2)
        outside = None
        if not boards.fill_canvas:
            outside = boards.penalty.to(precision).view(*words.shape, 1).repeat(1, 1, 1, self.channels)
            outside = outside.permute(0, 3, 1, 2)
        x = self.layers[0](x, outside, context=scalars)
        for first, second in zip(self.layers[1::2], self.layers[2::2], strict=True):
            branch = first(x, outside)
            x = second(branch, x, outside, context=None if second.context is None else boards.pool(branch))
        return x

    def grown(self, blocks: int, has_value: bool) -> "Network":
        """The same policy, with more blocks or with a value head that has yet to learn."""
        if blocks < self.blocks:
            raise ValueError(f"the network already has {self.blocks} blocks")
        if blocks > MAX_BLOCKS:
            raise ValueError(f"a network has at most {MAX_BLOCKS} blocks")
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
