#!/usr/bin/env python3
"""Scores `hayago solve` and GNU Go's owl reader on SGF problems that come with their solutions.

A first move is right if a comment below it starts with "Correct" or holds "RIGHT". Both programs see the
setup alone, and are asked about the group that Hayago chose. A problem is solved when a program says that the
first player succeeds, if only by ko, and names a right move.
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

TOKEN = re.compile(r"[();]|([A-Z]+)((?:\s*\[(?:\\.|[^\\\]])*\])+)", re.DOTALL)
PRAISE = re.compile(r"\[\s*(also )?correct|(?-i:RIGHT)", re.IGNORECASE)
SETUP = {"SZ", "AB", "AW", "MA", "TR", "SQ", "CR"}
COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"


@dataclass
class Problem:
    setup: str = ""
    size: int = 19
    first: str = ""
    answers: set[str] = field(default_factory=set)


def read_problems(file: Path) -> Iterator[Problem]:
    """Those with a right move."""
    problem, opening = Problem(), ""
    openings: list[str] = []  # The first move, as it stood at each open bracket.
    for token in TOKEN.finditer(file.read_text(errors="replace")):
        name, values = token.groups()
        if token[0] == "(":
            openings.append(opening)
        elif token[0] == ")" and openings:
            opening = openings.pop()
            if not openings:
                if problem.answers:
                    yield problem
                problem = Problem()
        elif name in ("B", "W") and not opening:
            point = values.strip("[] \n")
            opening = f"{COLUMNS[ord(point[0]) - 97]}{problem.size - ord(point[1]) + 97}" if point else "pass"
            problem.first = problem.first or ("black" if name == "B" else "white")
        elif name == "C" and opening and PRAISE.search(values):
            problem.answers.add(opening)
        elif name in SETUP and not problem.first:
            problem.setup += token[0]
            if name == "SZ":
                problem.size = int(values.strip("[] \n"))


def run(command: list[str], commands: str = "") -> tuple[str, float]:
    """The output, and the CPU seconds."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output = subprocess.run(command, input=commands, capture_output=True, text=True, check=False).stdout
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return output, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def score(problem: Problem, file: Path, hayago: list[str], gnugo: list[str]) -> dict[str, float]:
    file.write_text(f"(;GM[1]FF[4]{problem.setup})")
    output, seconds = run([*hayago, "--json", "--first", problem.first, str(file)])
    report = json.loads(output)
    tally = {"problems": 1, "hayago seconds": seconds}
    for answer in report.get("answers", []):
        is_right = answer["key_move"] in problem.answers
        tally |= {"hayago": is_right, "sure": answer["sure"], "sure and right": answer["sure"] and is_right}
    if group := report.get("group"):
        owl = "owl_defend" if group["color"] == problem.first else "owl_attack"
        output, seconds = run([*gnugo, "--mode", "gtp"], f"loadsgf {file}\n1 {owl} {group['stones'][0]}\n")
        success = re.search(r"^=1 [1-9] (\w+)", output, re.MULTILINE)
        tally |= {"gnugo": bool(success and success[1] in problem.answers), "gnugo seconds": seconds}
    return tally


def share(count: float, total: float) -> str:
    """With Wilson's 95% interval."""
    z = 1.96
    centre = (count + z * z / 2) / (total + z * z)
    radius = z * math.sqrt(count * (total - count) / total + z * z / 4) / (total + z * z)
    return f"{count / total:.0%} ({100 * (centre - radius):.0f}-{100 * (centre + radius):.0f})"


def print_row(name: str, tally: Counter[str]) -> None:
    total = tally["problems"]
    if total == 0:
        raise SystemExit(f"{name} has no problem with a move that is marked as correct")
    print(
        f"| {name} | {total} | {share(tally['hayago'], total)} | {share(tally['gnugo'], total)} "
        f"| {tally['sure']} | {tally['sure and right']} "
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

    print("| Set | Problems | Hayago | GNU Go | Sure | Sure and right | Hayago, s | GNU Go, s |")
    print("|---" * 8 + "|")
    overall: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder, "problem.sgf")
        for path in options.sets:
            files = sorted(path.rglob("*.sgf")) if path.is_dir() else [path]
            tally: Counter[str] = Counter()
            for problem in [each for file in files for each in read_problems(file)][: options.limit]:
                tally.update(score(problem, scratch, shlex.split(options.hayago), shlex.split(options.gnugo)))
            print_row(path.stem, tally)
            overall.update(tally)
    print_row("All", overall)


if __name__ == "__main__":
    main()
