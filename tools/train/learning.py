"""The trainer's half of a run: it learns from the engine's games as they end."""

import argparse
import contextlib
import copy
import fcntl
import io
import json
import queue
import subprocess
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from command import replace
from examples import USUAL_SIZE, Chunk, Pool, read_chunks
from fitting import Trainer, measure_tables, open_device
from network import encode_network, read_network
from run_folder import RunFolder

# The optimisers start with no history, and the first games to end are few and on small boards.
WARM_UP_STEPS = 300
# The first games would be learnt by heart, so their share of the training is put off until there are more.
FILLING_SECONDS = 240
MOST_FILLING_SHARE = 0.25
COOLING_SHARE = 0.5  # Of a run's time.
# Once no more games start, the examples may be used so much more often.
LAST_REUSE_GAIN = 1.25
# Steps add noise in proportion to the rate, so what is played with is a running mean of so many.
LEAST_AVERAGED_STEPS, MOST_AVERAGED_STEPS = 100, 1000
MOST_AVERAGED_SHARE = 0.25  # Of all steps, or it would lag behind new blocks and heads.
CLOSING_SECONDS = 1.5  # For the last generation's files and figures.
# The window is the latest share of all examples, or the first would be drawn far more than the rest.
WINDOW_SHARE = 0.6
LEAST_WINDOW = 2_500_000
MEASURED_SIZES = (9, 13, USUAL_SIZE)
MEASURED_POSITIONS = 4096
IDLE_SECONDS = 0.02
# A trainer that is further behind takes no examples. The engine then has to wait, and leaves it the card.
MOST_STEPS_BEHIND = 32
MOST_WAITING_CHUNKS = 64


@dataclass
class Schedule:
    start: float
    playing_seconds: float
    seconds: float
    reuse: float

    def elapsed(self) -> float:
        return time.monotonic() - self.start

    def time_left(self) -> float:
        return self.seconds - CLOSING_SECONDS - self.elapsed()

    def filling_seconds(self) -> float:
        return min(FILLING_SECONDS, MOST_FILLING_SHARE * self.seconds)

    def allowance(self, examples: int, has_all: bool) -> float:
        """How many examples may have been trained on by now."""
        if has_all or self.elapsed() > self.playing_seconds:
            return LAST_REUSE_GAIN * self.reuse * examples
        return min(self.elapsed() / self.filling_seconds(), 1) * self.reuse * examples

    def wants_examples(self, examples: int, seen: int, batch: int) -> bool:
        may_hold_back = self.filling_seconds() < self.elapsed() < self.playing_seconds
        return not may_hold_back or self.allowance(examples, False) <= seen + MOST_STEPS_BEHIND * batch

    def rate(self, steps: int, seen: int, examples: int) -> float:
        """A share of the highest. It falls to 0 with the time, or with the allowance if games end early."""
        cooling = COOLING_SHARE * self.seconds
        by_time = self.time_left() / cooling if self.time_left() < cooling else 1
        by_examples = (LAST_REUSE_GAIN - seen / (self.reuse * examples)) / (LAST_REUSE_GAIN - 1)
        return max(min((steps + 1) / WARM_UP_STEPS, by_time, by_examples, 1), 0)


def averaged_steps(steps: int, rate: float) -> float:
    return max(rate * min(MOST_AVERAGED_SHARE * steps, MOST_AVERAGED_STEPS), LEAST_AVERAGED_STEPS)


class Inflow:
    """A process's examples. A thread reads them, and leaves the card to the trainer's."""

    def __init__(self, process: subprocess.Popen[bytes], most_chunks: int = 0) -> None:
        self.chunks: queue.Queue[Chunk] = queue.Queue(most_chunks)
        self.reader = threading.Thread(target=self.read, args=(process,), daemon=True)
        self.failure: ValueError | None = None
        self.reader.start()

    def read(self, process: subprocess.Popen[bytes]) -> None:
        assert isinstance(process.stdout, io.BufferedReader)
        with contextlib.suppress(OSError):  # A larger pipe is only faster.
            fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 1 << 20)
        try:
            for chunk in read_chunks(process.stdout):
                self.chunks.put(chunk)
        except ValueError as error:
            self.failure = error
            process.stdout.close()
        if process.wait() != 0:
            self.failure = ValueError("hayago selfplay failed")

    def pour(self, pool: Pool) -> int:
        return sum(pool.add(*self.chunks.get()) for _ in range(self.chunks.qsize()))


