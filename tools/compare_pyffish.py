#!/usr/bin/env python3
"""Plays random games, comparing zrf's legal moves with those of pyffish (pip install pyffish) in every position."""

import argparse
import os
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

import pyffish

ZRF = os.environ.get("ZRF", Path(__file__).resolve().parent.parent / "target" / "release" / "zrf")
# pyffish's name for each game, and the arguments that open it in zrf.
GAMES = {
    "chess": ["chess"],
    "janus": ["janus"],
    "capablanca": ["capablanca"],
    "shako": ["shako"],
    "atomic": ["atomic"],
    "crazyhouse": ["crazyhouse"],
    "fischerandom": ["chess960"],
    "xiangqi": ["xiangqi"],
    "janggicasual": ["janggi"],
    "janggi": ["janggi", "--variant", "Janggi with bikjang"],
}
MOVE = re.compile(r"\w+ (\w+) [-x] (\w+)(?:.* = (\w+))?")
DROP = re.compile(r"(?:White|Black) (\w+) (\w+)")
ANNOUNCEMENT = re.compile(r"^.*\n(?=\w+ (?:to move|wins|loses)|Drawn)", re.MULTILINE)
ENDED = re.compile(r"wins|loses|Drawn")
BETZA = """W F D N A H C Z G K NN WW FF fhNN WA R3 B2 Q4 N2 mRcpR gQ pB2 mWcF nN nA nD fN fsN bhN vRsW2 lfNrbN frF flWbR
    hlN fK mfWcfF rRlbB2 cgRmpB sDvA BNmC""".split()


class Record(NamedTuple):
    variant: str
    start: str
    played: list[str]
    # The same moves as zrf reads them.
    typed: list[str]
    # Before each move, and at the end.
    legal: list[list[str]]


def is_960(variant: str) -> bool:
    return variant == "fischerandom"


def piece_on(fen: str, square: str) -> str:
    rank = fen.split()[0].split("/")[8 - int(square[1])]
    return re.sub(r"\d", lambda gap: "." * int(gap[0]), rank)["abcdefgh".index(square[0])]


def short(record: Record, move: str) -> str:
    """A move of pyffish as zrf reads it. It passes by one square twice, and in Chess960 castles onto the rook."""
    if is_960(record.variant):
        unmoved = [square for square in (move[:2], move[2:4]) if not any(square in it for it in record.played)]
        if "".join(piece_on(record.start, square) for square in unmoved) in ("KR", "kr"):
            return "O-O" if move[2] > move[0] else "O-O-O"
    half = len(move) // 2
    return "pass" if move[:half] == move[half:] else move


def our_move(line: str) -> str | None:
    def letter(piece: str) -> str:
        return "N" if piece == "Knight" else piece[:1]

    if step := MOVE.match(line):
        return step[1] + step[2] + letter(step[3] or "").lower()
    if drop := DROP.fullmatch(re.sub(r" @.*", "", line)):
        return f"{letter(drop[1])}@{drop[2]}"
    return {"Pass": "pass", "O-O": "O-O", "O-O-O": "O-O-O"}.get(line)


def our_moves(lines: list[str]) -> list[str]:
    return sorted(filter(None, map(our_move, lines)))


def start_of(variant: str, dice: random.Random) -> str:
    if not is_960(variant):
        return str(pyffish.start_fen(variant))
    while True:
        rank = "".join(dice.sample("rnbqkbnr", 8))
        if re.search("r.*k.*r", rank) and re.search("b(..)*b", rank):
            return f"{rank}/pppppppp/8/8/8/8/PPPPPPPP/{rank.upper()} w KQkq - 0 1"


def random_game(variant: str, dice: random.Random, length: int) -> Record:
    record = Record(variant, start_of(variant, dice), [], [], [])
    while True:
        moves = sorted(pyffish.legal_moves(variant, record.start, record.played, is_960(variant)))
        record.legal.append(sorted(short(record, move) for move in moves))
        if not moves or len(record.played) == length:
            return record
        move = dice.choice(moves)
        record.typed.append(short(record, move))
        record.played.append(move)


