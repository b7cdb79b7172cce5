#!/usr/bin/env python3
"""Measures how far engines' leads are from KataGo's, in professional games or those of a match.

Usage: tools/measure/lead_accuracy.py GAMES 'katago gtp -config C -model M' 'build/hayago --visits 32'...

GAMES is the file that training reads, with a game a line. Each twentieth is held out, and gives one position.
Or it is a 19x19 match's folder, whose games give every tenth position from move 61. Rules are Chinese.
"""

import argparse
import random
import re
import statistics
from collections.abc import Iterable
from pathlib import Path

from go import SIGMAS, gtp_engine, read_sgf

HELD_OUT_EVERY = 20
MOVES = range(40, 201)
MATCH_MOVES = range(61, 250, 10)


def cut_game(game: str, lengths: Iterable[int]) -> list[str]:
    """As records that end with White to move. A game with set-up stones or without komi gives none."""
    line = [pair for root in read_sgf(game) for pair in root.main_line()]
    moves = [f";{name}[{value}]" for name, value in line if name in ("B", "W")]
    komi = dict(line).get("KM", "")
    is_even = re.fullmatch(r"\d\.5", komi) and "AB" not in dict(line)
    return [
        f"(;SZ[19]KM[{komi}]RU[Chinese]{''.join(moves[:length])})"
        for length in lengths
        if is_even and length < len(moves) and moves[0].startswith(";B")
    ]


def draw_positions(games: Path) -> list[str]:
    if games.is_dir():
        records = sorted(games.glob("games/*.sgf"))
        return [one for record in records for one in cut_game(record.read_text(), MATCH_MOVES)]
    held_out = games.read_text("latin-1").splitlines()[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]
    return [one for game in held_out for one in cut_game(game, [random.Random(game).choice(MOVES) | 1])]


def leads(command: str, positions: list[str], question: str, field: str) -> list[float]:
    values = []
    with gtp_engine(command) as engine:
        for position in positions:
            engine.load(position)
            lead = re.search(rf"{field} (\S+)", engine.ask(question))
            if not lead:
                raise SystemExit(f"'{command}' gave no lead in {position}")
            values.append(float(lead[1]))
    return values


def report(name: str, values: list[float], truth: list[float]) -> None:
    errors = [abs(value - true) for value, true in zip(values, truth, strict=True)]
    margin = SIGMAS * statistics.stdev(errors) / len(errors) ** 0.5
    print(f"{statistics.mean(errors):5.1f} ± {margin:.1f}  {name}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path)
    parser.add_argument("judge", help="KataGo's command")
    parser.add_argument("engines", nargs="+", metavar="engine")
    parser.add_argument("--positions", type=int, default=200, metavar="N")
    options = parser.parse_args()
    positions = draw_positions(options.games)[: options.positions]
    truth = leads(options.judge, positions, "kata-raw-nn 0", "whiteLead")
    print(f"Mean error of the lead in {len(positions)} positions")
    report("always even", [0] * len(positions), truth)
    for engine in options.engines:
        report(engine, leads(engine, positions, "kata-genmove_analyze w 1000000", "scoreLead"), truth)


if __name__ == "__main__":
    main()
