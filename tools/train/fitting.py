"""The losses, and the steps that lower them."""

import copy
import math
import random
from collections.abc import Callable, Iterator
from typing import Any

import torch
from examples import (
    AREA_LEAD,
    HAS_POLICY,
    HAS_VALUE,
    KOMI,
    WIN_RATE,
    Batch,
    Pool,
    augment,
    name_of,
    shape_of,
    unpack,
)
from network import EAGER, Network, Stages
from torch import Tensor
from torch.nn import functional
from torch.optim import swa_utils

# With this decay, the noise of the steps settles near the size of the first weights.
MUON_RATE = 0.0015
WEIGHT_DECAY = 0.25
ADAM_RATE = 0.002
# Single steps shift the lead by points, so what is played with is a running mean of the weights.
AVERAGED_STEPS = 80
LARGEST_GRADIENT = 4

WEIGHTS = {"policy": 1.0, "ownership": 4.0, "lead": 0.003, "win": 0.6, "stdev": 0.05}
LEAD_LOSS_KNEE = 8  # In points. Beyond it the loss is linear.
# A size is drawn by its count of examples to this power, since records of small boards are scarce.
SIZE_EXPONENT = 0.9
# A few labels in a batch must not weigh as much as many.
LEAST_LABELLED_SHARE = 0.3
MEASURING_BATCH = 1024


def measure(network: Network, batch: Batch, stages: Stages = EAGER) -> dict[str, Tensor]:
    """The losses that WEIGHTS names, and some figures for people."""
    logits, value = network(batch.words, batch.scalars, batch.labels[:, KOMI], stages)

    def mean(values: Tensor, column: int) -> Tensor:
        least = LEAST_LABELLED_SHARE * len(values) if network.training else 1
        return (values * batch.labels[:, column]).sum() / batch.labels[:, column].sum().clamp(min=least)

    listed = logits.log_softmax(1).gather(1, batch.moves)
    rest = (1 - (listed.exp() * (batch.shares > 0)).sum(1)).clamp(min=1e-5).log()
    policy = -(batch.shares * listed).sum(1) - (1 - batch.shares.sum(1)).clamp(min=0) * rest
    best = batch.moves.gather(1, batch.shares.argmax(1, keepdim=True)).squeeze(1)
    figures = {"policy": mean(policy, HAS_POLICY), "predicted": mean(logits.argmax(1) == best, HAS_POLICY)}
    if value is None:
        return figures

    def cross_entropy(logit: Tensor, target: Tensor) -> Tensor:
        return functional.binary_cross_entropy_with_logits(logit, target, reduction="none")

    lead = batch.labels[:, AREA_LEAD]
    error = (value.area_lead.detach() - lead).abs()
    per_example = {
        "ownership": cross_entropy(2 * value.ownership_logits, (batch.ownership + 1) / 2).mean(1),
        "lead": functional.huber_loss(value.area_lead, lead, reduction="none", delta=LEAD_LOSS_KNEE),
        "win": cross_entropy(value.win_logit, batch.labels[:, WIN_RATE]),
        # Laplace's likelihood, which one wild game does not upset.
        "stdev": value.area_stdev.log() + math.sqrt(2) * (error + 0.1) / value.area_stdev,
        "lead_error": error,
    }
    return figures | {name: mean(values, HAS_VALUE) for name, values in per_example.items()}


@torch.no_grad()
@torch.backends.cudnn.flags(enabled=True, benchmark=False)  # Its batches have many lengths.
def measure_held_out(network: Network, pool: Pool, most: int) -> dict[str, dict[str, float]]:
    results = {}
    for size in pool.tables:
        rows = pool.held_out(size, most)
        if len(rows) == 0:
            continue
        sums: dict[str, float] = {}
        for part in rows.split(MEASURING_BATCH):
            for name, figure in measure(network.eval(), unpack(size, part)).items():
                sums[name] = sums.get(name, 0) + figure.item() * len(part) / len(rows)
        figures = {name: round(figure, 4) for name, figure in sums.items()}
        results[name_of(size)] = figures | {"positions": len(rows)}
    return results


