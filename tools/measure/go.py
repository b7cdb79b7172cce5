"""What the measuring scripts share: a GTP client, an SGF reader and a board."""

import contextlib
import itertools
import re
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

SIGMAS = 1.96  # For 95% intervals.
GTP_COLUMNS = "ABCDEFGHJKLMNOPQRSTUVWXYZ"
SGF_TOKEN = re.compile(r"\[(?:\\.|[^]\\])*\]|[A-Z]+|[();]", re.DOTALL)

Point = tuple[int, int]  # Column and row, from the top left.


@dataclass
class Engine:
    process: subprocess.Popen[str]
    scratch: Path

    def offer(self, command: str) -> tuple[bool, str]:
        """Whether the command succeeded, and the reply's text."""
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(command + "\n")
            self.process.stdin.flush()
        reply = "".join(itertools.takewhile(str.strip, self.process.stdout))
        if not reply:
            raise SystemExit(f"{command}: the engine gave no reply")
        return reply.startswith("="), reply[1:].strip()

    def ask(self, command: str) -> str:
        succeeded, text = self.offer(command)
        if not succeeded:
            raise SystemExit(f"{command}: {text}")
        return text

    def load(self, sgf: str) -> None:
        self.scratch.write_text(sgf)
        self.ask(f"loadsgf {self.scratch}")


@contextlib.contextmanager
def gtp_engine(command: str) -> Iterator[Engine]:
    pipe = subprocess.PIPE
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, shell=True, stdin=pipe, stdout=pipe, text=True) as process,
    ):
        yield Engine(process, Path(folder, "game.sgf"))


@dataclass
class Node:
    properties: list[tuple[str, str]] = field(default_factory=list)  # A pair for each value, still escaped.
    children: list["Node"] = field(default_factory=list)

    def main_line(self) -> list[tuple[str, str]]:
        node, properties = self, list(self.properties)
        while node.children:
            node = node.children[0]
            properties += node.properties
        return properties


def read_sgf(text: str) -> list[Node]:
    """The root of each game."""
    node = collection = Node()
    forks, name = [], ""
    for token in SGF_TOKEN.findall(text):
        if token == "(":
            forks.append(node)
        elif not forks:
            continue
        elif token == ")":
            node = forks.pop()
        elif token == ";":
            node.children.append(Node())
            node = node.children[-1]
        elif token.startswith("["):
            node.properties.append((name, token[1:-1]))
        else:
            name = token
    return collection.children


def point_of(value: str) -> Point | None:
    """None for a pass."""
    return None if value in ("", "tt") else (ord(value[0]) - ord("a"), ord(value[1]) - ord("a"))


def sgf_value(point: Point) -> str:
    return "[" + "".join(chr(ord("a") + axis) for axis in point) + "]"


def vertex(point: Point | None, size: int) -> str:
    return f"{GTP_COLUMNS[point[0]]}{size - point[1]}" if point else "pass"


def play(stones: dict[Point, str], color: str, point: Point, size: int) -> None:
    def around(x: int, y: int) -> list[Point]:
        return [p for p in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)) if min(p) >= 0 and max(p) < size]

    stones[point] = color
    for start in around(*point):
        chain = [start] if stones.get(start, color) != color else []
        for stone in chain:
            chain += [p for p in around(*stone) if stones.get(p, color) != color and p not in chain]
        if all(p in stones for stone in chain for p in around(*stone)):
            for stone in chain:
                del stones[stone]
