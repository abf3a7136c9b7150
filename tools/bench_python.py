#!/usr/bin/env python3
"""Random steps a second from Python, each with its observation: zrf beside OpenSpiel and Pgx."""

import random
import time
from collections.abc import Callable
from typing import Any

import jax
import pgx
import pyspiel
from pgx.experimental import act_randomly, auto_reset

import zrf

SIZE, SECONDS = 4096, 2
# Our name, OpenSpiel's and Pgx's.
GAMES = [
    ("chess", "chess", "chess"),
    ("connect-four", "connect_four", "connect_four"),
    ("breakthrough", "breakthrough", None),
    ("hex", "hex", "hex"),
    ("go", "go(board_size=9)", "go_9x9"),
]


def rate(step: Callable[[], object], size: int = 1) -> float:
    step()
    began, count = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - began) < SECONDS:
        step()
        count += size
    return count / elapsed


def one_at_a_time(start: Any, apply: str, observe: Callable[[Any], object]) -> float:
    state = start.clone()

    def step() -> None:
        nonlocal state
        observe(state)
        getattr(state, apply)(random.choice(state.legal_actions()))
        if state.is_terminal():
            state = start.clone()

    return rate(step)


def in_a_batch(name: str) -> float:
    batch = zrf.Batch(name, SIZE)
    for _ in range(40):
        batch.step(batch.random_actions())
    return rate(lambda: batch.step(batch.random_actions()), SIZE)


def in_pgx(name: str) -> float:
    env, key = pgx.make(name), jax.random.PRNGKey(1)
    states, advance = jax.vmap(env.init)(jax.random.split(key, SIZE)), jax.vmap(auto_reset(env.step, env.init))
    compiled = jax.jit(lambda now, key: advance(now, act_randomly(key, now.legal_action_mask), jax.random.split(key, SIZE)))

    def step() -> None:
        nonlocal states, key
        key = jax.random.fold_in(key, 1)
        states = jax.block_until_ready(compiled(states, key))

    return rate(step, SIZE)


def main() -> None:
    print("| Game | OpenSpiel | `Game` | `Batch` | Pgx |\n| --- | --- | --- | --- | --- |")
    for ours, theirs, other in GAMES:
        peer = one_at_a_time(
            pyspiel.load_game(theirs).new_initial_state(), "apply_action", lambda it: it.observation_tensor(0)
        )
        rates = [
            one_at_a_time(zrf.Game(ours), "apply", lambda it: it.observation(0)),
            in_a_batch(ours),
            other and in_pgx(other),
        ]
        print(
            f"| {ours} | {peer:,.0f} |",
            " | ".join(f"{it / peer:.1f}×" if isinstance(it, float) else "" for it in rates),
            "|",
        )


if __name__ == "__main__":
    main()
