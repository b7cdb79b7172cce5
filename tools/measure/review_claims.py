#!/usr/bin/env python3
"""Checks a review's claims that stones die or live against KataGo's raw ownership.

Usage: tools/measure/review_claims.py 'katago analysis -config C -model M' GAME.review.json...

A claim holds if KataGo gives the marked stones, on average, to the opponent after the move. It is also asked
after the better move, where the review says that they would probably have been the player's.
"""

import argparse
import json
import shlex
import statistics
import subprocess
from pathlib import Path
from typing import Any

from go import GTP_COLUMNS


def query(review: dict[str, Any], move: dict[str, Any], vertex: str) -> str:
    earlier = [[each["color"], each["move"]] for each in review["moves"][: move["number"] - 1]]
    return json.dumps(
        {
            "id": "claim",
            "boardXSize": review["size"],
            "boardYSize": review["size"],
            "rules": review["rules"],
            "komi": review["komi"],
            "initialStones": [
                [color, stone] for color, stones in review["setup"].items() for stone in stones
            ],
            "moves": [*earlier, [move["color"], vertex]],
            "maxVisits": 1,
            "includeOwnership": True,
            "overrideSettings": {"reportAnalysisWinratesAs": "BLACK"},
        }
    )


def players_share(
    katago: subprocess.Popen[str], review: dict[str, Any], move: dict[str, Any], vertex: str
) -> float:
    assert katago.stdin and katago.stdout
    print(query(review, move, vertex), file=katago.stdin, flush=True)
    reply = json.loads(katago.stdout.readline() or "{}")
    if "ownership" not in reply:
        raise SystemExit(f"KataGo gave no analysis: {reply}")
    size = review["size"]
    places = [
        (size - int(stone[1:])) * size + GTP_COLUMNS.index(stone[0]) for stone in move["reason"]["stones"]
    ]
    share: float = statistics.mean(reply["ownership"][place] for place in places)
    return share if move["color"] == "B" else -share


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("katago", help="the command that starts KataGo's analysis engine")
    parser.add_argument(
        "reviews", type=Path, nargs="+", help="of square boards, with no setup after the start"
    )
    options = parser.parse_args()

    shares: dict[str, list[tuple[float, float]]] = {"dies": [], "lives": []}
    pipe = subprocess.PIPE
    with subprocess.Popen(shlex.split(options.katago), stdin=pipe, stdout=pipe, text=True) as katago:
        for file in options.reviews:
            review = json.loads(file.read_text())
            for move in review["moves"]:
                if (kind := move.get("reason", {}).get("kind")) in shares:
                    played, better = (
                        players_share(katago, review, move, move[key]) for key in ("move", "best")
                    )
                    shares[kind].append((played, better))
                    print(
                        f"{file.name} {move['number']} {kind}: {played:.2f}, or else {better:.2f}", flush=True
                    )
    for kind, pairs in shares.items():
        true, avoidable = sum(played < 0 for played, _ in pairs), sum(better > 0 for _, better in pairs)
        print(f"{kind}: true in {true} of {len(pairs)}, and otherwise after the better move in {avoidable}")


if __name__ == "__main__":
    main()
