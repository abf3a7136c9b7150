#!/usr/bin/env python3
"""Plays other people's games at random, and reports three signs that zrf reads a rule wrongly: a game that everyone
loses, play that goes on without a royal piece, and rules that nothing uses. Hold each against the game's description."""

import argparse
import json
import re
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from bench_corpus import rules_files
from timing import ZRF

# Saved games that are looked through for a missing royal piece.
INSPECTED = 4
NO_ROYAL = re.compile(r"cannot arise in play: (.* has no .*)")


def zrf(*args: object, seconds: float) -> subprocess.CompletedProcess[str]:
    return subprocess.run([ZRF, *map(str, args)], capture_output=True, text=True, errors="replace", timeout=seconds)


def everyone_loses(report: dict[str, Any]) -> list[str]:
    seats = list(report["results"].values())
    accounted = sum(seat["win"] for seat in seats) + max(seat["draw"] for seat in seats)
    lost = report["finished"] - accounted
    return [f"everyone loses {lost} of {report['games']} games"] if len(seats) > 1 and lost > 0 else []


def royal_missing(saved: Path, game: list[object], seconds: float) -> list[str]:
    """Looks at the position before the last move, in which play was still going on."""
    saved.write_bytes(b"".join(saved.read_bytes().splitlines(keepends=True)[:-1]))
    position = zrf("show", saved, "--position-text", "--plain-vm", seconds=seconds).stdout
    if not position or "(partial" in position:
        return []
    warnings = zrf("show", *game, "--position", position, "--plain-vm", seconds=seconds).stderr
    return [f"play goes on when {missing}" for missing in NO_ROYAL.findall(warnings)]


def unused_rules(report: dict[str, Any]) -> list[str]:
    unused = report["unused"] or {"moves": [], "end_conditions": []}
    moves = [f"{move['piece']} never uses {move['rule']['text']}" for move in unused["moves"]]
    return moves + [f"no game ends by {goal['text']}" for goal in unused["end_conditions"]]


def examine(game: list[object], args: argparse.Namespace) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--games", args.games, "--max-moves", args.max_moves, "--seed", 1, "--detail", "--save", folder]
        played = zrf("playtest", *game, *options, "--json", seconds=args.seconds)
        if played.returncode != 0:
            return []
        report = json.loads(played.stdout)
        if report["moves"] == 0:
            return []
        saves = sorted(Path(folder).iterdir())[:INSPECTED]
        royals = {sign for saved in saves for sign in royal_missing(saved, game, args.seconds)}
    return everyone_loses(report) + sorted(royals) + unused_rules(report)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="rules files, or folders of them")
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--max-moves", type=int, default=500)
    parser.add_argument("--seconds", type=float, default=20, help="after which a game is passed over")
    parser.add_argument("--all-variants", action="store_true", help="and not just the default of each file")
    args = parser.parse_args()
    for file in rules_files(args.paths):
        variants = json.loads(zrf("list", file, "--json", seconds=args.seconds).stdout or "[]")
        for variant in (it for it in variants if it["default"] or args.all_variants):
            try:
                signs = examine([file, "--variant", variant["number"]], args)
            except subprocess.TimeoutExpired:
                signs = ["too slow to examine"]
            for sign in signs:
                print(f"{file}, variant {variant['number']}: {sign}", flush=True)


if __name__ == "__main__":
    main()
