"""The losses, and the steps that lower them."""

import math
from collections.abc import Callable

import torch
from examples import (
    AREA_LEAD,
    HAS_POLICY,
    HAS_VALUE,
    HASTY,
    KOMI,
    WIN_RATE,
    Batch,
    Table,
    augment,
    name_of,
    unpack,
)
from network import GAIN, NEVER, Network
from torch import Tensor, nn
from torch.nn import functional

# With this decay, the noise of the steps settles near the size of the first weights.
MUON_RATE = 0.0015
WEIGHT_DECAY = 0.25
MOMENTUM = 0.95
ADAM_RATE = 0.002
LARGEST_GRADIENT = 4

WEIGHTS = {"policy": 1.0, "ownership": 8.0, "lead": 0.002, "win": 0.6, "stdev": 0.05}
# The engine reads none of these. They make the tower learn more from each example.
EXTRA_WEIGHTS = {"soft_policy": 1.0, "searched": 1.0, "reply": 0.1, "doubted_stones": 12.0, "hasty": 6.0}
DOUBT_GAIN = EXTRA_WEIGHTS["doubted_stones"] / WEIGHTS["ownership"]
# The heads of the extra targets follow the policy's.
SOFT_HEAD, REPLY_HEAD, HASTE_HEAD = 1, 2, 3
HASTY_SOFTENING = 0.15
SOFT_TEMPERATURE = 3
LEAD_LOSS_KNEE = 8  # In points. Beyond it the loss is linear.
STONE_PLANES = 1 << 1 | 1 << 13
# A few labels in a batch must not weigh as much as many.
LEAST_LABELLED_SHARE = 0.3
MEASURING_BATCH = 1024

Figures = dict[str, Tensor]


def open_device(is_shared: bool = False) -> torch.device:
    if not torch.cuda.is_available():
        return torch.device("cpu")
    torch.backends.cudnn.benchmark = not is_shared  # Another process's turns would spoil its timings.
    torch.set_num_threads(1)  # Self-play needs the cores.
    return torch.device("cuda")


def cross_entropy(logit: Tensor, target: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logit, target, reduction="none")


def policy_figures(logits: Tensor, batch: Batch) -> Figures:
    """For each example."""
    moves, shares = batch.moves[:, :-1], batch.shares[:, :-1]
    listed = logits[:, 0].log_softmax(1).gather(1, moves)
    rest = (1 - (listed.exp() * (shares > 0)).sum(1)).clamp(min=1e-5).log()
    figures = {
        "policy": -(shares * listed).sum(1) - (1 - shares.sum(1)).clamp(min=0) * rest,
        "predicted": logits[:, 0].argmax(1) == moves.gather(1, shares.argmax(1, keepdim=True))[:, 0],
    }
    if logits.shape[1] == 1:
        return figures
    is_point = (batch.moves < logits.shape[2] - 1) & (batch.shares > 0)
    # The order of the lesser moves, which the policy's own loss hardly sees.
    soft = functional.normalize(shares ** (1 / SOFT_TEMPERATURE) * is_point[:, :-1], p=1)
    among_listed = logits[:, SOFT_HEAD].gather(1, moves).where(is_point[:, :-1], NEVER).log_softmax(1)
    reply = logits[:, REPLY_HEAD].log_softmax(1).gather(1, batch.moves[:, -1:])[:, 0]
    return figures | {
        "soft_policy": -(soft * among_listed).sum(1),
        # A search's policy stays near the network's own, so it pulls far less than a record's one move.
        "searched": figures["policy"] * (shares.amax(1) < 1),
        "reply": -reply * is_point[:, -1],
    }