def batches(pools: list[tuple[Pool, float]], batch_size: int) -> Iterator[Batch]:
    """Endless, and each of one board size. A pool has its share of all examples, whatever their size."""
    pools = [(pool, share) for pool, share in pools if len(pool) > 0 and share > 0]
    if not pools:
        raise ValueError("there are no examples to train on")
    odds = {
        size: [share * pool.count(size) / len(pool) for pool, share in pools]
        for size in {size for pool, _ in pools for size in pool.tables}
    }
    size_odds = [sum(shares) ** SIZE_EXPONENT for shares in odds.values()]
    while True:
        (size,) = random.choices(list(odds), size_odds)
        counts = [int(batch_size * share / sum(odds[size])) for share in odds[size]]
        counts[counts.index(max(counts))] += batch_size - sum(counts)
        parts = [pool.draw(size, n) for (pool, _), n in zip(pools, counts, strict=True) if n > 0]
        yield augment(unpack(size, torch.cat(parts)))


class Trainer:
    def __init__(self, network: Network, compiled_size: int) -> None:
        """On a GPU, boards of `compiled_size` alone go through compiled code: compiling is slow."""
        self.network = network
        self.compiled_size = compiled_size
        self.compiled = EAGER.compiled() if network.policy.is_cuda else EAGER
        self.averaged = copy.deepcopy(network).requires_grad_(False)
        # Muon for the matrices, where it learned more than Adam in short trials.
        matrices = [tensor for tensor in network.parameters() if tensor.dim() == 2]
        others = [tensor for tensor in network.parameters() if tensor.dim() == 1]
        self.optimizers: list[torch.optim.Optimizer] = [
            torch.optim.Muon(matrices, MUON_RATE, WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"),
            torch.optim.Adam(others, ADAM_RATE),
        ]

    def find_gradient(self, batch: Batch) -> Tensor:
        stages = self.compiled if batch.words.shape[1:] == shape_of(self.compiled_size) else EAGER
        figures = measure(self.network.train(), batch, stages)
        loss = torch.stack([WEIGHTS[name] * figures[name] for name in WEIGHTS if name in figures]).sum()
        self.network.zero_grad()
        loss.backward()
        return loss.detach()

    def fit(
        self,
        source: Iterator[Batch],
        progress: Callable[[int], float],
        rate: Callable[[float], float],
        report: Callable[[float, int, float], None],
    ) -> int:
        """Until `progress(examples seen)` reaches 1. `rate` gives a share of the full learning rate."""
        average = swa_utils.get_ema_multi_avg_fn(1 - 1 / AVERAGED_STEPS)
        seen = tenths = 0
        losses = []
        while (done := progress(seen)) < 1:
            batch = next(source)
            losses.append(self.find_gradient(batch))
            torch.nn.utils.clip_grad_norm_(self.network.parameters(), LARGEST_GRADIENT)
            for optimizer in self.optimizers:
                optimizer.param_groups[0]["lr"] = optimizer.defaults["lr"] * rate(done)
                optimizer.step()
            # AveragedModel would wait for the GPU at every step.
            average(list(self.averaged.parameters()), list(self.network.parameters()), None)
            seen += len(batch.words)
            if int(10 * done) > tenths:
                tenths = int(10 * done)
                loss = torch.stack(losses).mean().item()
                if not math.isfinite(loss):
                    raise ValueError("training diverged")
                report(done, seen, loss)
                losses.clear()
        return seen

    def state(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in (self.network, self.averaged, *self.optimizers)]

    def restore(self, state: list[dict[str, Any]]) -> None:
        for part, stored in zip((self.network, self.averaged, *self.optimizers), state, strict=True):
            part.load_state_dict(stored)  # type: ignore[attr-defined]
