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
    folder: Path  # For scratch files.

    def offer(self, *commands: str) -> tuple[bool, str]:
        """Whether all the commands succeeded, and the text of the first refusal or the last reply."""
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write("\n".join(commands) + "\n")
            self.process.stdin.flush()
        replies = ["".join(itertools.takewhile(str.strip, self.process.stdout)) for _ in commands]
        if not all(replies):
            raise SystemExit(
                f"{commands[replies.index('')]}: the engine gave no reply\n{self.messages()}".strip()
            )
        reply = next((one for one in replies if not one.startswith("=")), replies[-1])
        return reply.startswith("="), reply[1:].strip()

    def ask(self, *commands: str) -> str:
        succeeded, text = self.offer(*commands)
        if not succeeded:
            raise SystemExit(f"{'; '.join(commands)}: {text}")
        return text

    def load(self, sgf: str) -> None:
        file = self.folder / "game.sgf"
        file.write_text(sgf)
        self.ask(f"loadsgf {file}")

    def messages(self) -> str:
        """Its standard error so far, if that is kept."""
        return (self.folder / "messages").read_text()


@contextlib.contextmanager
def gtp_engine(command: str, keep_messages: bool = False) -> Iterator[Engine]:
    pipe = subprocess.PIPE
    with (
        tempfile.TemporaryDirectory() as folder,
        Path(folder, "messages").open("w") as messages,
        subprocess.Popen(
            command,
            shell=True,
            stdin=pipe,
            stdout=pipe,
            stderr=messages if keep_messages else None,
            text=True,
        ) as process,
    ):
        yield Engine(process, Path(folder))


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


def around(point: Point, width: int, height: int) -> list[Point]:
    x, y = point
    beside = ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
    return [(x, y) for x, y in beside if 0 <= x < width and 0 <= y < height]


def chain_at(
    stones: dict[Point, str], start: Point, width: int, height: int
) -> tuple[set[Point], set[Point]]:
    """Its stones and its liberties."""
    chain, liberties, waiting = {start}, set(), [start]
    for stone in waiting:
        for point in around(stone, width, height):
            if point not in stones:
                liberties.add(point)
            elif stones[point] == stones[start] and point not in chain:
                chain.add(point)
                waiting.append(point)
    return chain, liberties


def play(stones: dict[Point, str], color: str, point: Point, width: int, height: int) -> None:
    stones[point] = color
    for start in around(point, width, height):
        if stones.get(start, color) != color:
            chain, liberties = chain_at(stones, start, width, height)
            for stone in () if liberties else chain:
                del stones[stone]
