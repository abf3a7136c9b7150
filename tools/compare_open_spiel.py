#!/usr/bin/env python3
"""Plays random games, comparing zrf's legal moves and results with OpenSpiel's (pip install open_spiel)."""

import argparse
import os
import random
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import pyspiel

ZRF = os.environ.get("ZRF", Path(__file__).resolve().parent.parent / "target" / "release" / "zrf")
ENDING = re.compile(r"(\w+) wins|Drawn")
SHOGI_LETTERS = {"Pawn": "P", "Lance": "L", "Knight": "N", "Silver": "S", "Gold": "G", "Bishop": "B", "Rook": "R"}
SHOGI_PROMOTIONS = {"Tokin": "P", "Dragon": "R", "Horse": "B"}


class Game(NamedTuple):
    peer: str
    arguments: list[str]
    players: tuple[str, str]
    # These two turn a move of each program into the same short form, which zrf reads.
    ours: Callable[[str], str]
    theirs: Callable[[pyspiel.State, int], str]


class Record(NamedTuple):
    played: list[str]
    # Before each move, and at the end.
    legal: list[set[str]]
    # The winner or "draw"; or None if OpenSpiel did not finish it by a rule that zrf shares.
    result: str | None
    # Whether OpenSpiel may have ended a game of shogi by its rule for an entering king.
    has_entered: bool = False


def our_drop(move: str) -> str:
    return "pass" if move == "Pass" else move.split()[2]


def our_hex_move(move: str) -> str:
    return "".join(move.split()[2:])


def our_quoridor_move(move: str) -> str:
    return move.split()[-1]


def their_quoridor_move(state: pyspiel.State, action: int) -> str:
    """Its ranks count from the top, and a wall is named after the square to the north-west of its middle."""
    move = str(state.action_to_string(action))
    if len(move) == 2:
        return f"{move[0]}{10 - int(move[1])}"
    return f"{move[0]}{9 - int(move[1])}{'n' if move[2] == 'h' else 'e'}"


def their_move(state: pyspiel.State, action: int) -> str:
    return str(state.action_to_string(action))


def their_go_move(state: pyspiel.State, action: int) -> str:
    return str(state.action_to_string(action)).split()[1].lower()


def our_shogi_move(move: str) -> str:
    words = move.split()
    if len(words) == 3:
        return f"{SHOGI_LETTERS[words[1]]}@{words[2]}"
    if len(words) == 4:
        return words[1] + words[3]
    return f"{words[1]}{words[3]}=+{SHOGI_PROMOTIONS.get(words[5]) or SHOGI_LETTERS[words[5].removeprefix('Promoted')]}"


def their_shogi_move(state: pyspiel.State, action: int) -> str:
    """From USI, in which 7g is c3."""

    def square(name: str) -> str:
        return "ihgfedcba"[int(name[0]) - 1] + str("ihgfedcba".index(name[1]) + 1)

    move = str(state.action_to_string(action))
    if move[1] == "*":
        return f"{move[0]}@{square(move[2:])}"
    if not move.endswith("+"):
        return square(move) + square(move[2:])
    rank = str(state).split()[0].split("/")[ord(move[1]) - ord("a")]
    letter = re.findall(r"\+?\D", re.sub(r"\d", lambda gap: "." * int(gap[0]), rank))[9 - int(move[0])]
    return f"{square(move)}{square(move[2:])}=+{letter.upper()}"


GAMES = {
    "hex": Game("hex", ["hex"], ("Black", "White"), our_hex_move, their_move),
    "go": Game("go(board_size=9,komi=7.5,max_game_length=1000)", ["go"], ("Black", "White"), our_drop, their_go_move),
    "havannah": Game("havannah", ["havannah"], ("White", "Black"), our_drop, their_move),
    "quoridor": Game("quoridor", ["quoridor"], ("White", "Black"), our_quoridor_move, their_quoridor_move),
    "oware": Game("oware", ["oware"], ("South", "North"), lambda move: move.split()[1], their_move),
    "shogi": Game("shogi", ["shogi"], ("Sente", "Gote"), our_shogi_move, their_shogi_move),
}


