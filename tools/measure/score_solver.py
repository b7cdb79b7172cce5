#!/usr/bin/env python3
"""Scores `hayago solve` and GNU Go's owl reader on SGF problems that come with their solutions.

A first move is right if a comment below it starts with "Correct" or holds "RIGHT". Both programs see the
setup alone, and are asked about the group that Hayago chose. A problem is solved when a program says that the
first player succeeds, if only by ko, and names a right move. A sure answer is wrong if it says that the first
player fails.
"""

import argparse
import json
import math
import re
import resource
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from go import SIGMAS, Node, gtp_engine, point_of, read_sgf, vertex

PRAISE = re.compile(r"^\s*(also )?correct|(?-i:RIGHT)", re.IGNORECASE)
SETUP = {"SZ", "AB", "AW", "MA", "TR", "SQ", "CR"}


@dataclass
class Problem:
    setup: str = ""
    size: int = 19
    first: str = ""
    answers: set[str] = field(default_factory=set)


def read_problems(file: Path) -> Iterator[Problem]:
    """Those with a right move."""
    for root in read_sgf(file.read_text(errors="replace")):
        problem = Problem()
        waiting: list[tuple[Node, str]] = [(root, "")]  # With the first move on the way to each.
        while waiting:
            node, opening = waiting.pop()
            for name, value in node.properties:
                if name in ("B", "W") and not opening:
                    opening = vertex(point_of(value.strip()), problem.size)
                    problem.first = problem.first or ("black" if name == "B" else "white")
                elif name == "C" and opening and PRAISE.search(value):
                    problem.answers.add(opening)
                elif name in SETUP and not problem.first:
                    problem.setup += f"{name}[{value}]"
                    problem.size = int(value) if name == "SZ" else problem.size
            waiting += [(child, opening) for child in reversed(node.children)]
        if problem.answers:
            yield problem


def children_seconds() -> float:
    """The CPU time of the programs that have ended."""
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def score(problem: Problem, file: Path, hayago: list[str], gnugo: str) -> dict[str, float]:
    file.write_text(f"(;GM[1]FF[4]{problem.setup})")
    start = children_seconds()
    command = [*hayago, "--json", "--first", problem.first, str(file)]
    report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    middle = children_seconds()
    tally = {"problems": 1, "hayago seconds": middle - start}
    for answer in report.get("answers", []):
        is_right = answer["key_move"] in problem.answers
        tally |= {"hayago": is_right, "sure": answer["sure"], "sure and right": answer["sure"] and is_right}
        tally["sure and wrong"] = answer["sure"] and answer["key_move"] is None
    if group := report.get("group"):
        owl = "owl_defend" if group["color"] == problem.first else "owl_attack"
        with gtp_engine(f"{gnugo} --mode gtp") as engine:
            engine.offer(f"loadsgf {file}")
            success = re.match(r"[1-9] (\w+)", engine.offer(f"{owl} {group['stones'][0]}")[1])
        tally["gnugo"] = bool(success and success[1] in problem.answers)
        tally["gnugo seconds"] = children_seconds() - middle
    return tally


def share(count: float, total: float) -> str:
    """With Wilson's 95% interval."""
    z = SIGMAS
    centre = (count + z * z / 2) / (total + z * z)
    radius = z * math.sqrt(count * (total - count) / total + z * z / 4) / (total + z * z)
    return f"{count / total:.0%} ({100 * (centre - radius):.0f}-{100 * (centre + radius):.0f})"


def print_row(name: str, tally: Counter[str]) -> None:
    total = tally["problems"]
    if total == 0:
        raise SystemExit(f"{name} has no problem with a move that is marked as correct")
    print(
        f"| {name} | {total} | {share(tally['hayago'], total)} | {share(tally['gnugo'], total)} "
        f"| {tally['sure']} | {tally['sure and right']} | {tally['sure and wrong']} "
        f"| {tally['hayago seconds'] / total:.2f} | {tally['gnugo seconds'] / total:.2f} |",
        flush=True,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="+", type=Path, help="SGF collections, or folders of SGF files")
    parser.add_argument("--hayago", default="build/hayago solve", help="the command, with any flags")
    parser.add_argument("--gnugo", default="/usr/games/gnugo", help="the command, with any flags")
    parser.add_argument("--limit", type=int, help="take only so many problems from each set")
    options = parser.parse_args()

    answers = "Sure | Sure and right | Sure and wrong"
    print(f"| Set | Problems | Hayago | GNU Go | {answers} | Hayago, s | GNU Go, s |")
    print("|---" * 9 + "|")
    overall: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "problem.sgf")
        for path in options.sets:
            files = sorted(path.rglob("*.sgf")) if path.is_dir() else [path]
            tally: Counter[str] = Counter()
            for problem in [each for file in files for each in read_problems(file)][: options.limit]:
                tally.update(score(problem, scratch, shlex.split(options.hayago), options.gnugo))
            print_row(path.stem, tally)
            overall.update(tally)
    print_row("All", overall)


if __name__ == "__main__":
    main()
