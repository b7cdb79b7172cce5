"""The files of a run of generations."""

import fcntl
import json
from pathlib import Path
from typing import Any

from command import replace


class RunFolder:
    """A line in its log is what completes a generation."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.games = folder / "games"
        self.playing_network = folder / "playing.network"
        # A run replaces files of many names, so the whole folder has to be its own.
        is_run = all((self.folder / name).exists() for name in ("networks", "games", "lock"))
        if not is_run and any(self.folder.glob("*")):
            raise ValueError(f"{self.folder} holds other files than a run's; name a new folder")
        for name in ("networks", "games"):
            (self.folder / name).mkdir(parents=True, exist_ok=True)
        self.lock = (self.folder / "lock").open("a")
        try:
            fcntl.flock(self.lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ValueError(f"another run is using {self.folder}") from None

        self.log_file = self.folder / "log.jsonl"
        lines = self.log_file.read_text().splitlines() if self.log_file.exists() else []
        self.log: list[dict[str, Any]] = [json.loads(line) for line in lines]

    def last_network(self) -> Path:
        return self.folder / "networks" / f"{len(self.log)}.network"

    def game_files(self) -> list[Path]:
        """Of self-play, oldest first. Each is a generation's."""
        files = [file for file in self.games.glob("[0-9]*/*.jsonl") if file.stat().st_size > 0]
        return sorted(files, key=lambda file: (file.stat().st_mtime, file))

    def hand_over(self, network: bytes) -> None:
        replace(self.playing_network, network)

    def complete(self, entry: dict[str, Any], network: bytes) -> None:
        self.log.append({"generation": len(self.log) + 1} | entry)
        replace(self.last_network(), network)
        replace(self.log_file, "".join(json.dumps(line) + "\n" for line in self.log).encode())
        replace(self.folder / "best.network", network)
        self.hand_over(network)
