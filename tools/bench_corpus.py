#!/usr/bin/env python3
"""Measures a release build on other people's rules files: start-up, random playouts beside the plain tier, and the
perft of chess variants beside our own files. It also checks how cost grows with the size of a game."""

import argparse
import json
import math
import re
import statistics
import tempfile
from pathlib import Path

from timing import ZRF, Run, build, run

# Each rate is taken from a run at least this long, besides its start-up.
SECONDS = 0.1
MAX_MOVES = 200
SHOWN = 8
# By the labels of a board's files, our game of that size.
CHESS_BOARDS = {"a/b/c/d/e/f/g/h": "chess", "a/b/c/d/e/f/g/h/i/j": "janus"}


def rules_files(paths: list[Path]) -> list[Path]:
    """Of files that are alike, only the first."""
    found = (file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    distinct: dict[bytes, Path] = {}
    for file in found:
        if file.suffix.lower() == ".zrf" and file.is_file():
            distinct.setdefault(file.read_bytes(), file)
    return list(distinct.values())


def playout_rate(game: Path | str, *flags: str) -> float | None:
    """Moves a second, or None if the file cannot be played."""

    def playtest(games: int, max_moves: int) -> tuple[Run, int]:
        options = ("--games", games, "--max-moves", max_moves, "--threads", 1, "--seed", 1, "--json")
        played = run(ZRF, "playtest", game, *options, *flags)
        return played, json.loads(played.output or "{}").get("moves", 0)

    (start_up, moves), games = playtest(1, 1), 1
    while moves:
        played, moves = playtest(games, MAX_MOVES)
        seconds, enough = played.seconds - start_up.seconds, max(SECONDS, start_up.seconds)
        if moves and seconds >= enough:
            return moves / seconds
        games = math.ceil(games * min(1.5 * enough / max(seconds, 1e-9), 30))
    return None


def perft_rate(game: Path | str) -> float | None:
    start_up = run(ZRF, "perft", game, 1)
    for depth in range(2, 12):
        counted = run(ZRF, "perft", game, depth)
        if not counted.last_word.isdigit():
            break
        if (seconds := counted.seconds - start_up.seconds) >= max(SECONDS, start_up.seconds):
            return int(counted.last_word) / seconds
    return None


def start_up(files: list[Path]) -> None:
    runs = [(run(ZRF, "moves", file), file.name) for file in files]
    slowest, largest = max(runs), max(runs, key=lambda each: each[0].megabytes)
    print(f"zrf moves on {len(runs)} files: median {statistics.median(each.seconds for each, _ in runs) * 1000:.0f} ms")
    print(f"  slowest {slowest[0].seconds:.2f} s ({slowest[1]}), largest {largest[0].megabytes:.0f} MB ({largest[1]})")


def playouts(files: list[Path]) -> None:
    ratios = []
    for file in files:
        if (ours := playout_rate(file)) and (plain := playout_rate(file, "--plain-vm")):
            ratios.append((ours / plain, file.name))
    if len(ratios) < 2:
        print("random playouts: fewer than two of the files can be played")
        return
    low, median, high = statistics.quantiles((ratio for ratio, _ in ratios), n=4)
    print(f"random playouts of {len(ratios)} games, times the plain tier: median {median:.1f}")
    print(f"  quartiles {low:.1f} and {high:.1f}; {sum(ratio < 1 for ratio, _ in ratios)} below 1")
    print("  lowest:", ", ".join(f"{name} {ratio:.1f}" for ratio, name in sorted(ratios)[:SHOWN]))


def chess_variants(files: list[Path]) -> None:
    print("chess variants                 M leaves/s  times our file")
    texts = {file: file.read_text("latin-1") for file in files}
    for labels, game in CHESS_BOARDS.items():
        has_board = re.compile(rf'"{labels}"[^"]*"8/7/6/5/4/3/2/1"').search
        variants = [file for file, text in texts.items() if "checkmated" in text and has_board(text)]
        ours = perft_rate(game) if variants else None
        for file in variants:
            if ours and (theirs := perft_rate(file)):
                print(f"{file.name:30} {theirs / 1e6:10.1f} {theirs / ours:15.2f} ({game})", flush=True)


def sized_game(side: int, pieces: int, types: int) -> str:
    """Rooks on a square board, and types that only make the file longer."""
    files, ranks = [f"f{file}r" for file in range(side)], [str(rank) for rank in range(side)]
    positions = [file + rank for rank in ranks for file in files]
    moves = " ".join(f"({way} (while empty? add {way}) (verify enemy?) add)" for way in "nesw")
    return f"""(game (title "Rooks") (players White Black) (turn-order White Black)
      (board (grid (start-rectangle 0 0 9 9) (dimensions ("{"/".join(files)}" (9 0)) ("{"/".join(ranks)}" (0 9)))
        (directions (n 0 -1) (e 1 0) (s 0 1) (w -1 0))))
      {"".join(f"(piece (name Rook{number}) (moves {moves}))" for number in range(types))}
      (board-setup (White (Rook0 {" ".join(positions[:pieces])})) (Black (Rook0 {" ".join(positions[-pieces:])})))
      (loss-condition (White Black) stalemated))"""


def scaling(_: list[Path]) -> None:
    print("with ten times the  times the start-up  times the memory  times the time for a move")
    sizes = {
        "positions": ((12, 10, 1), (38, 10, 1)),
        "pieces": ((20, 10, 1), (20, 100, 1)),
        "file size": ((8, 8, 20), (8, 8, 200)),
    }
    with tempfile.TemporaryDirectory() as folder:
        for name, pair in sizes.items():
            costs = []
            for size in pair:
                game = Path(folder) / "rooks.zrf"
                game.write_text(sized_game(*size))
                listed = min(run(ZRF, "moves", game) for _ in range(3))
                costs.append((listed.seconds, listed.megabytes, 1 / (playout_rate(game) or math.nan)))
            time, memory, move = (large / small for small, large in zip(*costs, strict=True))
            print(f"{name:18} {time:19.1f} {memory:17.1f} {move:26.1f}", flush=True)


def main() -> None:
    parts = {part.__name__: part for part in (start_up, playouts, chess_variants, scaling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path, help="rules files, or folders to search for them")
    parser.add_argument("--only", choices=parts, action="append", help="run just this part")
    args = parser.parse_args()
    if not (files := rules_files(args.paths)):
        parser.error("there is no .zrf file there")
    build()
    for name in args.only or parts:
        parts[name](files)


if __name__ == "__main__":
    main()
