#!/usr/bin/env python3
"""Improves a network by self-play. Each generation plays, trains, meets the best network, and replaces it if
it wins. Run it again on the same folder to go on, however it was stopped."""

import argparse
import contextlib
import fcntl
import io
import json
import math
import shlex
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import torch
from command import positive, replacing, run
from examples import Pool, Tables, augment, first_plane, join, read_examples, unpack
from fitting import Trainer, batches, measure_held_out
from network import MAX_BLOCKS, encode_network, read_network

ROOT = Path(__file__).resolve().parents[2]
COMPILED_SIZE = 19
HELD_OUT_POSITIONS = 8192

# Of the positions, which resemble their neighbours in a game.
TAKEN_FROM_RECORDS = 0.5
TAKEN_FROM_UNSEARCHED = 0.5
TAKEN_FROM_SEARCHED = 0.5
# Of the examples that are trained on.
RECORDS_SHARE = 0.25
FIRST_RECORDS_SHARE = 0.75
# Of the full learning rate. A new value head starts high, and falls to the usual rate.
USUAL_RATE = 0.25
FIRST_RATE = 0.8
WARM_UP_SHARE = 0.04
UNSEARCHED_MINUTES_SHARE = 0.5  # Such games are many times faster, and teach less.
OPENINGS = 12_000  # More would only take longer to read.


def say(text: str) -> None:
    print(time.strftime("%H:%M:%S"), text, file=sys.stderr, flush=True)


