#!/usr/bin/env python3
"""Correlates the points that `hayago review` says each move loses with KataGo's.

Usage: tools/measure/review_accuracy.py 'build/hayago review' 'katago analysis -config C -model M' GAME.sgf...

Both are given the same stretch of each game, drawn at random and set up as a position with Chinese rules.
KataGo's loss is the fall in its lead over the move, and 0 if the lead rises. Passes are left out.
"""

import argparse
import json
import random
import shlex
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from go import Point, play, point_of, read_sgf, sgf_value, vertex

LARGE_LOSS = 4  # What the review calls a mistake.
RESAMPLES = 1000

Pair = tuple[float, float]  # Hayago's loss and KataGo's.


class Stretch(NamedTuple):
    size: int
    komi: float
    stones: dict[Point, str]
    moves: list[tuple[str, Point]]


def draw_stretch(file: Path, length: int) -> Stretch:
    values = read_sgf(file.read_text("latin-1"))[0].main_line()
    size, komi = int(dict(values).get("SZ", 19)), float(dict(values).get("KM", 0))
    placed = [
        (name, point)
        for name, value in values
        if name in ("AB", "AW", "B", "W") and (point := point_of(value))
    ]
    stones = {point: name[1] for name, point in placed if len(name) == 2}
    moves = [(name, point) for name, point in placed if len(name) == 1]
    # Seeded by the game, so that a stretch stays the same whatever other games are given.
    start = random.Random(str(moves)).randint(0, max(len(moves) - length, 0))
    for color, point in moves[:start]:
        play(stones, color, point, size, size)
    return Stretch(size, komi, stones, moves[start : start + length])


def hayago_losses(command: str, stretch: Stretch) -> list[float]:
    sgf = f"(;SZ[{stretch.size}]KM[{stretch.komi}]RU[Chinese]"
    sgf += "".join(f"A{color}{sgf_value(point)}" for point, color in stretch.stones.items())
    sgf += "".join(f";{color}{sgf_value(point)}" for color, point in stretch.moves) + ")"
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "stretch.sgf")
        file.write_text(sgf)
        subprocess.run([*shlex.split(command), "--json", file], check=True, stdout=subprocess.DEVNULL)
        review = json.loads(file.with_suffix(".review.json").read_text())
    return [move["points_lost"] for move in review["moves"]]


def katago_query(stretch: Stretch, visits: int) -> str:
    query = {
        "id": "stretch",
        "boardXSize": stretch.size,
        "boardYSize": stretch.size,
        "rules": "chinese",
        "komi": stretch.komi,
        "initialStones": [[color, vertex(point, stretch.size)] for point, color in stretch.stones.items()],
        "moves": [[color, vertex(point, stretch.size)] for color, point in stretch.moves],
        "analyzeTurns": list(range(len(stretch.moves) + 1)),
        "maxVisits": visits,
        "overrideSettings": {"reportAnalysisWinratesAs": "BLACK"},
    }
    return json.dumps(query)


def katago_losses(
    command: str, stretches: list[Stretch], visits: int, cache: Path | None
) -> list[list[float]]:
    known: dict[str, list[float]] = json.loads(cache.read_text()) if cache and cache.exists() else {}
    queries = [katago_query(stretch, visits) for stretch in stretches]
    if missing := [query for query in queries if command + query not in known]:
        pipe = subprocess.PIPE
        with subprocess.Popen(shlex.split(command), stdin=pipe, stdout=pipe, text=True) as katago:
            assert katago.stdin and katago.stdout
            for query in missing:
                print(query, file=katago.stdin, flush=True)
                leads = dict.fromkeys(json.loads(query)["analyzeTurns"], 0.0)
                for _ in leads:
                    reply = json.loads(katago.stdout.readline() or "{}")
                    if "rootInfo" not in reply:
                        raise SystemExit(f"KataGo gave no analysis: {reply}")
                    leads[reply["turnNumber"]] = reply["rootInfo"]["scoreLead"]
                known[command + query] = list(leads.values())
                if cache:
                    cache.write_text(json.dumps(known))
    return [falls(stretch, known[command + query]) for stretch, query in zip(stretches, queries, strict=True)]


def falls(stretch: Stretch, black_leads: list[float]) -> list[float]:
    return [
        max((black_leads[turn] - black_leads[turn + 1]) * (1 if color == "B" else -1), 0)
        for turn, (color, _) in enumerate(stretch.moves)
    ]


def ranks(values: Sequence[float]) -> list[float]:
    ordered = sorted(values)
    return [ordered.index(value) + ordered.count(value) / 2 for value in values]


def pearson(pairs: list[Pair]) -> float:
    return statistics.correlation(*zip(*pairs, strict=True))


def spearman(pairs: list[Pair]) -> float:
    return statistics.correlation(*map(ranks, zip(*pairs, strict=True)))


def with_interval(measure: Callable[[list[Pair]], float], games: list[list[Pair]]) -> str:
    """The 95% interval comes from resampling whole games, since the moves of one are not independent."""
    draws = random.Random(0)
    samples = [games] + [draws.choices(games, k=len(games)) for _ in range(RESAMPLES)]
    value, *resampled = (measure([pair for game in sample for pair in game]) for sample in samples)
    low, *_, high = statistics.quantiles(resampled, n=40)
    return f"{value:.2f} ({low:.2f} to {high:.2f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("hayago", help="the review command, with any flags")
    parser.add_argument("katago", help="the command that starts KataGo's analysis engine")
    parser.add_argument("games", type=Path, nargs="+")
    parser.add_argument("--moves", type=int, default=20, help="the length of a stretch")
    parser.add_argument("--visits", type=int, default=1, help="KataGo's, for each position")
    parser.add_argument("--cache", type=Path, help="a file that keeps KataGo's answers between runs")
    options = parser.parse_args()

    stretches = [draw_stretch(file, options.moves) for file in options.games]
    judged = katago_losses(options.katago, stretches, options.visits, options.cache)
    games = [
        list(zip(hayago_losses(options.hayago, stretch), losses, strict=True))
        for stretch, losses in zip(stretches, judged, strict=True)
    ]
    pairs = [pair for game in games for pair in game]
    ours, theirs = zip(*pairs, strict=True)
    print(f"{len(games)} games, {len(pairs)} moves")
    print(f"Pearson   {with_interval(pearson, games)}")
    print(f"Spearman  {with_interval(spearman, games)}")
    print(f"mean loss {statistics.mean(ours):.2f}, and by KataGo {statistics.mean(theirs):.2f}")
    counts = [sum(loss >= LARGE_LOSS for loss in side) for side in (ours, theirs, map(min, pairs))]
    print("{} points or more: {} moves, by KataGo {}, by both {}".format(LARGE_LOSS, *counts))


if __name__ == "__main__":
    main()
