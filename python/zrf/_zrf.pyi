from os import PathLike
from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray

CHANCE: int
TERMINAL: int

class Error(ValueError):
    """A mistake in the rules, or in a move or position."""

def built_in_games() -> list[str]: ...
def run_command(words: list[str]) -> int: ...

@final
class Game:
    """A game in progress. `game` is a built-in name or a file, and `variant` a title or a number from 1."""

    def __new__(cls, game: str | PathLike[str], variant: str | int | None = None, position: str | None = None) -> Game: ...
    @property
    def title(self) -> str: ...
    @property
    def players(self) -> list[str]:
        """The name of each seat."""
    @property
    def has_chance(self) -> bool: ...
    @property
    def has_hidden_information(self) -> bool: ...
    @property
    def has_stakes(self) -> bool: ...
    @property
    def num_actions(self) -> int: ...
    @property
    def observation_shape(self) -> tuple[int, ...]: ...
    @property
    def plane_names(self) -> list[str]: ...
    @property
    def positions(self) -> list[str]: ...
    @property
    def links(self) -> list[tuple[int, int, str]]:
        """The board as a graph: from which position to which, and in what direction."""
    @property
    def current_player(self) -> int:
        """A seat from 0, or CHANCE or TERMINAL."""
    def legal_actions(self) -> list[int]: ...
    def chance_outcomes(self) -> list[tuple[int, float]]:
        """Each action of the dice, with its probability."""
    def apply(self, action: int) -> None: ...
    def play(self, text: str) -> None:
        """Plays a move in any notation."""
    def undo(self) -> None: ...
    def action_to_string(self, action: int) -> str:
        """The text of an action that is legal now."""
    def is_terminal(self) -> bool: ...
    def returns(self) -> list[int]:
        """1, 0 or -1 for each seat."""
    def points(self) -> list[int]:
        """The returns, times the stake of a game that has one."""
    def observation(self, player: int) -> NDArray[np.float32]: ...
    def information_state(self, player: int) -> str:
        """All that a seat has seen so far."""
    def best_action(
        self, *, time: float | None = None, nodes: int | None = None, level: int = 10, seed: int = 0, threads: int = 1
    ) -> int:
        """The opponent's choice. With no limit it thinks for a second."""
    def solve(self, *, time: float = 60.0, threads: int = 1) -> list[str] | None:
        """The moves of a win, or None if there is none. Raises TimeoutError if it cannot tell."""
    def clone(self) -> Game: ...

@final
class Batch:
    """Many games that are stepped together. Each step overwrites the arrays."""

    def __new__(
        cls,
        game: str | PathLike[str],
        size: int,
        *,
        seed: int = 0,
        variant: str | int | None = None,
        max_moves: int = 1000,
        threads: int | None = None,
    ) -> Batch: ...
    @property
    def observations(self) -> NDArray[np.float32]:
        """What the player to move sees."""
    @property
    def masks(self) -> NDArray[np.bool_]: ...
    @property
    def players(self) -> NDArray[np.int32]: ...
    @property
    def rewards(self) -> NDArray[np.float32]:
        """By game and seat, for the games that the last step ended."""
    @property
    def done(self) -> NDArray[np.bool_]:
        """Whether the last step ended a game. It has then begun again."""
    def reset(self) -> None: ...
    def step(self, actions: ArrayLike) -> None: ...
    def random_actions(self) -> NDArray[np.int64]: ...
    def __len__(self) -> int: ...
