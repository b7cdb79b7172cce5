#!/usr/bin/env python3
"""Compares the win rates that players showed in matches with how those games ended.

Usage: tools/measure/calibration.py MATCH_FOLDER...

The players should be about equally strong, and have --no-dynamic-komi, which would shift their win rates.
"""

import argparse
import json
import math
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from go import SIGMAS

BLACK_POINTS = {"B": 1.0, "W": 0.0, "0": 0.5}  # By a result's first letter.


class Positions(NamedTuple):
    """Those of one game that fall in one tenth."""

    shown: list[float]
    points: float


def by_tenth(folders: list[Path]) -> dict[int, list[Positions]]:
    tenths: dict[int, list[Positions]] = defaultdict(list)
    for folder in folders:
        for game in map(json.loads, (folder / "results.jsonl").read_text().splitlines()):
            if game["reason"] not in ("score", "resignation"):
                continue
            rates: dict[int, list[float]] = defaultdict(list)
            for rate in game["win_rates"]:
                if rate is not None:
                    rates[min(int(10 * rate), 9)].append(rate)
            for tenth, shown in rates.items():
                tenths[tenth].append(Positions(shown, BLACK_POINTS[game["result"][0]]))
    return tenths


def describe(games: list[Positions]) -> str:
    count = sum(len(game.shown) for game in games)
    shown = sum(sum(game.shown) for game in games) / count
    won = sum(len(game.shown) * game.points for game in games) / count
    # A game's positions share its result, so the games are what is independent.
    error = math.hypot(*(len(game.shown) * (game.points - won) for game in games)) / count
    return f"{count:9}  {len(games):5}  {100 * shown:5.1f}  {100 * won:5.1f} ± {100 * SIGMAS * error:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+", metavar="MATCH_FOLDER")
    try:
        tenths = by_tenth(parser.parse_args().folders)
    except (OSError, ValueError) as error:
        parser.error(f"the games cannot be read: {error}")
    print("Black at   Positions  Games  Shown    Won")
    for tenth, games in sorted(tenths.items()):
        print(f"{10 * tenth:2} to {10 * tenth + 10:3}  {describe(games)}")


if __name__ == "__main__":
    main()
