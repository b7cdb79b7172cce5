#!/usr/bin/env python3
"""Times whole searches of Hayago and KataGo on the same positions, in the network's evaluations a second.

Usage: tools/measure/search_speed.py GAME.sgf 'build/hayago --network M' 'katago gtp -config C -model M'...

The engines start side by side, and search one at a time. Each search follows a warm-up, and starts with an
empty tree and cache. KataGo's config must set `maxTime`, and no limit on visits.
"""

import argparse
import contextlib
import re
import time
from pathlib import Path
from typing import NamedTuple

from go import Engine, gtp_engine, read_sgf

WARM_UP_SECONDS = 0.2


class Search(NamedTuple):
    evaluations: int
    visits: int
    seconds: float


def search(engine: Engine, position: str, seconds: float) -> Search:
    """Black is to move."""
    engine.load(position)
    engine.ask("clear_cache")
    engine.ask(f"kata-set-param maxTime {seconds}")
    is_katago = engine.ask("known_command genmove_debug") == "true"
    start = time.perf_counter()
    engine.ask("genmove_debug b" if is_katago else "genmove b")
    elapsed = time.perf_counter() - start
    if is_katago:
        text, patterns = engine.messages(), (r"NN rows: (\d+)", r"New playouts: (\d+)")
    else:
        text, patterns = engine.ask("gomill-explain_last_move"), (r"(\d+) evaluations", r"(\d+) visits")
    # Hayago leaves out a count of no evaluations.
    evaluations, visits = (int([0, *re.findall(pattern, text)][-1]) for pattern in patterns)
    return Search(evaluations, visits, elapsed)


def cut_game(file: Path, length: int) -> str:
    line = read_sgf(file.read_text("latin-1"))[0].main_line()
    moves = [f";{name}[{value}]" for name, value in line if name in ("B", "W")]
    return f"(;SZ[{dict(line).get('SZ', 19)}]KM[7.5]RU[Chinese]{''.join(moves[: length - length % 2])})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("game", type=Path, help="one without a handicap")
    parser.add_argument("engines", nargs="+", metavar="engine")
    parser.add_argument("--moves", type=int, nargs="+", default=[40, 120], help="search after these many")
    parser.add_argument("--seconds", type=float, default=3, help="of each search")
    options = parser.parse_args()
    positions = [cut_game(options.game, length) for length in options.moves]

    with contextlib.ExitStack() as stack:
        engines = [stack.enter_context(gtp_engine(one, keep_messages=True)) for one in options.engines]
        for engine in engines:  # Until all have loaded.
            search(engine, positions[0], WARM_UP_SECONDS)
        print("Evaluations/s  Visits/s")
        for command, engine in zip(options.engines, engines, strict=True):
            search(engine, positions[0], WARM_UP_SECONDS)
            searches = [search(engine, position, options.seconds) for position in positions]
            evaluations, visits, seconds = map(sum, zip(*searches, strict=True))
            print(f"{evaluations / seconds:13.1f} {visits / seconds:9.1f}  {command}", flush=True)


if __name__ == "__main__":
    main()