def measure(network: Network, batch: Batch, extra_heads: Tensor | None = None) -> Figures:
    """The losses that have weights, and some figures for people."""
    boards = batch.boards()
    logits, value = network(batch.words, batch.scalars, batch.labels[:, KOMI], boards, extra_heads)

    def means(figures: Figures, column: int, label: int = 1) -> Figures:
        has_label = (batch.labels[:, column] == label).float()
        count = has_label.sum().clamp(min=LEAST_LABELLED_SHARE * len(has_label) if network.training else 1)
        sums = (torch.stack(list(figures.values())) * has_label).sum(1)
        return dict(zip(figures, sums / count, strict=True))

    figures = means(policy_figures(logits, batch), HAS_POLICY)
    if value is None:
        return figures

    lead = batch.labels[:, AREA_LEAD]
    error = (value.area_lead.detach() - lead).abs()
    owners = value.ownership_logits.detach().tanh()
    stones = batch.words.flatten(1) & STONE_PLANES != 0
    # The network's own. A weight that went by the label would bias what it learns.
    doubt = stones * (1 - owners**2)

    def ownership_losses(owner_logits: Tensor) -> Tensor:
        return cross_entropy(2 * owner_logits, (batch.ownership + 1) / 2) * boards.mask / boards.points

    if extra_heads is not None:
        # A head of their own takes up what haste changes, and the rest is learnt by the ownership itself.
        hasty = ownership_losses(value.ownership_logits + logits[:, HASTE_HEAD, :-1])
        figures |= means({"hasty": (hasty * (1 + DOUBT_GAIN * doubt)).sum(1)}, HAS_VALUE, HASTY)
    by_point = ownership_losses(value.ownership_logits)
    per_example = {
        "ownership": by_point.sum(1),
        "doubted_stones": (by_point * doubt).sum(1),
        "lead": functional.huber_loss(value.area_lead, lead, reduction="none", delta=LEAD_LOSS_KNEE),
        "win": cross_entropy(value.win_logit, batch.labels[:, WIN_RATE]),
        # Laplace's likelihood, which one wild game does not upset.
        "stdev": value.area_stdev.log() + math.sqrt(2) * (error + 0.1) / value.area_stdev,
        "lead_error": error,
        "stone_error": ((owners - batch.ownership).abs() * stones).sum(1) / stones.sum(1).clamp(min=1),
    }
    return figures | means(per_example, HAS_VALUE)