class Learner:
    def __init__(
        self, folder: RunFolder, first: Path, schedule: Schedule, options: argparse.Namespace
    ) -> None:
        self.folder, self.schedule, self.options = folder, schedule, options
        self.pool = Pool(open_device(is_shared=True))
        self.first = read_network(first).to(self.pool.device)
        network = self.first.grown(options.blocks or self.first.blocks, has_value=True)
        if first != folder.last_network():
            replace(folder.last_network(), first.read_bytes())
        self.trainer = Trainer(network.to(self.pool.device))
        self.averaged = copy.deepcopy(self.trainer.network).requires_grad_(False)
        self.examples = 0  # From this run's games.
        self.arrivals = [0]  # Of examples, in each generation.
        self.logged_seen = 0
        self.logged_time = 0.0

    def run(self, player: subprocess.Popen[bytes], old_games: list[Path]) -> None:
        inflow = Inflow(player, MOST_WAITING_CHUNKS)
        for file in old_games:
            self.recall(file)
        trainer, batch = self.trainer, self.options.batch
        # The engine would search with a value head as soon as it had one.
        least_seen = 1 if self.first.has_value else self.options.first_positions
        while self.schedule.time_left() > 0:
            has_all = not inflow.reader.is_alive()
            if has_all or self.schedule.wants_examples(self.examples, trainer.seen, batch):
                count = inflow.pour(self.pool)
                self.examples += count
                self.arrivals[-1] += count
            if trainer.seen + batch > self.schedule.allowance(self.examples, has_all):
                if has_all:
                    break
                time.sleep(IDLE_SECONDS)
                continue
            is_due = self.schedule.elapsed() - self.logged_time >= 60 * self.options.play_minutes
            if is_due and trainer.seen >= least_seen and self.schedule.time_left() > 2 * CLOSING_SECONDS:
                self.complete_generation(is_last=False)
            rate = self.schedule.rate(trainer.steps, trainer.seen, self.examples)
            trainer.step(*self.pool.draw(batch), self.options.rate * rate)
            self.average(1 / averaged_steps(trainer.steps, rate))
        if trainer.seen > 0:
            self.complete_generation(is_last=True)
        if inflow.failure:
            raise inflow.failure
        if trainer.seen == 0:
            raise ValueError("too few games ended to train on; give the run more time, or a lower --batch")

    @torch.no_grad()
    def average(self, share: float) -> None:
        means, latest = (list(network.parameters()) for network in (self.averaged, self.trainer.network))
        torch._foreach_lerp_(means, latest, share)  # type: ignore[arg-type]

    def recall(self, games: Path) -> None:
        """An earlier run's games fill the window. They have had their share of the training."""
        command = [self.options.hayago, "selfplay", "--examples", "--out", "/dev/stdout", games.absolute()]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            inflow = Inflow(process)
            inflow.reader.join()
        self.arrivals.insert(-1, inflow.pour(self.pool))

    def complete_generation(self, is_last: bool) -> None:
        network = self.averaged
        held_out = {size: table for size, table in self.pool.held_out.items() if size in MEASURED_SIZES}
        trained_on = {size: table for size, table in self.pool.training.items() if size == USUAL_SIZE}
        now = self.schedule.elapsed()
        entry: dict[str, Any] = {
            "seconds": round(now - self.logged_time, 1),
            "new_positions": self.arrivals[-1],
            "window": len(self.pool),
            "positions": self.trainer.seen - self.logged_seen,
            "loss": round(self.trainer.take_loss(), 4),
        }
        print(json.dumps({"generation": len(self.folder.log) + 1} | entry), flush=True)
        entry["held_out"] = measure_tables(network, held_out, MEASURED_POSITIONS)
        if is_last:
            entry["held_out_by_first"] = measure_tables(self.first, held_out, MEASURED_POSITIONS)
            entry["trained_on"] = measure_tables(network, trained_on, MEASURED_POSITIONS)
        self.folder.complete(entry, encode_network(network))

        wanted = max(int(WINDOW_SHARE * sum(self.arrivals)), LEAST_WINDOW)
        self.pool.keep_latest(max(min(wanted, sum(self.arrivals[-self.options.window :])), 1))
        self.arrivals.append(0)
        self.logged_seen, self.logged_time = self.trainer.seen, now
