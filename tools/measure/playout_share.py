#!/usr/bin/env python3
"""Fits the playouts' share in a value to the results of Hayago's own games.

Usage: tools/measure/playout_share.py 'build/hayago analysis' MATCH_FOLDER...

The games should be between equals, without resignation or dynamic komi. The result is kScale in
engine/model/network.cpp.
"""

import argparse
import json
import math
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from go import SIGMAS, point_of, read_sgf, vertex

# The network alone chooses the leaves, so that the two leads are of the same positions.
SEARCH = "--leaves-per-visit 1 --visits 200 --leaf-playouts 3 --value-weight 0.999"
MOST_DISAGREEMENT = 3
STONES_PER_MOVE = 0.92  # The rest are captured.
MOST_FILLED = 0.75


class Sample(NamedTuple):
    """Black's leads, in board widths."""

    game: str
    filled: float
    result: float
    network: float
    playouts: float


def samples(engine: str, folder: Path) -> Iterator[Sample]:
    queries, results = [], {}
    for game in map(json.loads, (folder / "results.jsonl").read_text().splitlines()):
        if game["reason"] != "score":
            continue
        line = read_sgf((folder / game["sgf"]).read_text())[0].main_line()
        size, komi = int(dict(line)["SZ"]), float(dict(line)["KM"])
        moves = [(name, vertex(point_of(value), size)) for name, value in line if name in ("B", "W")]
        step = 3 * size // 4
        turns = list(range(4 + game["game"] % step, len(moves) - 2, step))
        name = str(folder / game["sgf"])
        results[name] = size, float(game["result"].replace("B+", "").replace("W+", "-"))
        terms = {"rules": "chinese", "komi": komi, "boardXSize": size, "boardYSize": size}
        queries.append(json.dumps({"id": name, "moves": moves, "analyzeTurns": turns, **terms}) + "\n")
    answers = subprocess.check_output(f"{engine} {SEARCH}", shell=True, input="".join(queries), text=True)
    for answer in map(json.loads, answers.splitlines()):
        size, result = results[answer["id"]]
        filled = min(STONES_PER_MOVE * answer["turnNumber"] / size**2, MOST_FILLED)
        leads = result, answer["rootInfo"]["networkLead"], answer["rootInfo"]["playoutLead"]
        yield Sample(answer["id"], filled, *(lead / size for lead in leads))


def dot(first: list[float], second: list[float]) -> float:
    return sum(a * b for a, b in zip(first, second, strict=True))


def without(values: list[float], cause: list[float]) -> list[float]:
    slope = dot(values, cause) / dot(cause, cause)
    return [value - slope * part for value, part in zip(values, cause, strict=True)]


def fit(positions: list[Sample]) -> tuple[float, float]:
    """The scale by least squares, and its margin of error."""
    gaps = [(one.filled, one.playouts - one.network) for one in positions]
    shifts = [filled * (1 + min(abs(gap), MOST_DISAGREEMENT)) * gap for filled, gap in gaps]
    # Whoever is behind goes on to throw more points away, so the network's lead gets a free scale by phase.
    leads = [one.network for one in positions]
    late_leads = without([one.network * one.filled for one in positions], leads)
    shifts = without(without(shifts, leads), late_leads)
    errors = without(without([one.result for one in positions], leads), late_leads)
    # A game's positions share its result, so the games are what is independent.
    by_game: dict[str, float] = defaultdict(float)
    for one, shift, error in zip(positions, shifts, without(errors, shifts), strict=True):
        by_game[one.game] += shift * error
    weight = dot(shifts, shifts)
    return dot(errors, shifts) / weight, SIGMAS * math.hypot(*by_game.values()) / weight


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine", help="the command of Hayago's analysis")
    parser.add_argument("folders", type=Path, nargs="+", metavar="MATCH_FOLDER")
    options = parser.parse_args()
    positions = [one for folder in options.folders for one in samples(options.engine, folder)]
    scale, margin = fit(positions)
    print(f"{len(positions)} positions: share = ({scale:.2f} ± {margin:.2f}) * filled * (1 + disagreement)")


if __name__ == "__main__":
    main()