@torch.no_grad()
@torch.backends.cudnn.flags(enabled=True, benchmark=False)  # Its batches have many lengths.
def measure_tables(network: Network, tables: dict[int, Table], most: int) -> dict[str, dict[str, float]]:
    """On at most so many rows of each, spread over all its games."""
    results = {}
    for size in sorted(tables):
        rows = tables[size].rows
        rows = rows[:: len(rows) // most + 1]
        sums: dict[str, float] = {}
        for part in rows.split(MEASURING_BATCH):
            for name, figure in measure(network.eval(), unpack(size, part)).items():
                sums[name] = sums.get(name, 0) + figure.item() * len(part) / len(rows)
        figures = {name: round(figure, 4) for name, figure in sums.items() if name not in EXTRA_WEIGHTS}
        results[name_of(size)] = figures | {"positions": len(rows)}
    return results


class Muon:
    """Jordan and others' optimiser, which steps each matrix by its momentum made orthogonal. PyTorch's takes
    them one by one. Here they are one stack, since padding with zeros changes nothing."""

    NEWTON_SCHULZ = (3.4445, -4.7750, 2.0315)
    ITERATIONS = 5

    def __init__(self, matrices: list[nn.Parameter], rate: Tensor) -> None:
        self.matrices, self.rate = matrices, rate
        rows, columns = (max(side(matrix.shape) for matrix in matrices) for side in (min, max))
        self.momentum = rate.new_zeros(len(matrices), rows, columns)
        self.stack = torch.zeros_like(self.momentum)
        self.places = [
            (layer if len(matrix) <= matrix.shape[1] else layer.T)[: len(matrix), : matrix.shape[1]]
            for layer, matrix in zip(self.stack, matrices, strict=True)
        ]
        # Steps of the size that Adam's would have.
        self.scales = rate.new_tensor([0.2 * max(matrix.shape) ** 0.5 for matrix in matrices])[:, None, None]

    @torch.no_grad()
    def step(self) -> None:
        for place, matrix in zip(self.places, self.matrices, strict=True):
            assert matrix.grad is not None
            place.copy_(matrix.grad)
        self.momentum.lerp_(self.stack, 1 - MOMENTUM)
        x = functional.normalize(self.stack.lerp(self.momentum, MOMENTUM), dim=(1, 2), eps=1e-7)  # type: ignore[arg-type]
        x = x.bfloat16() if x.is_cuda else x
        a, b, c = self.NEWTON_SCHULZ
        for _ in range(self.ITERATIONS):
            gram = x @ x.mT
            x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
        torch.mul(x, self.rate * self.scales, out=self.stack)
        for place, matrix in zip(self.places, self.matrices, strict=True):
            matrix.sub_(place)
        torch._foreach_mul_(list(self.matrices), 1 - WEIGHT_DECAY * self.rate)


class Replay:
    """Runs work on rows as one CUDA graph, since launching its many kernels takes longer than they do."""

    EAGER_RUNS = 2  # The libraries choose their kernels in these.

    def __init__(self, work: Callable[[Tensor], None]) -> None:
        self.work = work
        self.runs = 0
        self.graph: torch.cuda.CUDAGraph | None = None

    def __call__(self, rows: Tensor) -> None:
        self.runs += 1
        if not rows.is_cuda or self.runs <= self.EAGER_RUNS:
            self.work(rows)
            return
        if self.graph is None:
            self.rows, self.graph = rows.clone(), torch.cuda.CUDAGraph()
            with torch.cuda.graph(self.graph):
                self.work(self.rows)
        self.rows.copy_(rows)
        self.graph.replay()


class Trainer:
    """It keeps nothing that a few hundred steps do not restore, so a network's file is a whole checkpoint."""

    def __init__(self, network: Network, has_extra_targets: bool = True) -> None:
        self.network = network.train()
        self.weights = WEIGHTS | (EXTRA_WEIGHTS if has_extra_targets else {})
        # The soft policy starts out right. The reply starts at zero, and so sends the tower no gradient.
        policy = network.policy.detach()
        haste = -HASTY_SOFTENING * GAIN * network.ownership.detach() if network.has_value else 0 * policy
        self.extra_heads = nn.Parameter(torch.stack([policy / SOFT_TEMPERATURE, 0 * policy, haste]))
        self.muon_rate, self.adam_rate, self.loss_sum = (policy.new_zeros(()) for _ in range(3))
        self.muon = Muon([tensor for tensor in network.parameters() if tensor.dim() == 2], self.muon_rate)
        vectors = [self.extra_heads, *(tensor for tensor in network.parameters() if tensor.dim() == 1)]
        self.adam = torch.optim.Adam(vectors, self.adam_rate, fused=True, capturable=policy.is_cuda)
        self.replays: dict[int, Replay] = {}
        self.steps = self.reported_steps = self.seen = 0

    def learn(self, canvas: int, rows: Tensor) -> None:
        figures = measure(self.network, augment(unpack(canvas, rows)), self.extra_heads)
        loss = torch.stack(
            [self.weights[name] * figures[name] for name in self.weights if name in figures]
        ).sum()
        parameters = [self.extra_heads, *self.network.parameters()]
        for tensor in parameters:
            tensor.grad = None
        loss.backward()
        nn.utils.clip_grad_norm_(parameters, LARGEST_GRADIENT)
        self.muon.step()
        self.adam.step()
        self.loss_sum += loss.detach()

    def step(self, canvas: int, rows: Tensor, rate: float) -> None:
        """`rate` is a share of the full learning rate. Every batch must have the same length."""
        self.muon_rate.fill_(MUON_RATE * rate)
        self.adam_rate.fill_(ADAM_RATE * rate)
        self.replays.setdefault(canvas, Replay(lambda rows: self.learn(canvas, rows)))(rows)
        self.steps += 1
        self.seen += len(rows)
        # A schedule by the clock must not run ahead of the card.
        if self.steps % 16 == 0 and not self.loss_sum.isfinite():
            raise ValueError("training diverged")

    def take_loss(self) -> float:
        """The mean since the last call."""
        loss = self.loss_sum.item() / max(self.steps - self.reported_steps, 1)
        self.loss_sum.zero_()
        self.reported_steps = self.steps
        return loss
