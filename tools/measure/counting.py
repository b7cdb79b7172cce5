#!/usr/bin/env python3
"""Compares an engine's `final_score` with the recorded results of games counted under Japanese rules.

Usage: tools/measure/counting.py 'build/hayago --backend cpu' GAMES.sgf[.xz] [--skip N] [--games N]

The file holds one game a line. Games that are a point or more off are listed on standard error.
"""

import argparse
import itertools
import lzma
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from go import gtp_engine, read_sgf

# Records seldom name their rules, and a komi of 7 or more means that area was counted.
SMALLEST_AREA_KOMI = 7


class Record(NamedTuple):
    line: int
    sgf: str
    black_lead: float


def parse_score(text: str) -> float | None:
    if text == "0":
        return 0
    match = re.fullmatch(r"([BW])\+(\d+\.?\d*)", text)
    return float(match[2]) * (1 if match[1] == "B" else -1) if match else None


def counted_japanese_games(file: Path) -> Iterator[Record]:
    with lzma.open(file, "rt") if file.suffix == ".xz" else file.open() as lines:
        for number, sgf in enumerate(lines, 1):
            root = dict(pair for game in read_sgf(sgf) for pair in game.properties)
            lead = parse_score(root.get("RE", ""))
            if lead is None or root.get("RU", "Japanese") != "Japanese":
                continue
            if "KM" in root and float(root["KM"]) < SMALLEST_AREA_KOMI:
                yield Record(number, sgf if "RU" in root else sgf.replace("(;", "(;RU[Japanese]", 1), lead)


def count_games(command: str, records: list[Record]) -> Iterator[float]:
    with gtp_engine(command) as engine:
        for record in records:
            engine.load(record.sgf)
            reply = engine.ask("final_score")
            lead = parse_score(reply)
            if lead is None:
                sys.exit(f"line {record.line}: '{reply}' is not a score")
            if abs(lead - record.black_lead) >= 1:
                print(f"line {record.line}: {lead:+} for Black, not {record.black_lead:+}", file=sys.stderr)
            yield lead


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("engine", help="the command that starts a GTP engine")
    parser.add_argument("file", type=Path)
    parser.add_argument("--skip", type=int, default=0, help="counted games to leave out at the start")
    parser.add_argument("--games", type=int, default=1000)
    options = parser.parse_args()

    games = counted_japanese_games(options.file)
    records = list(itertools.islice(games, options.skip, options.skip + options.games))
    if not records:
        sys.exit(f"{options.file} has no such games")
    leads = list(count_games(options.engine, records))
    pairs = [(lead, record.black_lead) for lead, record in zip(leads, records, strict=True)]
    tallies = {
        "right winner": sum(ours * theirs > 0 or ours == theirs for ours, theirs in pairs),
        "exact": sum(ours == theirs for ours, theirs in pairs),
        "within 1 point": sum(abs(ours - theirs) <= 1 for ours, theirs in pairs),
        "off by 10 or more": sum(abs(ours - theirs) >= 10 for ours, theirs in pairs),
    }
    print(f"{len(records)} games, lines {records[0].line} to {records[-1].line}")
    for name, count in tallies.items():
        print(f"{name:18}{count:5}{count / len(records):8.1%}")


if __name__ == "__main__":
    main()
