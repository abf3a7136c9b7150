#!/usr/bin/env python3
"""Plays random games, comparing zrf's legal moves with those of pyffish (pip install pyffish) in every position."""

import argparse
import os
import random
import re
import subprocess
import sys
from pathlib import Path

import pyffish

ZRF = os.environ.get("ZRF", Path(__file__).resolve().parent.parent / "target" / "release" / "zrf")
# pyffish's name for each game, and the arguments that open it in zrf.
GAMES = {
    "chess": ["chess"],
    "janus": ["janus"],
    "capablanca": ["capablanca"],
    "xiangqi": ["xiangqi"],
    "janggicasual": ["janggi"],
    "janggi": ["janggi", "--variant", "Janggi with bikjang"],
}
MOVE = re.compile(r"\w+ (\w+) [-x] (\w+)(?:.* = (\w+))?")
ENDED = re.compile(r"wins|loses|Drawn")


def short(move: str) -> str:
    """A move of pyffish as zrf reads it. A pass is written there as one square twice."""
    half = len(move) // 2
    return "pass" if move[:half] == move[half:] else move


def our_moves(lines: list[str]) -> list[str]:
    moves = ["pass" for line in lines if line == "Pass"]
    for start, end, promotion in (match.groups("") for match in map(MOVE.match, lines) if match):
        moves.append(start + end + ("n" if promotion == "Knight" else promotion[:1].lower()))
    return sorted(moves)


def random_game(variant: str, dice: random.Random, length: int) -> tuple[list[str], list[list[str]]]:
    """The moves played, and the legal moves before each and at the end."""
    played: list[str] = []
    legal = []
    while True:
        moves = sorted(pyffish.legal_moves(variant, pyffish.start_fen(variant), played))
        legal.append(sorted(map(short, moves)))
        if not moves or len(played) == length:
            return played, legal
        played.append(dice.choice(moves))


def compare(variant: str, played: list[str], legal: list[list[str]]) -> int:
    """Returns the positions compared. zrf ends a game where pyffish would leave it to be claimed."""
    script = "moves\n" + "".join(f"{short(move)}\nmoves\n" for move in played)
    output = subprocess.run([ZRF, "repl", *GAMES[variant]], input=script, capture_output=True, text=True).stdout
    # Each move is answered by a line that announces it, a line of status, and then the next list.
    answers = [part.splitlines() for part in re.split(r"^\w+: .*\n", output, flags=re.MULTILINE)]
    for index, theirs in enumerate(legal):
        ours, has_ended = our_moves(answers[index]), index > 0 and ENDED.search(answers[index][0])
        is_claimed = has_ended and "checkmate" not in answers[index][0] and "no move" not in answers[index][0]
        if ours != theirs and not (is_claimed and may_be_over(variant, played[:index])):
            differing = set(ours) ^ set(theirs)
            sys.exit(f"{variant}: the moves {sorted(differing)} differ after {'; '.join(played[:index])}")
        if has_ended:
            return index + 1
    return len(legal)


def may_be_over(variant: str, played: list[str]) -> bool:
    """Whether pyffish agrees that the game is over or can be claimed, by repetition, move count or material."""
    fen = pyffish.start_fen(variant)
    return bool(
        pyffish.is_optional_game_end(variant, fen, played)[0]
        or pyffish.is_immediate_game_end(variant, fen, played)[0]
        or all(pyffish.has_insufficient_material(variant, fen, played))
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=list(GAMES), help=f"of {', '.join(GAMES)}")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--max-moves", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for variant in args.variants:
        dice = random.Random(args.seed)
        positions = sum(compare(variant, *random_game(variant, dice, args.max_moves)) for _ in range(args.games))
        print(f"{variant}: the same legal moves in {positions} positions of {args.games} games", flush=True)


if __name__ == "__main__":
    main()