class Run:
    """A folder of generations. A line in its log is what completes one."""

    def __init__(self, options: argparse.Namespace, device: torch.device) -> None:
        self.options = options
        self.device = device
        self.folder: Path = options.folder
        # A run replaces and deletes files of many names, so the whole folder has to be its own.
        is_run = all((self.folder / name).is_dir() for name in ("networks", "gates"))
        if not is_run and any(self.folder.glob("*")):
            raise ValueError(f"{self.folder} holds other files than a run's; name a new folder")
        for name in ("networks", "gates", "games"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        self.lock = (self.folder / "lock").open("a")
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"another run is using {self.folder}") from None

        self.log_file = self.folder / "log.jsonl"
        lines = self.log_file.read_text().splitlines() if self.log_file.exists() else []
        self.log: list[dict[str, Any]] = [json.loads(line) for line in lines]
        if not self.network_file(0).exists():
            read_network(options.start)
            with replacing(self.network_file(0)) as stream:
                stream.write(options.start.read_bytes())
        self.window: dict[int, Tables] = {}  # By generation.
        self.records: Pool | None = None

    def network_file(self, generation: int) -> Path:
        return self.folder / "networks" / f"{generation}.network"

    def best(self) -> int:
        return max((entry["generation"] for entry in self.log if entry["promoted"]), default=0)

    def make_trainer(self) -> Trainer:
        """From the last generation's checkpoint, or from its network alone if it has to grow."""
        last = read_network(self.network_file(len(self.log)))
        network = last.grown(self.options.blocks or last.blocks, has_value=True).to(self.device)
        trainer = Trainer(network, COMPILED_SIZE)
        checkpoint = self.folder / f"{len(self.log)}.checkpoint"
        if checkpoint.exists() and network.blocks == last.blocks:
            trainer.restore(torch.load(checkpoint, self.device))
        if self.device.type == "cuda":
            blank = torch.zeros(
                self.options.batch,
                first_plane(COMPILED_SIZE) + COMPILED_SIZE**2,
                dtype=torch.int32,
                device=self.device,
            )
            trainer.find_gradient(augment(unpack(COMPILED_SIZE, blank)))
        return trainer

    def hayago(self, *arguments: object) -> list[str]:
        return [self.options.hayago, *map(str, arguments)]

    def call(self, *arguments: object) -> str:
        done = subprocess.run(self.hayago(*arguments), capture_output=True, text=True, check=False)
        if done.returncode != 0:
            raise ValueError(f"hayago {arguments[0]} failed: {done.stderr.strip().rpartition(chr(10))[2]}")
        return done.stdout.strip()

    def play(self, name: str, *arguments: object) -> None:
        """Games that an interrupted run left in the folder count too."""
        games = self.folder / "games" / name
        if not (games / "done").exists():
            network = self.network_file(self.best())
            say(self.call("selfplay", "--out", games, "--network", network, *arguments))
            (games / "done").touch()

    def export(self, name: str, share: float) -> Tables:
        command = self.hayago(
            "selfplay", "--examples", "--share", share, "--out", "/dev/stdout", self.folder / "games" / name
        )
        with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
            assert isinstance(process.stdout, io.BufferedReader)
            with contextlib.suppress(OSError):  # A larger pipe is only faster.
                fcntl.fcntl(process.stdout, fcntl.F_SETPIPE_SZ, 1 << 20)
            tables = read_examples(process.stdout, self.device)
        if process.returncode != 0:
            raise ValueError(f"the games of {name} could not be read")
        return tables

    def load_records(self) -> Pool:
        """The finished records, which stay in the folder once a run has been given any."""
        if self.records is None:
            is_there = (self.folder / "games" / "records" / "done").exists()
            self.records = Pool(self.export("records", TAKEN_FROM_RECORDS) if is_there else {})
        return self.records

    def finish_records(self) -> None:
        if self.options.records:
            if not (self.folder / "games" / "records" / "done").exists():
                shutil.rmtree(self.folder / "games" / "records", ignore_errors=True)
            self.play("records", "--finish", "--visits", 0, *self.options.records)

    def play_generation(self, generation: int, is_searched: bool) -> None:
        openings = self.folder / "openings.sgf"
        self.play(
            str(generation),
            "--minutes",
            self.options.play_minutes * (1 if is_searched else UNSEARCHED_MINUTES_SHARE),
            *self.options.selfplay,
            *([] if is_searched else ["--visits", 0]),
            *([openings] if openings.exists() else []),
        )

    def gather(self, generation: int, is_searched: bool) -> Pool:
        """The examples of the latest generations."""
        if not is_searched:
            return Pool(self.export(str(generation), TAKEN_FROM_UNSEARCHED))
        searched = [entry["generation"] for entry in self.log if entry["searched"]] + [generation]
        recent = [past for past in searched if (self.folder / "games" / str(past)).exists()]
        self.window = {
            past: self.window.get(past) or self.export(str(past), TAKEN_FROM_SEARCHED)
            for past in recent[-self.options.window :]
        }
        return Pool(join(item for tables in self.window.values() for item in tables.items()))

    def train(self, trainer: Trainer, games: Pool, is_searched: bool, generations_left: int) -> int:
        share = RECORDS_SHARE if is_searched else FIRST_RECORDS_SHARE
        source = batches([(games, 1 - share), (self.load_records(), share)], self.options.batch)
        positions = self.options.first_positions
        if is_searched:
            positions = self.options.reuse * len(games) / len(self.window)

        def rate(done: float) -> float:
            peak = USUAL_RATE if is_searched else FIRST_RATE + (USUAL_RATE - FIRST_RATE) * done
            cooled = (generations_left - done) / self.options.cooling if self.options.cooling else 1
            return peak * min(done / WARM_UP_SHARE, cooled, 1)

        def report(done: float, seen: int, loss: float) -> None:
            if not is_searched or done >= 0.9:
                say(f"training: {done:.0%}, {seen} positions, loss {loss:.3f}")

        return trainer.fit(source, lambda seen: seen / positions, rate, report)

    def gate(self, generation: int) -> tuple[float, int]:
        """The new network's points against the best one, and the games."""
        out = self.folder / "gates" / str(generation)
        shutil.rmtree(
            out, ignore_errors=True
        )  # What is there was played by a network that has been replaced.
        players = {"new": generation, "best": self.best()}
        flags = [
            f"--player={name}=--network {shlex.quote(str(self.network_file(number)))}"
            for name, number in players.items()
        ]
        self.call("match", "--out", out, "--seed", generation, *flags, *self.options.gate)
        games = [json.loads(line) for line in (out / "results.jsonl").read_text().splitlines()]
        winners = [{"B": game["black"], "W": game["white"]}.get(game["result"][0]) for game in games]
        return winners.count("new") + winners.count(None) / 2, len(games)

    def complete(self, entry: dict[str, Any]) -> None:
        self.log.append(entry)
        with replacing(self.log_file) as stream:
            stream.write("".join(json.dumps(line) + "\n" for line in self.log).encode())
        with replacing(self.folder / "best.network") as stream:
            stream.write(self.network_file(self.best()).read_bytes())
        (self.folder / f"{len(self.log) - 1}.checkpoint").unlink(missing_ok=True)


