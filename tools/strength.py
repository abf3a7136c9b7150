#!/usr/bin/env python3
"""Plays the matches of docs/opponent.md with a release build, on one thread for each player."""

import argparse
import json
import random
import shlex
import statistics
import subprocess
from typing import Any, NamedTuple

from timing import ROOT, ZRF, build, installed

ENGINES = {
    "fairymax": ["chess", "janus"],
    "sjaakii": ["janus", "xiangqi", "shogi"],
    "fairy-stockfish": ["janus", "xiangqi", "crazyhouse", "breakthrough"],
}
PANEL = ["chess", "breakthrough", "amazons", "hex", "reversi", "connect-four", "english-draughts", "oware"]
ALPHA_BETA_GAMES = ["chess", "xiangqi", "breakthrough", "english-draughts", "connect-four"]
FEATURES = {
    **dict.fromkeys(["table", "quiescence", "history", "reductions"], ALPHA_BETA_GAMES),
    **dict.fromkeys(["null-move", "futility"], ["chess", "xiangqi", "minishogi", "breakthrough"]),
    "territory": ["amazons"],
    "connection": ["hex", "tak"],
    **dict.fromkeys(["rave", "reuse"], ["hex", "go", "connect-four", "breakthrough"]),
}


class Record(NamedTuple):
    wins: int = 0
    losses: int = 0
    # With the games that were stopped.
    draws: int = 0
    forfeits_won: int = 0

    def score(self) -> float:
        return (self.wins + self.draws / 2) / (self.wins + self.losses + self.draws)

    def __str__(self) -> str:
        forfeits = f" ({self.forfeits_won} won by forfeit)" if self.forfeits_won else ""
        return f"{self.score():4.0%}  +{self.wins} -{self.losses} ={self.draws}{forfeits}"


