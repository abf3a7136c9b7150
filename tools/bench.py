#!/usr/bin/env python3
"""Measures a release build: perft beside Fairy-Stockfish, and the time to list a game's first moves."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ZRF = Path(__file__).resolve().parent.parent / "target" / "release" / "zrf"
ROUNDS = 3
# Our name, Fairy-Stockfish's name, and the depth.
GAMES = [("chess", "chess", 6), ("janus", "janus", 5), ("xiangqi", "xiangqi", 5), ("janggi", "janggicasual", 5)]


class Run(NamedTuple):
    seconds: float
    megabytes: float
    last_word: str


def run(*command: object, typed: str = "") -> Run:
    """Processor time, which other load on the machine disturbs less than it does the clock."""
    pipe = subprocess.PIPE
    with subprocess.Popen(list(map(str, command)), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        process.stdin.write(typed.encode())
        process.stdin.close()
        words = process.stdout.read().decode().split()
        _, _, usage = os.wait4(process.pid, 0)
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, words[-1] if words else "")


def perft(peer: str) -> None:
    def fairy(variant: str, depth: int) -> Run:
        return run(peer, typed=f"setoption name UCI_Variant value {variant}\nposition startpos\ngo perft {depth}\nquit\n")

    print("game      depth  M leaves/s  times Fairy-Stockfish  times --portable-vm  times --plain-vm")
    for game, variant, depth in GAMES:
        rounds = [(run(ZRF, "perft", game, depth), fairy(variant, depth), fairy(variant, 1)) for _ in range(ROUNDS)]
        ours, theirs, start_up = (min(runs) for runs in zip(*rounds, strict=True))
        if ours.last_word != theirs.last_word:
            sys.exit(f"{game}: zrf counts {ours.last_word} and Fairy-Stockfish {theirs.last_word}")
        portable = min(run(ZRF, "perft", game, depth, "--portable-vm") for _ in range(ROUNDS))
        # The plain tier gets two plies less, so its rate is compared.
        plain = run(ZRF, "perft", game, depth - 2, "--plain-vm")
        rate = int(ours.last_word) / ours.seconds
        ratios = f"{(theirs.seconds - start_up.seconds) / ours.seconds:22.1f} {portable.seconds / ours.seconds:20.1f}"
        print(f"{game:9} {depth:5} {rate / 1e6:11.0f} {ratios} {rate * plain.seconds / int(plain.last_word):17.0f}")


def start_up(folder: Path | None) -> None:
    chess = statistics.median(run(ZRF, "moves", "chess").seconds for _ in range(21))
    print(f"zrf moves chess: {chess * 1000:.0f} ms")
    files = sorted(path for path in folder.rglob("*") if path.suffix.lower() == ".zrf") if folder else []
    if runs := [(run(ZRF, "moves", path), path.name) for path in files]:
        slowest, largest = max(runs), max(runs, key=lambda each: each[0].megabytes)
        median = statistics.median(each.seconds for each, _ in runs)
        print(f"zrf moves on {len(runs)} files: median {median * 1000:.0f} ms")
        print(f"  slowest {slowest[0].seconds:.2f} s ({slowest[1]}), largest {largest[0].megabytes:.0f} MB ({largest[1]})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="also time every .zrf file below this folder")
    folder = parser.parse_args().folder
    peer = shutil.which("fairy-stockfish", path=os.environ["PATH"] + os.pathsep + "/usr/games")
    if not peer:
        sys.exit("fairy-stockfish is not installed; Debian has a package of that name")
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ZRF.parents[2], check=True)
    perft(peer)
    start_up(folder)


if __name__ == "__main__":
    main()