def compare(record: Record) -> int:
    """Returns the positions compared. zrf ends a game where pyffish would leave it to be claimed."""
    script = "moves\n" + "".join(f"{move}\nmoves\n" for move in record.typed)
    command = [ZRF, "repl", *GAMES[record.variant], *(["--position", record.start] if is_960(record.variant) else [])]
    output = subprocess.run(command, input=script, capture_output=True, text=True).stdout
    # Each move is answered by a line that announces it, a line of status, and then the next list.
    answers = [part.splitlines() for part in ANNOUNCEMENT.split(output)]
    for index, theirs in enumerate(record.legal):
        ours, has_ended = our_moves(answers[index]), index > 0 and ENDED.search(answers[index][0])
        is_claimed = has_ended and "checkmate" not in answers[index][0] and "no move" not in answers[index][0]
        if ours != theirs and not (is_claimed and may_be_over(record, index)):
            differing, played = sorted(set(ours) ^ set(theirs)), "; ".join(record.typed[:index])
            sys.exit(f"{record.variant}: the moves {differing} differ after {played}, from {record.start}")
        if has_ended:
            return index + 1
    return len(record.legal)


def may_be_over(record: Record, length: int) -> bool:
    """Whether pyffish agrees that the game is over or can be claimed, by repetition, move count or material."""
    game = (record.variant, record.start, record.played[:length], is_960(record.variant))
    return bool(
        pyffish.is_optional_game_end(*game)[0]
        or pyffish.is_immediate_game_end(*game)[0]
        or all(pyffish.has_insufficient_material(*game))
    )


def compare_betza(betza: str, name: str, dice: random.Random, boards: int) -> int:
    """Compares the moves of one piece on crowded boards, for both sides. Returns how many there were."""
    settings = ["king = -", f"customPiece1 = x:{betza}", "castling = false", "startFen = 8/8/8/8/8/8/8/X6x w - - 0 1"]
    pyffish.load_variant_config("\n".join([f"[{name}]", *settings, ""]))
    total = 0
    with tempfile.TemporaryDirectory() as folder:
        rules = Path(folder) / "betza.zrf"
        rules.write_text(
            f'(game (title "Betza") (extends "chess") (piece (name X) (betza "{betza}")) (start "8/8/8/8/8/8/8/X6x")'
            "(loss-condition (White Black) stalemated))"
        )
        for board in range(boards):
            ranks = "/".join("".join(dice.choices("Xx1111", k=8)) for _ in range(8))
            fen = re.sub("1+", lambda gap: str(len(gap[0])), ranks) + f" {'wb'[board % 2]} - - 0 1"
            output = subprocess.run([ZRF, "moves", rules, "--position", fen], capture_output=True, text=True).stdout
            ours, theirs = our_moves(output.splitlines()), sorted(set(pyffish.legal_moves(name, fen, [])))
            if ours != theirs:
                sys.exit(f"{betza}: the moves {sorted(set(ours) ^ set(theirs))} differ in {fen}")
            total += len(ours)
    return total


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("variants", nargs="*", default=[*GAMES, "betza"], help=f"of {', '.join(GAMES)} and betza")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--max-moves", type=int, default=300)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    for variant in args.variants:
        dice = random.Random(args.seed)
        if variant == "betza":
            moves = sum(compare_betza(betza, f"betza{index}", dice, boards=10) for index, betza in enumerate(BETZA))
            print(f"betza: the same {moves} moves for {len(BETZA)} strings", flush=True)
            continue
        positions = sum(compare(random_game(variant, dice, args.max_moves)) for _ in range(args.games))
        print(f"{variant}: the same legal moves in {positions} positions of {args.games} games", flush=True)


if __name__ == "__main__":
    main()