def zrf(*arguments: object) -> Any:
    command = [str(ZRF), *map(str, arguments), "--threads", "1", "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def match(game: str, ours: str, theirs: str, games: int, *options: object) -> Record:
    players = ["--player", ours, "--player", theirs]
    own, other = zrf("playtest", game, *players, "--games", games, "--rotate", "--seed", 1, *options)["players"]
    return Record(own["win"], own["loss"], own["draw"] + own["stopped"], other["forfeits"])


def is_duel(game: str) -> bool:
    """Whether two players have a game to play."""
    try:
        tried = zrf("playtest", game, "--games", 1, "--max-moves", 2)
    except subprocess.CalledProcessError:
        return False
    return len(tried["results"]) == 2 and tried["moves"] == 2


def against_random(args: argparse.Namespace) -> None:
    scores = []
    for game in filter(is_duel, args.only or [entry["name"] for entry in zrf("list")]):
        try:
            record = match(game, f"ai:{args.time or '50ms'}", "random", args.games, "--max-moves", args.max_moves)
        except subprocess.CalledProcessError:
            print(f"fails  {game}", flush=True)
            continue
        scores.append(record.score())
        print(f"{record}  {game}", flush=True)
    print(f"mean of {len(scores)} games: {statistics.mean(scores):.1%}")


def janus_for_sjaak() -> str:
    """Sjaak II does not come with Janus. The values are the usual ones for a board of ten files."""
    leap, diagonal, straight = "Move: leap (2,1)", "Move: slide (D,A)", "Move: slide (H,V)"
    officers = [("Knight", "N", 300, [leap]), ("Bishop", "B", 350, [diagonal]), ("Rook", "R", 500, [straight])]
    officers += [("Janus", "J", 850, [leap, diagonal]), ("Queen", "Q", 950, ["Move: slide (D,A,H,V)"])]
    start = f"rjnbkqbnjr/{'p' * 10}/10/10/10/10/{'P' * 10}/RJNBKQBNJR w KQkq -"
    lines = ["Variant: janus (10x8)", "Board: 10x8", f'FEN: "{start}"', 'XBoard pieces: "PNBRQ..JKpnbrq..jk"']
    lines += [f"Zone: row{rank} = " + ",".join(f"{file}{rank}" for file in "abcdefghij") for rank in (1, 2, 7, 8)]
    for name, letter, value, moves in officers:
        lines += [f"Piece: {name}", *moves, f'Symbol: "{letter}", "{letter},{letter.lower()}"', f"Value: {value}"]
    lines += ["Piece: King", "Move: leap (0,1)|(1,1)", 'Symbol: "K", "K,k"', "Flags: royal"]
    for side, rank in ("white", 1), ("black", 8):
        lines += [f"Castle: {side} e{rank}-{king}{rank} with {rook}{rank}" for king, rook in ("ij", "ba")]
    lines += ["Piece: Pawn", "Move: step N", "Capture: step NE,NW", "Special: row2, row7, step 2N", 'Symbol: " ", "P,p"']
    lines += ["Flags: set_ep,take_ep", 'Promotion: row8, row1, "QJRBN"', "Value: 100"]
    return "\n".join([*lines, "Rule: checkmate = win", "Rule: stalemate = draw", "Rule: repeat3 = draw", ""])


def against_engines(args: argparse.Namespace) -> None:
    variants = ROOT / "target" / "sjaak-janus.txt"
    variants.write_text(janus_for_sjaak())
    for engine, games in ENGINES.items():
        for game in games if not args.only or engine in args.only else []:
            theirs = f"xboard:{installed(engine)}" + (f" '{variants}'" if (engine, game) == ("sjaakii", "janus") else "")
            record = match(game, args.player, theirs, args.games, "--clock", args.clock, "--max-moves", 400)
            print(f"{record}  {game} against {engine}", flush=True)


def against_open_spiel(args: argparse.Namespace) -> None:
    import pyspiel
    from compare_open_spiel import GAMES

    milliseconds = int((args.time or "100ms").removesuffix("ms"))
    for name in args.only or ["hex", "go"]:
        game, results = GAMES[name], []
        rules = pyspiel.load_game(game.peer)
        for number in range(args.games):
            seed, our_side = divmod(number, 2)
            evaluator, policy = pyspiel.RandomRolloutEvaluator(1, seed), pyspiel.ChildSelectionPolicy.UCT
            bot = pyspiel.MCTSBot(rules, evaluator, 1.4, 10**9, 500, True, seed, False, policy, milliseconds / 1000)
            state, dice = rules.new_initial_state(), random.Random(seed)
            played: list[str] = []
            while not state.is_terminal():
                actions = {game.theirs(state, action): action for action in state.legal_actions()}
                position = [*game.arguments, "--moves", "; ".join(played)]
                if len(played) < 2:
                    move = dice.choice([move for move in actions if move != "pass"])
                elif state.current_player() == our_side:
                    move = game.ours(zrf("best", *position, "--time", f"{milliseconds}ms")["move"])
                else:
                    move = game.theirs(state, bot.step(state))
                    # OpenSpiel knows no superko.
                    move = move if move in map(game.ours, zrf("moves", *position)) else "pass"
                state.apply_action(actions[move])
                played.append(move)
            results.append(state.returns()[our_side])
        print(f"{Record(results.count(1), results.count(-1), results.count(0))}  {name}", flush=True)


def features(args: argparse.Namespace) -> None:
    """By nodes, so that the same games are played on every machine."""
    for feature in args.only or FEATURES:
        # Reductions begin three turns deep, so a short search hardly uses them.
        nodes = 20_000 if feature in ("rave", "reuse", "reductions", "connection") else 3_000
        player = f"ai:nodes={nodes}" + (",search=mcts" if feature in ("rave", "reuse") else "")
        lesser = f"{player},without={feature}"
        options = ["--max-moves", 300, *(["--sprt", args.sprt] if args.sprt else [])]
        records = [match(game, player, lesser, args.games, *options) for game in FEATURES[feature]]
        each = ", ".join(f"{game} {record.score():.0%}" for game, record in zip(FEATURES[feature], records, strict=True))
        print(f"{Record(*map(sum, zip(*records, strict=True)))}  {feature}: {each}", flush=True)


def against_build(args: argparse.Namespace) -> None:
    """A change is kept if it gains on the panel."""
    for game in args.only or PANEL:
        players = [f"xboard:{shlex.quote(str(program))} xboard {game}" for program in (ZRF, args.other)]
        options = ["--clock", args.clock, "--max-moves", 400, *(["--sprt", args.sprt] if args.sprt else [])]
        print(f"{match(game, players[0], players[1], args.games, *options)}  {game}", flush=True)


def main() -> None:
    kinds = {"random": against_random, "engines": against_engines, "open-spiel": against_open_spiel, "features": features}
    kinds["build"] = against_build
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=kinds)
    parser.add_argument("only", nargs="*", help="just these games or rules files, engines, or features")
    parser.add_argument("--games", type=int, default=20, help="for each match, half of them on each side")
    parser.add_argument("--time", help="for each move against random play or OpenSpiel, as in 50ms")
    parser.add_argument("--max-moves", type=int, default=1000, help="against random play")
    # XBoard's protocol gives the increment in whole seconds, and some engines misjudge a fraction.
    parser.add_argument("--clock", default="10s+0s", help="against engines")
    parser.add_argument("--player", default="ai", help="against engines, as in ai:no-hints")
    parser.add_argument("--other", help="for `build`: another zrf, to play on a panel of unlike games")
    parser.add_argument("--sprt", help="for `build` and `features`: end each match once it is decided, as in 0,30")
    args = parser.parse_intermixed_args()
    build()
    kinds[args.kind](args)


if __name__ == "__main__":
    main()
