"""Playtests, each in a process of its own."""

import json
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from ._zrf import Error


@dataclass(frozen=True)
class Playtest:
    report: dict[str, Any]
    """What `zrf playtest --json` prints."""
    results: bytes
    """The file that `zrf playtest --results` writes."""


def playtest(
    game: str | PathLike[str], games: int = 1000, *, players: Sequence[str] = (), **options: str | int | bool
) -> Playtest:
    """Other options are those of the command, as in `seed=1, max_moves=200, rotate=True`."""
    words = ["playtest", f"--games={games}", *(f"--player={player}" for player in players)]
    for name, value in options.items():
        if value is not False:
            words.append(f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}"))
    return _run(words, [fspath(game)])


def merge(playtests: Iterable[Playtest]) -> Playtest:
    with TemporaryDirectory() as folder:
        files = {Path(folder, f"{number}.json"): part.results for number, part in enumerate(playtests)}
        for file, results in files.items():
            file.write_bytes(results)
        return _run(["merge"], [str(file) for file in files])


def _run(words: list[str], files: list[str]) -> Playtest:
    with TemporaryDirectory() as folder:
        results = Path(folder, "results.json")
        command = [sys.executable, "-m", "zrf", *words, "--json", f"--results={results}", "--", *files]
        done = subprocess.run(command, capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            raise Error(done.stderr.strip())
        return Playtest(json.loads(done.stdout), results.read_bytes())
