#!/usr/bin/env python3
"""Solves orthodox chess problems with zrf and with Popeye (github.com/thomas-maeder/popeye), and compares keys and time.

The problems are positions of few pieces that have a solution of just that length. Mates and helpmates are drawn at random. A
selfmate is too rare for that, so its pieces are moved one at a time from a simple one, for as long as it stays a selfmate.
"""

import argparse
import itertools
import json
import random
import re
import subprocess
import sys
import time
from collections.abc import Iterator

from timing import ZRF

# The stipulation, zrf's name for it, and the pieces besides the kings.
KINDS = [("#3", "direct", "QRNpb"), ("#4", "direct", "QRBpn"), ("#5", "direct", "RRNp"), ("h#3", "help", "RBpnb")]
KINDS += [("h#4", "help", "RNp"), ("s#2", "self", ""), ("s#3", "self", "")]
Board = dict[str, str]
SQUARES = [file + rank for file in "abcdefgh" for rank in "12345678"]
INNER = [at for at in SQUARES if "3" <= at[1] <= "7"]
# White's king is shut in behind its pawns, and Qd1+ forces Rxd1 mate.
CORNER: Board = {"a1": "K", "a2": "P", "b2": "P"}
SELFMATE: Board = {"h5": "k", "d8": "r", "c2": "Q", "g7": "R", "f5": "N", "a3": "R"}


def placed(pieces: str, chance: random.Random) -> Iterator[Board]:
    while True:
        yield {"a1": "K", **dict(zip(chance.sample(INNER, len(pieces) + 1), "k" + pieces, strict=True))}


def selfmates(turns: str, chance: random.Random) -> Iterator[Board]:
    board = SELFMATE
    for step in itertools.count():
        moved = dict(board)
        moved[chance.choice([at for at in SQUARES if at not in board | CORNER])] = moved.pop(chance.choice(list(board)))
        if zrf(moved | CORNER, "self", turns)[0]:
            board = moved
            # Neighbours on the walk are much alike.
            if step % 4 == 0:
                yield board | CORNER


def popeye(program: str, board: Board, stipulation: str) -> tuple[set[str], float]:
    """The first moves of the solutions."""
    def side(is_white: bool) -> str:
        return " ".join(piece.upper().replace("N", "S") + at for at, piece in board.items() if piece.isupper() == is_white)

    problem = f"begin option noboard stipulation {stipulation} pieces white {side(True)} black {side(False)} end"
    began = time.perf_counter()
    text = subprocess.run([program, "-maxmem", "500M"], input=problem, capture_output=True, text=True).stdout
    keys = re.findall(r"^ *1\.[KQRBS]?([a-h]\d)[-*]([a-h]\d)", text, re.MULTILINE)
    return {"".join(key) for key in keys}, time.perf_counter() - began


def zrf(board: Board, kind: str, turns: str) -> tuple[set[str], float]:
    ranks = ("".join(board.get(file + rank, "1") for file in "abcdefgh") for rank in "87654321")
    fen = re.sub("1+", lambda run: str(len(run[0])), "/".join(ranks)) + (" b" if kind == "help" else " w")
    command = [str(ZRF), "solve", "chess", "--position", fen, "--kind", kind, "--within", turns, "--all", "--json"]
    began = time.perf_counter()
    run = subprocess.run([*command, "--threads", "1"], capture_output=True, text=True)
    keys = {"".join(re.findall(r"[a-h]\d", key)[:2]) for key in json.loads(run.stdout)["keys"]}
    return set() if "cannot arise" in run.stderr else keys, time.perf_counter() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("popeye", help="the program, which is called py")
    parser.add_argument("--each", type=int, default=5, help="problems of each kind")
    args, chance = parser.parse_args(), random.Random(1)
    totals, differences = [0.0, 0.0], 0
    for stipulation, kind, pieces in KINDS:
        times: list[tuple[float, float]] = []
        boards = selfmates(stipulation[-1], chance) if kind == "self" else placed(pieces, chance)
        while len(times) < args.each:
            board = next(boards)
            shorter = f"{stipulation[:-1]}{int(stipulation[-1]) - 1}"
            if zrf(board, kind, shorter[-1])[0] or not (ours := zrf(board, kind, stipulation[-1]))[0]:
                continue
            theirs = popeye(args.popeye, board, stipulation)
            if ours[0] != theirs[0]:
                print(f"{stipulation} differs: {board}: {ours[0] ^ theirs[0]}")
                differences += 1
            times.append((ours[1], theirs[1]))
        spent = [sum(column) for column in zip(*times, strict=True)]
        totals = [total + seconds for total, seconds in zip(totals, spent, strict=True)]
        print(f"{stipulation:4} {spent[0]:6.2f} s, {spent[0] / spent[1]:.1f} times Popeye's", flush=True)
    print(f"in all {totals[0] / totals[1]:.1f} times Popeye's time, with {differences} differences")
    sys.exit(differences > 0)


if __name__ == "__main__":
    main()
