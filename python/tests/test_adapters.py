import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, mcts
from pettingzoo.test import api_test, seed_test

import zrf


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", zrf.built_in_games())
def test_pettingzoo_accepts(name):
    api_test(zrf.pettingzoo.env(name, max_moves=100), num_cycles=50)
    seed_test(lambda: zrf.pettingzoo.env(name, max_moves=100), num_cycles=50)


@pytest.mark.parametrize("name", zrf.built_in_games())
def test_open_spiel_accepts(name):
    pyspiel.random_sim_test(zrf.open_spiel.load(name, max_moves=30), num_sims=1, serialize=False, verbose=False)


def test_cfr_finds_the_value_of_kuhn_poker():
    game = zrf.open_spiel.load("kuhn-poker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(200):
        solver.evaluate_and_update_policy()
    value = expected_game_score.policy_value(game.new_initial_state(), [solver.average_policy()] * 2)[0]
    assert value == pytest.approx(-1 / 18, abs=1e-3)


def test_mcts_takes_a_win():
    game, dice = zrf.open_spiel.load("tic-tac-toe"), np.random.RandomState(1)
    state = game.new_initial_state()
    for square in ["a1", "b1", "a2", "b2"]:
        state.apply_action(next(it for it in state.legal_actions() if state.action_to_string(it).endswith(square)))
    bot = mcts.MCTSBot(game, 2, 200, mcts.RandomRolloutEvaluator(1, dice), random_state=dice)
    assert state.action_to_string(bot.step(state)).endswith("a3")
