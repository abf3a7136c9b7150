"""Games for OpenSpiel. Importing this registers them as `zrf(game=…)`."""

from os import PathLike, fspath
from typing import Any

import numpy as np
import pyspiel

from ._zrf import Game

_DEFAULTS: dict[str, Any] = {"game": "chess", "variant": "", "max_moves": 1000}
# Rules do not state their highest stake.
_HIGHEST_STAKE = 1000.0


def _type(game: Game) -> Any:
    kinds, seats = pyspiel.GameType, len(game.players)
    information = kinds.Information
    return kinds(
        short_name="zrf",
        long_name=game.title,
        dynamics=kinds.Dynamics.SEQUENTIAL,
        chance_mode=kinds.ChanceMode.EXPLICIT_STOCHASTIC if game.has_chance else kinds.ChanceMode.DETERMINISTIC,
        information=information.IMPERFECT_INFORMATION if game.has_hidden_information else information.PERFECT_INFORMATION,
        utility=kinds.Utility.ZERO_SUM if seats == 2 else kinds.Utility.GENERAL_SUM,
        reward_model=kinds.RewardModel.TERMINAL,
        max_num_players=seats,
        min_num_players=seats,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=False,
        provides_observation_tensor=True,
        parameter_specification=_DEFAULTS,
    )


class SpielGame(pyspiel.Game):
    """A game is drawn after `max_moves`."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        params = _DEFAULTS | (params or {})
        self.start = start = Game(params["game"], params["variant"] or None)
        most = _HIGHEST_STAKE if start.has_stakes else 1.0
        info = pyspiel.GameInfo(
            num_distinct_actions=start.num_actions,
            max_chance_outcomes=start.num_actions if start.has_chance else 0,
            num_players=len(start.players),
            min_utility=-most,
            max_utility=most,
            utility_sum=0.0 if len(start.players) == 2 else None,
            max_game_length=params["max_moves"],
        )
        super().__init__(_type(start), info, params)

    def new_initial_state(self) -> "State":
        return State(self)

    def max_chance_nodes_in_history(self) -> int:
        return int(self.max_game_length()) if self.start.has_chance else 0

    def make_py_observer(self, kind: Any = None, params: Any = None) -> "_Observer":
        return _Observer(self.start)


class State(pyspiel.State):
    def __init__(self, game: SpielGame) -> None:
        super().__init__(game)
        self.zrf, self._moves_left = game.start.clone(), int(game.max_game_length())

    def current_player(self) -> int:
        return self.zrf.current_player if self._moves_left > 0 else int(pyspiel.PlayerId.TERMINAL)

    def is_terminal(self) -> bool:
        return self._moves_left == 0 or self.zrf.is_terminal()

    def _legal_actions(self, player: int) -> list[int]:
        return self.zrf.legal_actions()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        return self.zrf.chance_outcomes()

    def _apply_action(self, action: int) -> None:
        self.zrf.apply(action)
        self._moves_left -= 1

    def _action_to_string(self, player: int, action: int) -> str:
        return self.zrf.action_to_string(action) if action in self.zrf.legal_actions() else f"action {action}"

    def returns(self) -> list[float]:
        points = self.zrf.points()
        # Where both lose, or both win, neither has done better.
        return [0.0, 0.0] if len(points) == 2 and sum(points) != 0 else [float(it) for it in points]

    def __str__(self) -> str:
        return str(self.zrf)


class _Observer:
    def __init__(self, game: Game) -> None:
        self.tensor = np.zeros(np.prod(game.observation_shape), np.float32)
        self.dict = {"observation": self.tensor.reshape(game.observation_shape)}

    def set_from(self, state: State, player: int) -> None:
        self.dict["observation"][...] = state.zrf.observation(player)

    def string_from(self, state: State, player: int) -> str:
        return state.zrf.information_state(player)


def load(game: str | PathLike[str], *, variant: str | int = "", max_moves: int = 1000) -> SpielGame:
    return SpielGame({"game": fspath(game), "variant": str(variant), "max_moves": max_moves})


pyspiel.register_game(_type(Game("chess")), SpielGame)