def random_game(game: Game, peer: pyspiel.Game, dice: random.Random, length: int, notes: Counter[str]) -> Record:
    state = peer.new_initial_state()
    played: list[str] = []
    legal: list[set[str]] = []
    seen = {(0, board_of(state))}
    while not state.is_terminal():
        moves = {game.theirs(state, action): action for action in state.legal_actions()}
        if game is GAMES["go"]:
            moves = without_superko(state, moves, seen, notes)
        legal.append(set(moves))
        if len(played) == length:
            notes["games stopped at the cap"] += 1
            return Record(played, legal, None)
        played.append(dice.choice(sorted(moves)))
        state.apply_action(moves[played[-1]])
        seen.add((len(played) % 2, board_of(state)))
    if game is GAMES["go"] and played[-2:] != ["pass", "pass"]:
        notes["games that OpenSpiel drew as the stones recurred with the other player to move"] += 1
        return Record(played, legal, None)
    first = state.returns()[0]
    if game is GAMES["quoridor"] and first == 0:
        notes["games that OpenSpiel drew for their length"] += 1
        return Record(played, legal, None)
    ranks = str(state).split()[0].split("/")
    has_entered = game is GAMES["shogi"] and ("K" in "".join(ranks[:3]) or "k" in "".join(ranks[6:]))
    return Record(played, [*legal, set()], "draw" if first == 0 else game.players[first < 0], has_entered)


def board_of(state: pyspiel.State) -> str:
    return str(state).partition("\n")[2]


def without_superko(
    state: pyspiel.State, moves: dict[str, int], seen: set[tuple[int, str]], notes: Counter[str]
) -> dict[str, int]:
    """OpenSpiel bans only the simple ko. It allows a longer cycle, and ends the game there."""

    def repeats(action: int) -> bool:
        after = state.child(action)
        return bool(after.is_terminal()) and (len(after.history()) % 2, board_of(after)) in seen

    kept = {move: action for move, action in moves.items() if move == "pass" or not repeats(action)}
    notes["moves that only zrf bans, by superko"] += len(moves) - len(kept)
    return kept


def compare(game: Game, record: Record, notes: Counter[str]) -> str | None:
    """Describes the first difference."""
    script = "moves\n" + "".join(f"{move}\nmoves\n" for move in record.played)
    run = subprocess.run([ZRF, "repl", *game.arguments], input=script, capture_output=True, text=True)
    # Each move is answered by a line that announces it, lines of status, and then the next list.
    answers = re.split(r"^.*\n(?=\w+ (?:to move|wins|loses)|Drawn)", run.stdout, flags=re.MULTILINE)
    for index, theirs in enumerate(record.legal):
        lines = answers[index].splitlines() if index < len(answers) else []
        ours = {game.ours(line) for line in lines if not re.search(r":|\.$", line)}
        if ours and not theirs and record.has_entered:
            notes["games that OpenSpiel ended for an entering king"] += 1
            return None
        if ours != theirs:
            return f"only zrf has {sorted(ours - theirs)}, only OpenSpiel {sorted(theirs - ours)}, after {index} moves"
    ending = ENDING.search(answers[-1])
    result = ending and (ending[1] or "draw")
    if record.result is not None:
        if result != record.result:
            return f"zrf's result is {result}, and OpenSpiel's {record.result}"
        notes["results agree"] += 1
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(GAMES), help=f"of {', '.join(GAMES)}")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--max-moves", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    differences = 0
    for name in args.names:
        game, dice, notes = GAMES[name], random.Random(args.seed), Counter[str]()
        peer = pyspiel.load_game(game.peer)
        for _ in range(args.games):
            record = random_game(game, peer, dice, args.max_moves, notes)
            if difference := compare(game, record, notes):
                print(f"{name}: {difference}: {'; '.join(record.played)}")
                differences += 1
                continue
            notes.update({"games with the same moves": 1, "positions": len(record.legal)})
        print(f"{name}: " + ", ".join(f"{count} {what}" for what, count in notes.most_common() if count), flush=True)
    sys.exit(differences > 0)


if __name__ == "__main__":
    main()
