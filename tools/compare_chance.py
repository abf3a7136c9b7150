#!/usr/bin/env python3
"""Compares backgammon and Kuhn poker with OpenSpiel's (pip install open_spiel): turns, results and the speed of playouts."""

import argparse
import json
import random
import re
import subprocess
import sys
import time
from collections import Counter
from typing import Any

import pyspiel
from compare_open_spiel import ZRF

CARDS = ["Jack", "Queen", "King"]
PLAYERS = ["White", "Black"]
BAR, OFF = 25, 0
# Each player's checkers, by that player's own numbers of the points.
Board = tuple[tuple[int, ...], ...]


def zrf(*arguments: object) -> Any:
    return json.loads(subprocess.run([str(ZRF), *map(str, arguments), "--json"], capture_output=True, check=True).stdout)


def board_of(state: pyspiel.State) -> Board:
    """OpenSpiel counts its points from the first player's start."""
    text = str(state)

    def of_player(player: int, letter: str) -> tuple[int, ...]:
        points = [state.board(player, point - 1 if player else 24 - point) for point in range(1, 25)]
        on_bar = text.partition("Bar:")[2].partition("\n")[0].count(letter)
        return (15 - sum(points) - on_bar, *points, on_bar)

    return (of_player(0, "x"), of_player(1, "o"))


def position_text(board: Board, player: int, dice: list[int]) -> str:
    clauses = [f"(turn {PLAYERS[player]})"]
    for side, (name, counts) in enumerate(zip(PLAYERS, board, strict=True)):
        for point, count in enumerate(counts):
            at = {BAR: f"{name[0].lower()}-bar", OFF: f"{name[0].lower()}-off"}.get(point, 25 - point if side else point)
            clauses += [f"(pieces {name} Checker {at}) (beneath {at} {name} Checker {count - 1})"] if count else []
    clauses += [f"(counter dice-{face} {count})" for face, count in Counter(dice).items()]
    return f"(position 2 {' '.join(clauses)})"


def after(board: Board, player: int, step: str) -> Board:
    own, other = list(board[player]), list(board[1 - player])
    start, end = ({"bar": BAR, "off": OFF}.get(word) or int(word.replace("off", "0")) for word in step.strip("*").split("/"))
    own[start] -= 1
    own[end] += 1
    if step.endswith("*"):
        other[25 - end] -= 1
        other[BAR] += 1
    return (tuple(other), tuple(own)) if player else (tuple(own), tuple(other))


class Prompt:
    """One zrf, which is asked many questions."""

    def __init__(self) -> None:
        self.process = subprocess.Popen(
            [ZRF, "repl", "backgammon"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, lines: str) -> list[str]:
        assert self.process.stdin and self.process.stdout
        print(f"{lines}\nlevel", file=self.process.stdin, flush=True)
        answer = []
        while not (line := self.process.stdout.readline()).startswith("The computer"):
            answer.append(line.strip())
        return answer

    def ends(self, board: Board, player: int, most: int) -> set[Board]:
        """The boards that the next `most` steps can lead to. The position is as it was afterwards."""
        steps = [line for line in self.ask("moves") if "/" in line]
        found = set() if steps else {board}
        for step in steps:
            reached = after(board, player, step)
            answer = self.ask(step)
            if most == 1 or answer[-1] != f"{PLAYERS[player]} to move." or any("rolls" in line for line in answer):
                found.add(reached)
            else:
                found |= self.ends(reached, player, most - 1)
            self.ask("undo")
        return found


def backgammon(games: int) -> int:
    """OpenSpiel plays a double as two turns of two steps, so it is compared two steps at a time."""
    peer, chance, prompt = pyspiel.load_game("backgammon"), random.Random(1), Prompt()
    differences = turns = 0
    for _ in range(games):
        state = peer.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                dice = [int(digit) for digit in re.findall(r"Dice: (\d)(\d)", str(state))[0]]
                board, player = board_of(state), state.current_player()
                prompt.ask(f"position {position_text(board, player, dice)}")
                theirs = {board_of(state.child(action)) for action in state.legal_actions()}
                turns += 1
                if prompt.ends(board, player, 2) != theirs:
                    print("backgammon differs in", position_text(board, player, dice))
                    differences += 1
            state.apply_action(chance.choice(state.legal_actions()))
    print(f"backgammon: {games} games, {turns} turns, {differences} differences")
    return differences


def kuhn(state: pyspiel.State, played: list[str], views: dict[str, str]) -> int:
    """Compares the tree below a state, and returns its leaves. `views` has ours for each of their information states."""
    shown = zrf("show", "kuhn-poker", "--moves", "; ".join(played))
    if state.is_terminal():
        assert shown["points"] * (1 if shown["result"]["First"] == "win" else -1) == state.returns()[0], played
        return 1
    if state.is_chance_node():
        names = [f"?Dealer {CARDS[card]} {['first', 'second'][len(played)]}" for card in state.legal_actions()]
    else:
        names = ["fold", "call"] if played[-1] == "bet" else ["check", "bet"]
        assert views.setdefault(state.information_state_string(), json.dumps(shown)) == json.dumps(shown), played
    assert sorted(shown["moves"]) == sorted(names), played
    return sum(kuhn(state.child(it), [*played, name], views) for it, name in zip(state.legal_actions(), names, strict=True))


def playouts(games: int) -> None:
    peer, began = pyspiel.load_game("backgammon"), time.perf_counter()
    bots = [pyspiel.make_uniform_random_bot(player, 1) for player in (0, 1)]
    for seed in range(games):
        pyspiel.evaluate_bots(peer.new_initial_state(), bots, seed)
    theirs = time.perf_counter() - began
    ours = zrf("playtest", "backgammon", "--games", games, "--max-moves", 100_000, "--threads", 1, "--seed", 1)["seconds"]
    print(f"random games of backgammon: {games / ours:.0f} a second, {theirs / ours:.1f} times OpenSpiel's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    games = parser.parse_args().games
    playouts(1000)
    views: dict[str, str] = {}
    leaves = kuhn(pyspiel.load_game("kuhn_poker").new_initial_state(), [], views)
    print(f"Kuhn poker: {leaves} endings agree, and {len(views)} information states have {len(set(views.values()))} views")
    sys.exit(backgammon(games) > 0)


if __name__ == "__main__":
    main()
