#!/usr/bin/env python3
"""Compares Hayago's answers to `kata-raw-nn` with KataGo's, for the same network.

Usage: tools/measure/compare_networks.py 'build/hayago --network M' 'katago gtp -config C -model M' SGF...

The 19x19 games are cut down to boards of many sizes, played out at random, and given random rules and komi.
The script fails if a 99th percentile is over its limit, or the engines differ on which moves are legal.
"""

import argparse
import json
import math
import random
import statistics
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from go import Point, around, chain_at, gtp_engine, play, point_of, read_sgf, vertex

SIZES = [(19, 19)] * 4 + [(13, 13), (9, 9)] * 2 + [(16, 16), (19, 10), (7, 13), (7, 7), (5, 4), (3, 3)]
KINDS = ["any", "any", "opening", "ko", "superko", "atari", "pass", "two passes", "late"]
LIMITS = {"policy": 0.01, "win rate": 0.01, "lead": 0.5, "ownership": math.inf}
PASS_RATE = 0.02
OPENING_MOVES = 8
LONGEST_CYCLE = 8  # Of those that are looked for.
OTHER = {"B": "W", "W": "B"}

Answer = dict[str, list[float]]  # The numbers after each key. An illegal move has NaN.


class Position(NamedTuple):
    kind: str
    commands: list[str]


class Game:
    """It has no suicide and repeats no position, so it is legal under all rules."""

    def __init__(self, width: int, height: int, handicap: list[Point]) -> None:
        self.size = width, height
        self.boards = [dict.fromkeys(handicap, "B")]
        self.moves: list[Point | None] = []
        self.color = "W" if handicap else "B"

    def after(self, point: Point) -> dict[Point, str] | None:
        """None if the point is taken, or a suicide."""
        if point in self.boards[-1]:
            return None
        stones = dict(self.boards[-1])
        play(stones, self.color, point, *self.size)
        return stones if chain_at(stones, point, *self.size)[1] else None

    def try_move(self, point: Point | None) -> bool:
        stones = self.after(point) if point else self.boards[-1]
        if stones is None or (point and stones in self.boards):
            return False
        self.boards.append(stones)
        self.moves.append(point)
        self.color = OTHER[self.color]
        return True

    def open_points(self) -> list[Point]:
        """The empty ones that are no eye of the player to move."""
        stones, (width, height) = self.boards[-1], self.size
        empty = [(x, y) for x in range(width) for y in range(height) if (x, y) not in stones]
        return [p for p in empty if any(stones.get(q) != self.color for q in around(p, width, height))]

    def is_of_kind(self, kind: str) -> bool:
        stones, last = self.boards[-1], self.moves[-1] if self.moves else None
        if kind in ("ko", "superko"):
            earlier = self.boards[-2:-1] if kind == "ko" else self.boards[-LONGEST_CYCLE:-2]
            return any(self.after(p) in earlier for p in set().union(*earlier) - stones.keys())
        if kind == "atari":  # Where ladders start and run.
            beside = around(last, *self.size) if last else []
            return any(len(chain_at(stones, p, *self.size)[1]) == 1 for p in beside if p in stones)
        return {
            "any": True,
            "opening": len(self.moves) < OPENING_MOVES,
            "pass": None in self.moves[-3:],
            "two passes": self.moves[-2:] == [None, None],
            "late": len(stones) > 0.75 * math.prod(self.size),
        }[kind]


def play_out(game: Game, record: list[tuple[str, Point]], draws: random.Random) -> Iterator[int]:
    """Each side plays its moves of the record that fit, and then at random. Yields the moves so far."""
    width, height = game.size
    left = {c: iter([(x, y) for by, (x, y) in record if by == c and x < width and y < height]) for c in OTHER}
    yield 0
    while game.moves[-2:] != [None, None] and len(game.moves) < 2 * width * height:
        may_pass = None not in game.moves[-1:] and draws.random() < PASS_RATE
        if may_pass or not any(map(game.try_move, left[game.color])):
            points = [] if may_pass else game.open_points()
            any(map(game.try_move, [*draws.sample(points, len(points)), None]))
        yield len(game.moves)


def draw_rules(draws: random.Random) -> str:
    is_area = draws.random() < 0.6
    rules = {
        "ko": draws.choice(["SIMPLE", "POSITIONAL", "SITUATIONAL"]),
        "scoring": "AREA" if is_area else "TERRITORY",
        "tax": draws.choice(["NONE" if is_area else "SEKI"] * 3 + ["NONE", "SEKI", "ALL"]),
        "suicide": draws.random() < 0.3,
        "hasButton": is_area and draws.random() < 0.15,
        "whiteHandicapBonus": draws.choice(["0", "N", "N-1"]) if is_area else "0",
        "friendlyPassOk": is_area and draws.random() < 0.6,
    }
    return json.dumps(rules, separators=(",", ":"))


