"""Any board game or puzzle written in ZRF, as a fast environment."""

import importlib
from types import ModuleType

from ._zrf import CHANCE, TERMINAL, Batch, Error, Game, built_in_games
from .playtests import Playtest, merge, playtest

__all__ = ["CHANCE", "TERMINAL", "Batch", "Error", "Game", "Playtest", "built_in_games", "merge", "playtest"]


def __getattr__(name: str) -> ModuleType:
    """The adapters need packages of their own, so each is imported when it is first used."""
    if name not in ("pettingzoo", "open_spiel"):
        raise AttributeError(f"module 'zrf' has no attribute {name!r}")
    return importlib.import_module(f".{name}", __name__)
