#!/usr/bin/env python3
"""Checks that an installed zrf plays, draws and serves every built-in game, alone in an empty folder."""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.request import ProxyHandler, build_opener

ROOT = Path(__file__).resolve().parent.parent
PAGE = ROOT / "crates" / "web" / "page"
# Seconds after which a command counts as hung.
PATIENCE = 120


def require(holds: object, fault: str) -> None:
    if not holds:
        sys.exit(f"FAILED: {fault}")


class Installed:
    """A copy of the binary, with nothing beside it."""

    def __init__(self, binary: Path, folder: Path) -> None:
        self.folder = folder
        self.binary = shutil.copy(binary, folder)
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("ZRF_")}

    def ask(self, *args: str) -> Any:
        command = [self.binary, *args, "--json", "--seed", "1", "--threads", "1"]
        done = subprocess.run(command, cwd=self.folder, env=self.env, capture_output=True, timeout=PATIENCE)
        require(done.returncode == 0, f"zrf {' '.join(args)}: {done.stderr.decode()}")
        return json.loads(done.stdout)

    @contextmanager
    def serving(self) -> Iterator[str]:
        command = [self.binary, "serve", "--port", "0", "--data", "kept"]
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        with subprocess.Popen(command, cwd=self.folder, env=self.env, stdout=pipe, stderr=nowhere, text=True) as server:
            try:
                url = server.stdout.readline().strip() if server.stdout else ""
                require(re.fullmatch(r"http://127\.0\.0\.1:\d+/", url), "zrf serve printed no address")
                yield url
            finally:
                server.terminate()


def fetch(url: str, posted: object = None) -> bytes:
    body = None if posted is None else json.dumps(posted).encode()
    with build_opener(ProxyHandler({})).open(url, body, timeout=PATIENCE) as response:
        return bytes(response.read())


def check_play(zrf: Installed, name: str) -> None:
    require(zrf.ask("playtest", name, "--games", "2", "--max-moves", "20")["moves"] > 0, f"{name}: no move was played")
    require(zrf.ask("best", name, "--nodes", "50")["move"] in zrf.ask("moves", name), f"{name}: an illegal best move")


def check_picture(zrf: Installed, name: str) -> None:
    missing = zrf.ask("render", name, "--size", "200", "-o", "board.png")["substitutes"]
    require(not missing, f"{name}: these pictures are missing: {missing}")
    picture = zrf.folder / "board.png"
    require(picture.read_bytes().startswith(b"\x89PNG"), f"{name}: no PNG was written")
    picture.unlink()


def check_table(url: str, key: str, title: str) -> None:
    table = f"{url}api/tables/{json.loads(fetch(f'{url}api/games/{key}', {}))['table']}"
    state = json.loads(fetch(table))
    require(state["next"] != "nothing" and not state["errors"], f"{title}: the server has no moves")
    require(b"<svg" in fetch(f"{url}api/games/{key}/picture"), f"{title}: the server has no picture")
    state = json.loads(fetch(table, {"do": "play" if state["moves"] else "advance", "moment": state["moment"], "index": 0}))
    require(state["at"], f"{title}: the server played no move")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="built from the same commit as this script")
    binary = parser.parse_args().binary
    require(binary.is_file(), f"there is no file {binary}")
    with tempfile.TemporaryDirectory() as folder:
        zrf = Installed(binary, Path(folder))
        games = {game["name"]: game["title"] for game in zrf.ask("list")}
        expected = {path.stem for path in (ROOT / "rules").glob("*.zrf")}
        require(games.keys() == expected, f"the binary and rules/ differ in {sorted(games.keys() ^ expected)}")
        with zrf.serving() as url:
            for path in filter(Path.is_file, PAGE.rglob("*")):
                address = path.relative_to(PAGE).as_posix()
                require(fetch(url + address) == path.read_bytes(), f"the server's {address} differs")
            keys = {game["title"]: game["key"] for game in json.loads(fetch(f"{url}api/games"))["builtIn"]}
            for name, title in games.items():
                check_play(zrf, name)
                check_picture(zrf, name)
                check_table(url, keys[title], title)
                print(f"{name}: plays, draws and serves", flush=True)
    print(f"All {len(games)} built-in games work.")


if __name__ == "__main__":
    main()
