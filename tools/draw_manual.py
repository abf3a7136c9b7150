#!/usr/bin/env python3
"""Writes the pictures under docs/pictures with `zrf render`. The argument is the zrf to run."""

import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
OUTPUT = ROOT / "docs" / "pictures"

# Morphy against the Duke of Brunswick and Count Isouard, Paris 1858.
OPERA_GAME = (
    "e4 e5 Nf3 d6 d4 Bg4 dxe5 Bxf3 Qxf3 dxe5 Bc4 Nf6 Qb3 Qe7 Nc3 c6 Bg5 b5 Nxb5 cxb5 Bxb5 Nbd7 O-O-O Rd8 "
    "Rxd7 Rxd7 Rd1 Qe6 Bxd7 Nxd7 Qb8 Nxb8 Rd8"
)
ENTRAPMENT = (
    "c6 f4 f7 b6 d3 g6 d34 b6-b5 ef6 c6-a6 d23 f4-e4 e67 d3-d5 ab5 g6-g7 ef7 d5-d4 e56 e4-e5 fg4 a6-a4 b34 "
    "e5-g5 ab4 d4-e4 d67 b5-b7 g5-g6 a4-a3 f12 g7-g5 c56 a3-a5 bc5 g6-e6"
)
COUNTERS = ["stone", "disc", "crowned-disc", "marble", "ring", "cross", "wall"]


def after(moves: str) -> list[str]:
    return ["--last-move", "--moves", ";".join(moves.split())]


PICTURES = {
    "chess.gif": ["chess", "--size", "320", *after(OPERA_GAME)],
    "janus.svg": ["janus", *after("e4 e5 Jb1-c3 Nc8-d6 Nh1-g3 Ji8-h6")],
    "alice.svg": ["alice", "--coordinates", *after("Ae2-Be4 Ad7-Bd5 Ag1-Bf3 Ab8-Bc6")],
    "xiangqi.svg": ["xiangqi", *after("h3-e3 h10-g8 h1-g3 i10-h10 i1-h1 b10-c8")],
    "janggi-western.svg": ["janggi", "--pieces", "western", *after("a4-b4 h10-g8")],
    "entrapment.svg": ["entrapment", *after(ENTRAPMENT)],
    "a-maze-2.svg": ["a-maze-2", "--variant", "2", "--moves", "t1"],
    "a-to-z.svg": ["a-to-z", "--variant", "7", "--moves", "a7-a6; a6-b6; b6-c6; c6-c5; c5-c4; c4-b4"],
    "set-chess.svg": [str(ROOT / "examples" / "chess-set.zrf"), "--sheet"],
    **{
        f"set-{game}-{style}.svg": [game, "--pieces", style, "--sheet"]
        for game in ("xiangqi", "janggi")
        for style in ("traditional", "western")
    },
}


def counters() -> str:
    """Rules with one piece for each of the figures that are not chessmen."""
    pieces = "".join(f"(piece (name {name}) (looks (figure {name})) (drops (add)))" for name in COUNTERS)
    reserves = "".join(f"({name} off 1)" for name in COUNTERS)
    return f"""(game (title "Counters") (players White Black) (turn-order White Black)
      (board (positions (a 0 0 48 48))) {pieces} (board-setup (White {reserves}) (Black {reserves}))
      (loss-condition (White Black) stalemated))"""


def main() -> None:
    zrf = sys.argv[1] if len(sys.argv) > 1 else "zrf"
    OUTPUT.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder, "counters.zrf")
        rules.write_text(counters())
        for file, arguments in {**PICTURES, "set-counters.svg": [str(rules), "--sheet"]}.items():
            subprocess.run([zrf, "render", *arguments, "-o", OUTPUT / file], check=True)


if __name__ == "__main__":
    main()
