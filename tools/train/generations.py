#!/usr/bin/env python3
"""Improves a network by self-play. The engine plays and the trainer learns at the same time, and each
generation hands the engine a newer network. Run it again on the same folder to go on, however it was
stopped."""

import argparse
import math
import shlex
import subprocess
import time
from pathlib import Path

from command import positive, run
from run_folder import RunFolder

ROOT = Path(__file__).resolve().parents[2]
# No game starts in a run's last seconds, so that those in progress end and are learnt from.
LAST_SECONDS = 40
MOST_LAST_SHARE = 0.4
VISITS_GROWTH = 1.5


def selfplay_command(folder: RunFolder, options: argparse.Namespace, seconds: float) -> list[str]:
    flags = {"--out": folder.games / str(len(folder.log) + 1), "--network": folder.playing_network}
    limits = {"--minutes": seconds / 60, "--growth": VISITS_GROWTH} if math.isfinite(seconds) else {}
    named = {flag.partition("=")[0] for flag in options.selfplay}
    command = [options.hayago, "selfplay", "--live", *options.selfplay]
    command += [f"{flag}={value}" for flag, value in limits.items() if flag not in named]
    command += [f"{flag}={value}" for flag, value in flags.items()]
    return command + [str(file.absolute()) for file in options.records]


def improve(options: argparse.Namespace) -> None:
    start = time.monotonic()
    seconds = 60 * min(options.minutes, options.generations * options.play_minutes)
    playing_seconds = max(seconds - LAST_SECONDS, (1 - MOST_LAST_SHARE) * seconds)
    folder = RunFolder(options.folder)
    first = folder.last_network() if folder.last_network().exists() else options.start
    folder.hand_over(first.read_bytes())
    old_games = folder.game_files()[-options.window :]
    with subprocess.Popen(
        selfplay_command(folder, options, playing_seconds), stdout=subprocess.PIPE
    ) as player:
        try:
            import learning  # PyTorch takes seconds to load, in which the card already plays.

            schedule = learning.Schedule(start, playing_seconds, seconds, options.reuse)
            learning.Learner(folder, first, schedule, options).run(player, old_games)
        finally:
            player.kill()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("folder", type=Path, help="where the games, the networks and the log go")
    add("--start", type=Path, default=ROOT / "kernels/network/default.network", help="a new folder's network")
    add("--records", type=Path, nargs="+", default=[], metavar="SGF", help="games for openings and moves")
    # Not a Path, which would turn ./hayago into a name to look up in PATH.
    add("--hayago", default=str(ROOT / "build/hayago"), help="the engine")
    add("--minutes", type=positive(float), default=math.inf, help="end after so long, with the rate at 0")
    add(
        "--generations",
        type=positive(int),
        default=math.inf,
        metavar="N",
        help="or after the time of so many",
    )
    add("--play-minutes", type=positive(float), default=0.3, metavar="X", help="the length of a generation")
    add("--window", type=positive(int), default=24, metavar="N", help="most generations to train on")
    add("--reuse", type=positive(float), default=2.8, metavar="X", help="examples trained on per new one")
    add("--rate", type=positive(float), default=0.15, metavar="X", help="of a new network's learning rate")
    add("--first-positions", type=positive(float), default=11e6, metavar="N", help="for a new value head")
    add("--batch", type=positive(int), default=1024, metavar="N", help="examples a step")
    add("--blocks", type=positive(int), metavar="N", help="grow the tower to so many")
    add("--selfplay", type=shlex.split, default="", metavar="FLAGS", help="more flags for hayago selfplay")
    return parser.parse_args()


if __name__ == "__main__":
    run(improve, parse_options())
