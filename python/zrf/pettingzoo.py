"""Games as environments of PettingZoo."""

from os import PathLike
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from ._zrf import CHANCE, Game


class Env(AECEnv):
    """The dice throw themselves. A game is truncated after `max_moves`."""

    metadata = {"name": "zrf_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, start: Game, max_moves: int, render_mode: str | None) -> None:
        super().__init__()
        self._start, self._max_moves, self.render_mode = start, max_moves, render_mode
        self._dice = np.random.default_rng()
        self.possible_agents = [f"player_{seat}" for seat in range(len(start.players))]
        self.action_spaces = {agent: spaces.Discrete(start.num_actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(-(2.0**31), 2.0**32, start.observation_shape, np.float32),
                action_mask=spaces.Box(0, 1, (start.num_actions,), np.int8),
            )
            for agent in self.possible_agents
        }

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        if seed is not None:
            self._dice = np.random.default_rng(seed)
        self.game, self._moves = self._start.clone(), 0
        self.agents = list(self.possible_agents)
        self.agent_selection = self.agents[0]
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._cumulative_rewards = dict.fromkeys(self.agents, 0)
        self._come_to_choice()

    def step(self, action: int | None) -> None:
        if action is None or self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        self.game.apply(int(action))
        self._moves += 1
        self._come_to_choice()

    def _come_to_choice(self) -> None:
        while self.game.current_player == CHANCE and self._moves < self._max_moves:
            actions, odds = zip(*self.game.chance_outcomes(), strict=True)
            self.game.apply(int(self._dice.choice(actions, p=odds)))
            self._moves += 1
        is_over = self.game.is_terminal()
        self.rewards = dict(zip(self.agents, self.game.returns(), strict=True))
        self.terminations: dict[str, bool] = dict.fromkeys(self.agents, is_over)
        self.truncations: dict[str, bool] = dict.fromkeys(self.agents, not is_over and self._moves >= self._max_moves)
        if self.game.current_player >= 0:
            self.agent_selection = self.agents[self.game.current_player]
        self._accumulate_rewards()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat, mask = self.possible_agents.index(agent), np.zeros(self.game.num_actions, np.int8)
        if seat == self.game.current_player:
            mask[self.game.legal_actions()] = 1
        return {"observation": self.game.observation(seat), "action_mask": mask}

    def render(self) -> str:
        return str(self.game)

    def close(self) -> None:
        """There is nothing to release."""


def env(
    game: str | PathLike[str], *, variant: str | int | None = None, max_moves: int = 1000, render_mode: str | None = None
) -> Env:
    return Env(Game(game, variant), max_moves, render_mode)
