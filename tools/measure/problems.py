#!/usr/bin/env python3
"""Scores Hayago on problem suites in gogui-regress format.

Usage: tools/measure/problems.py 'build/hayago --visits 1000' SUITE.tst...

Unlike gogui-regress, it knows Fuego's `sg_compare_float X uct_value`: 1 if the last search's win rate is
above X, and -1 if not.
"""

import argparse
import math
import re
import sys
from pathlib import Path

from go import Engine, gtp_engine

SET_UP = "--resign-threshold 0 --no-dynamic-komi --live-graphics off"


def score(engine: Engine, suite: Path) -> list[bool]:
    solved = []
    is_loaded, win_rate, answer = False, math.nan, ""
    for line in suite.read_text("latin-1").splitlines():
        if expected := re.match(r"#\? \[(!?)(.*)\]", line):
            is_listed = re.fullmatch(expected[2], answer, re.IGNORECASE) is not None
            solved.append(is_loaded and is_listed != (expected[1] == "!"))
        match re.sub(r"^\d+ |#.*", "", line).split():
            case ["loadsgf", file, *move]:
                is_loaded, cause = engine.offer(" ".join(["loadsgf", str(suite.parent / file), *move]))
                if not is_loaded:
                    print(f"{file}: {cause}", file=sys.stderr)
            case ["reg_genmove", color]:
                # Only a move's search reports a win rate, so the move is played and taken back.
                reply = engine.ask(f"kata-genmove_analyze {color} 1000000")
                engine.ask("undo")
                win_rate = float([*re.findall(r"winrate (\S+)", reply), "nan"][0])
                answer = reply.split()[-1]
            case ["sg_compare_float", threshold, *_]:
                answer = "1" if win_rate > float(threshold) else "-1"
    return solved


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine", help="the command that starts Hayago")
    parser.add_argument("suites", type=Path, nargs="+", metavar="SUITE.tst")
    options = parser.parse_args()
    for suite in options.suites:
        with gtp_engine(f"{options.engine} {SET_UP}") as engine:
            solved = score(engine, suite)
        print(f"{suite.name:32} {sum(solved):4} of {len(solved)}", flush=True)


if __name__ == "__main__":
    main()
