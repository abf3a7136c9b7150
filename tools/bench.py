#!/usr/bin/env python3
"""Measures a release build beside its peers, each in turn on the same work: perft, random playouts and search."""

import argparse
import json
import re
import statistics
import subprocess
import sys
from collections.abc import Callable
from functools import partial

from timing import ROOT, ZRF, Run, build, installed, run

ROUNDS = 3
SHAKMATY = ROOT / "target" / "peer" / "release" / "examples" / "peer"
# Our name, Fairy-Stockfish's name, and the depth.
PERFTS = [
    ("chess", "chess", 6),
    ("janus", "janus", 5),
    ("xiangqi", "xiangqi", 5),
    ("janggi", "janggicasual", 5),
    ("shogi", "shogi", 5),
    ("breakthrough", "breakthrough", 6),
]
# About a second's worth of games.
PLAYOUTS = {
    "chess": 10_000,
    "breakthrough": 200_000,
    "english-draughts": 100_000,
    "reversi": 30_000,
    "connect-four": 600_000,
    "hex": 60_000,
}
NODES = 1_500_000


def best_of(*tasks: Callable[[], Run]) -> list[Run]:
    """The tasks take turns, so that a slow spell of the machine falls on all of them."""
    rounds = [[task() for task in tasks] for _ in range(ROUNDS)]
    return [min(runs) for runs in zip(*rounds, strict=True)]


def uci(engine: str, variant: str, order: str, until: str | None = None) -> Run:
    typed = f"setoption name UCI_Variant value {variant}\nposition startpos\ngo {order}\n"
    return run(installed(engine), typed=typed, until=until)


def agree(game: str, ours: Run, theirs: Run) -> None:
    if ours.last_word != theirs.last_word:
        sys.exit(f"{game}: zrf counts {ours.last_word} and its peer {theirs.last_word}")


def rate(counted: Run) -> float:
    return int(counted.last_word) / counted.seconds


def perft() -> None:
    print("perft         depth  M leaves/s  times Fairy-Stockfish  times --portable-vm  times --plain-vm")
    for game, variant, depth in PERFTS:
        fairy = [partial(uci, "fairy-stockfish", variant, f"perft {plies}") for plies in (depth, 1)]
        ours, theirs, start_up = best_of(partial(run, ZRF, "perft", game, depth), *fairy)
        agree(game, ours, theirs)
        portable = run(ZRF, "perft", game, depth, "--portable-vm")
        # The plain tier gets two plies less, so its rate is compared.
        plain = run(ZRF, "perft", game, depth - 2, "--plain-vm")
        ratios = f"{(theirs.seconds - start_up.seconds) / ours.seconds:22.1f} {portable.seconds / ours.seconds:20.1f}"
        print(f"{game:13} {depth:5} {rate(ours) / 1e6:11.0f} {ratios} {rate(ours) / rate(plain):17.0f}", flush=True)


def dedicated() -> None:
    chess, alice, shakmaty, stockfish, start_up = best_of(
        *(partial(run, ZRF, "perft", game, 6) for game in ("chess", "alice")),
        partial(run, SHAKMATY, "perft", 6),
        *(partial(uci, "stockfish", "chess", f"perft {plies}") for plies in (6, 1)),
    )
    agree("chess", chess, shakmaty)
    agree("chess", chess, stockfish)
    times_stockfish = (stockfish.seconds - start_up.seconds) / chess.seconds
    print(f"chess perft 6: {shakmaty.seconds / chess.seconds:.2f} times shakmaty, {times_stockfish:.2f} times Stockfish")
    print(f"alice perft 6: {rate(alice) / rate(chess):.2f} times our chess")


def playouts() -> None:
    print("random playouts   M moves/s  times shakmaty in chess")
    for game, games in PLAYOUTS.items():
        playtest = partial(run, ZRF, "playtest", game, "--games", games, "--threads", 1, "--seed", 1, "--json")
        ours, theirs = best_of(playtest, partial(run, SHAKMATY, "playouts", PLAYOUTS["chess"]))
        speed = json.loads(ours.output)["moves"] / ours.seconds
        print(f"{game:17} {speed / 1e6:9.1f} {speed / rate(theirs):24.2f}", flush=True)


def search() -> None:
    for game in ("chess", "janus"):
        ours, theirs, start_up = best_of(
            partial(run, ZRF, "best", game, "--nodes", NODES, "--threads", 1, "--seed", 1, "--json"),
            *(partial(uci, "fairy-stockfish", game, f"nodes {nodes}", "bestmove") for nodes in (NODES, 1)),
        )
        speed = json.loads(ours.output)["nodes"] / ours.seconds
        their_speed = int(re.findall(r" nodes (\d+)", theirs.output)[-1]) / (theirs.seconds - start_up.seconds)
        print(f"{game} search: {speed / 1e6:.2f} M nodes/s, {speed / their_speed:.2f} times Fairy-Stockfish", flush=True)


def start_up() -> None:
    print(f"zrf moves chess: {statistics.median(run(ZRF, 'moves', 'chess').seconds for _ in range(21)) * 1000:.0f} ms")


def main() -> None:
    parts = {part.__name__: part for part in (perft, dedicated, playouts, search, start_up)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="run just this part")
    only = parser.parse_args().only
    build()
    peer = ["cargo", "build", "--release", "--examples", "--quiet", "--target-dir", str(SHAKMATY.parents[2])]
    subprocess.run(peer, cwd=ROOT / "tools" / "peer", check=True)
    for name in only or parts:
        parts[name]()


if __name__ == "__main__":
    main()