def draw_position(record: list[tuple[str, Point]], kind: str, draws: random.Random) -> Position | None:
    """None if the game never comes to a position of that kind."""
    width, height = draws.choice(SIZES)
    has_handicap = min(width, height) >= 9 and draws.random() < 0.1
    handicap = [(2, 2), (width - 3, height - 3), (2, height - 3)] if has_handicap else []
    game = Game(width, height, handicap)
    colors = [game.color, OTHER[game.color]]
    lengths = [length for length in play_out(game, record, draws) if game.is_of_kind(kind)]
    if not lengths:
        return None
    komi = draws.choice([5.5, 6, 6.5, 7, 7.5, 0.5, draws.randint(-40, 60) / 2])
    commands = [f"rectangular_boardsize {width} {height}", "clear_board"]
    commands += [f"kata-set-rules {draw_rules(draws)}", f"komi {komi}"]
    if handicap:
        commands.append("set_free_handicap " + " ".join(vertex(point, height) for point in handicap))
    moves = game.moves[: draws.choice(lengths)]
    return Position(
        kind, commands + [f"play {colors[i % 2]} {vertex(p, height)}" for i, p in enumerate(moves)]
    )


def draw_positions(files: list[Path], count: int) -> list[Position]:
    lines = [root.main_line() for file in files for root in read_sgf(file.read_text("latin-1"))]
    records = [[(by, p) for by, value in line if by in OTHER and (p := point_of(value))] for line in lines]
    draws, positions = random.Random(0), list[Position]()
    while len(positions) < count:
        if position := draw_position(draws.choice(records), KINDS[len(positions) % len(KINDS)], draws):
            positions.append(position)
    return sorted(positions, key=lambda position: position.commands[0])  # KataGo reloads for each size.


def answers(command: str, positions: list[Position]) -> Iterator[Answer]:
    with gtp_engine(command) as engine:
        for position in positions:
            answer: Answer = {}
            for word in engine.ask(*position.commands, "kata-raw-nn 0").split():
                if word[0].islower():
                    numbers = answer[word] = []
                else:
                    numbers.append(float(word))
            yield answer


def quantities(answer: Answer) -> dict[str, list[float]]:
    return {
        "policy": [0 if math.isnan(p) else p for p in answer["policy"] + answer["policyPass"]],
        "win rate": [answer["whiteWin"][0] + answer["noResult"][0] / 2],
        "lead": answer["whiteLead"],
        "ownership": answer["whiteOwnership"],
    }


def differences(ours: Answer, theirs: Answer) -> dict[str, float]:
    """On a board, that of the point where it is largest."""
    return {
        name: max(abs(one - other) for one, other in zip(values, quantities(theirs)[name], strict=True))
        for name, values in quantities(ours).items()
    }


def illegal_moves(answer: Answer) -> list[bool]:
    return [math.isnan(p) for p in answer["policy"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("hayago")
    parser.add_argument("katago")
    parser.add_argument("games", type=Path, nargs="*")
    parser.add_argument("--positions", type=int, default=500, metavar="N")
    parser.add_argument("--slack", type=float, default=1, help="a factor on the limits: 2 for half precision")
    parser.add_argument("--cache", type=Path, help="keeps the positions and KataGo's answers between runs")
    parser.add_argument("--out", type=Path, help="a folder for the positions over a limit, as GTP commands")
    options = parser.parse_args()

    if options.cache and options.cache.exists():
        stored, reference = json.loads(options.cache.read_text())
        positions = [Position(*position) for position in stored]
    elif options.games:
        positions = draw_positions(options.games, options.positions)
        reference = list(answers(options.katago, positions))
        if options.cache:
            options.cache.write_text(json.dumps([positions, reference]))
    else:
        parser.error("name some games, or a cache that exists")

    rows, kinds_over, legality_differs = [], Counter[str](), 0
    for position, theirs, ours in zip(positions, reference, answers(options.hayago, positions), strict=True):
        rows.append(row := differences(ours, theirs))
        legality_differs += (differs := illegal_moves(ours) != illegal_moves(theirs))
        if differs or any(row[name] > options.slack * limit for name, limit in LIMITS.items()):
            kinds_over[position.kind] += 1
            if options.out:
                options.out.mkdir(exist_ok=True)
                lines = [f"# {position.kind}: {row}", *position.commands, "kata-raw-nn 0\n"]
                (options.out / f"{len(rows)}.gtp").write_text("\n".join(lines))

    print(f"{len(rows)} positions\n{'':10} {'median':>9} {'99%':>9} {'worst':>9}")
    failed = [f"the legal moves of {legality_differs} positions"] if legality_differs else []
    for name, limit in LIMITS.items():
        values = sorted(row[name] for row in rows)
        high = values[math.ceil(0.99 * len(values)) - 1]
        print(f"{name:10} {statistics.median(values):9.5f} {high:9.5f} {values[-1]:9.5f}")
        failed += [name] if high > options.slack * limit else []
    print("Positions over a limit:", ", ".join(f"{kind} {n}" for kind, n in kinds_over.items()) or "none")
    if failed:
        raise SystemExit("The engines differ in " + ", ".join(failed))


if __name__ == "__main__":
    main()
