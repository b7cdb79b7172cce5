#!/usr/bin/env python3
"""Measures how far engines' leads are from KataGo's, in the games that training holds out.

Usage: tools/measure/lead_accuracy.py GAMES.sgf 'katago gtp -config C -model M' 'build/hayago --visits 32'...

GAMES.sgf has a game a line, and every twentieth is held out. Each gives one position, under Chinese rules.
"""

import argparse
import random
import re
import statistics
import subprocess
import tempfile
from pathlib import Path

HELD_OUT_EVERY = 20
MOVES = range(40, 201)
SIGMAS = 1.96


def draw_positions(games: Path, count: int) -> list[str]:
    """As records that end with White to move. Games with set-up stones or without komi are left out."""
    positions = []
    for game in games.read_text("latin-1").splitlines()[HELD_OUT_EVERY - 1 :: HELD_OUT_EVERY]:
        moves = re.findall(r";[BW]\[\w*\]", game)
        komi = re.search(r"KM\[\d\.5\]", game)
        length = random.Random(game).choice(MOVES) | 1
        if komi and "AB[" not in game and length < len(moves) and moves[0].startswith(";B"):
            positions.append(f"(;SZ[19]{komi[0]}RU[Chinese]{''.join(moves[:length])})")
    return positions[:count]


def leads(engine: str, files: list[Path], question: str, field: str) -> list[float]:
    commands = "".join(f"loadsgf {file}\n{question}\n" for file in files)
    run = subprocess.run(engine, shell=True, input=commands, capture_output=True, text=True, check=True)
    found = [re.search(rf"{field} (\S+)", reply) for reply in run.stdout.split("\n\n")[1::2]]
    values = [float(lead[1]) for lead in found if lead]
    if len(values) != len(files):
        raise SystemExit(f"'{engine}' gave a lead in {len(values)} of {len(files)} positions")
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
    with tempfile.TemporaryDirectory() as folder:
        files = []
        for number, position in enumerate(draw_positions(options.games, options.positions)):
            files.append(Path(folder, f"{number}.sgf"))
            files[-1].write_text(position)
        truth = leads(options.judge, files, "kata-raw-nn 0", "whiteLead")
        print(f"Mean error of the lead in {len(files)} positions")
        report("always even", [0] * len(files), truth)
        for engine in options.engines:
            report(engine, leads(engine, files, "kata-genmove_analyze w 1000000", "scoreLead"), truth)


if __name__ == "__main__":
    main()