def learn(run: Run, trainer: Trainer, is_searched: bool, generations_left: int) -> dict[str, Any]:
    """Trains on a generation's games and judges the result. Returns its line for the log."""
    generation = len(run.log) + 1
    games = run.gather(generation, is_searched)
    say(f"generation {generation}: training on {len(games)} positions of self-play")
    seen = run.train(trainer, games, is_searched, generations_left)
    network = trainer.averaged
    with replacing(run.network_file(generation)) as stream:
        stream.write(encode_network(network))
    with replacing(run.folder / f"{generation}.checkpoint") as stream:
        torch.save(trainer.state(), stream)
    pools = {"selfplay": games, "records": run.load_records()}
    held_out = {name: measure_held_out(network, pool, HELD_OUT_POSITIONS) for name, pool in pools.items()}

    entry: dict[str, Any] = {
        "generation": generation,
        "searched": is_searched,
        "positions": seen,
        "promoted": True,
    }
    if is_searched:
        say(f"generation {generation}: meeting generation {run.best()}")
        points, played = run.gate(generation)
        gain = 400 * math.log10((points + 0.5) / (played - points + 0.5))
        base = run.log[run.best() - 1].get("elo", 0) if run.best() > 0 else 0
        entry |= {
            "against": run.best(),
            "points": points,
            "games": played,
            "elo": round(base + gain),
            "promoted": 2 * points >= played,
        }
    return entry | {"held_out": held_out}


def keep_openings(records: list[Path], file: Path) -> None:
    """The first games of each file, which must start a line to be cut off cleanly."""
    if file.exists() and any(map(file.samefile, records)):
        raise ValueError(f"the run would overwrite {file}; keep the records outside its folder")
    with replacing(file) as stream:
        for source in records:
            stream.write(b"\n(;".join(source.read_bytes().split(b"\n(;", OPENINGS)[:OPENINGS]) + b"\n")


def improve(options: argparse.Namespace, device: torch.device) -> None:
    """Self-play waits for the host and training for the card, so a generation trains as the next plays."""
    start = last_end = time.monotonic()
    run = Run(options, device)
    if options.records:
        keep_openings(options.records, run.folder / "openings.sgf")
    # A network without a value head cannot search, so its games are drawn from its policy.
    is_searched = read_network(run.network_file(run.best())).has_value
    with ThreadPoolExecutor(1) as player:
        finishing = player.submit(run.finish_records)
        playing = player.submit(run.play_generation, len(run.log) + 1, is_searched)
        trainer = run.make_trainer()  # Compiling takes a minute.
        finishing.result()
        run.load_records()
        for left in range(options.generations, 0, -1):
            playing.result()
            plays_ahead = is_searched and left > 1
            if plays_ahead:
                playing = player.submit(run.play_generation, len(run.log) + 2, True)
            entry = learn(run, trainer, is_searched, left)
            entry["seconds"] = round(time.monotonic() - last_end)
            last_end = time.monotonic()
            print(json.dumps({name: entry[name] for name in entry if name != "held_out"}), flush=True)
            run.complete(entry)
            if left == 1 or last_end - start + entry["seconds"] > 60 * options.minutes:
                return
            if not plays_ahead:
                playing = player.submit(run.play_generation, len(run.log) + 1, True)
            is_searched = True


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path, help="where the games, the networks and the log go")
    add("--start", type=Path, default=ROOT / "kernels/network/default.network", help="a new folder's network")
    add("--records", type=Path, nargs="+", metavar="SGF", help="games to learn from too, and to open with")
    # Not a Path, which would turn ./hayago into a name to look up in PATH.
    add("--hayago", default=str(ROOT / "build/hayago"), help="the engine")
    add("--generations", type=positive(int), default=sys.maxsize, metavar="N", help="stop after so many")
    add("--minutes", type=positive(float), default=math.inf, help="start no generation that would end later")
    add("--play-minutes", type=positive(float), default=1, metavar="X", help="of self-play in a generation")
    add("--window", type=positive(int), default=4, metavar="N", help="generations whose games are trained on")
    add("--reuse", type=positive(float), default=3, metavar="X", help="examples trained on for each new one")
    add("--cooling", type=positive(int), metavar="N", help="last generations, in which the rate falls to 0")
    add("--first-positions", type=positive(float), default=11e6, metavar="N", help="for a new value head")
    add("--batch", type=positive(int), default=2560, metavar="N", help="examples a step")
    add("--blocks", type=int, choices=range(1, MAX_BLOCKS + 1), metavar="N", help="grow the tower to so many")
    add("--selfplay", type=shlex.split, default="", metavar="FLAGS", help="more flags for hayago selfplay")
    add(
        "--gate",
        type=shlex.split,
        default="--size 19 --games 128 --concurrency 128 --visits 16 --value-weight 1",
        metavar="FLAGS",
        help="the flags of the match",
    )
    options = parser.parse_args()
    if options.cooling and options.generations == sys.maxsize:
        parser.error("--cooling needs --generations")
    return options


if __name__ == "__main__":
    run(improve, parse_options())
