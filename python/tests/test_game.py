import pickle
import random
import signal
import subprocess
import sys

import numpy as np
import pytest

import zrf


def perft(game, depth):
    if depth == 0:
        return 1
    total = 0
    for action in game.legal_actions():
        game.apply(action)
        total += perft(game, depth - 1)
        game.undo()
    return total


def play_at_random(game, moves, seed=1):
    dice = random.Random(seed)
    while moves > 0 and not game.is_terminal():
        yield game
        game.apply(dice.choice(game.legal_actions()))
        moves -= 1


def test_each_move_has_one_action():
    assert perft(zrf.Game("chess", position="n1n5/PPPk4/8/8/8/8/4Kppp/5N1N b - - 0 1"), 3) == 9483
    assert zrf.Game("tic-tac-toe").num_actions == 9


@pytest.mark.parametrize("name", ["breakthrough", "go", "amazons", "minishogi", "reversi"])
def test_an_action_means_the_same_move_in_every_position(name):
    meanings = {}
    for seed in range(5):
        for game in play_at_random(zrf.Game(name), 80, seed):
            for action in game.legal_actions():
                squares = [word for word in game.action_to_string(action).split() if word[-1].isdigit()]
                assert meanings.setdefault(action, squares) == squares


def test_a_win_and_the_odds_of_dice():
    game = zrf.Game("chess")
    for move in ["f3", "e5", "g4", "Qh4#"]:
        game.play(move)
    assert (game.current_player, game.returns()) == (zrf.TERMINAL, [-1, 1])
    ur = zrf.Game("ur")
    assert ur.current_player == zrf.CHANCE
    ways = {ur.action_to_string(it): 16 * odds for it, odds in ur.chance_outcomes()}
    assert ways == {"0": 1, "1": 4, "2": 6, "3": 4, "4": 1}


def test_an_observation_has_only_what_its_player_sees():
    games = [zrf.Game("dark-chess"), zrf.Game("dark-chess")]
    for game, move in zip(games, ["a2-a3", "h2-h3"], strict=True):
        game.play(move)
    assert np.array_equal(games[0].observation(1), games[1].observation(1))
    assert games[0].observation(0)[games[0].plane_names.index("White Pawn"), 5, 0] == 1


@pytest.mark.parametrize("name", zrf.built_in_games())
def test_a_game_can_be_pickled_and_drawn(name):
    game = zrf.Game(name)
    list(play_at_random(game, 20))
    copy = pickle.loads(pickle.dumps(game))
    assert (str(copy), copy.legal_actions()) == (str(game), game.legal_actions())
    assert "<svg" in game._repr_svg_()


def test_mistakes_are_named(tmp_path):
    (tmp_path / "a.zrf").write_text('(game (extends "chess") (titel "A"))')
    with pytest.raises(zrf.Error, match=r"a\.zrf:1"):
        zrf.Game(tmp_path / "a.zrf")
    with pytest.raises(zrf.Error, match="not legal"):
        zrf.Game("chess").apply(-1)


def test_a_batch_agrees_with_single_games():
    batch, start = zrf.Batch("connect-four", 200, seed=1), zrf.Game("connect-four")
    games, ended = [start.clone() for _ in range(200)], 0
    for _ in range(40):
        actions = batch.random_actions()
        batch.step(actions)
        for index, game in enumerate(games):
            game.apply(actions[index])
            assert (batch.done[index], list(batch.rewards[index])) == (game.is_terminal(), game.returns())
            if game.is_terminal():
                game = games[index] = start.clone()
                ended += 1
            assert np.array_equal(batch.observations[index], game.observation(batch.players[index]))
            assert list(np.flatnonzero(batch.masks[index])) == game.legal_actions()
    assert ended > 100
    with pytest.raises(zrf.Error, match="not legal in game 0"):
        batch.step([-1] * 200)


def test_the_opponent_the_solver_and_playtests():
    game = zrf.Game("chess", position="kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1")
    assert game.action_to_string(game.best_action(nodes=20_000)) == game.solve()[0] == "Ra6"
    parts = [pickle.loads(pickle.dumps(zrf.playtest("tic-tac-toe", 50, seed=seed))) for seed in (1, 2)]
    assert zrf.merge(parts).report["games"] == 100


def test_ctrl_c_stops_the_opponent():
    # A job in the background inherits a SIGINT that is ignored.
    script = "import signal, zrf; signal.signal(signal.SIGINT, signal.default_int_handler); "
    script += "game = zrf.Game('chess'); print(flush=True); game.best_action(time=90)"
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.readline()
        with pytest.raises(subprocess.TimeoutExpired):
            child.wait(0.5)
        child.send_signal(signal.SIGINT)
        assert b"KeyboardInterrupt" in child.communicate(timeout=60)[1]
