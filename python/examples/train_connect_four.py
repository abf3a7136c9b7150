"""Trains a small network to play Connect Four, by policy gradients in self-play. It needs only NumPy."""

import numpy as np
from numpy.typing import NDArray

import zrf

Array = NDArray[np.float32]
GAME, GAMES, STEPS, ROUNDS = "connect-four", 512, 42, 200
HIDDEN, RATE, DISCOUNT = 128, 0.002, 0.85
dice = np.random.default_rng(1)


def features(batch: zrf.Batch) -> Array:
    """The discs of the player to move, and then the other's."""
    discs = batch.observations[:, :2]
    return np.where(batch.players[:, None, None, None] == 0, discs, discs[:, ::-1]).reshape(len(batch), -1)


def policy(weights: list[Array], inputs: Array, masks: NDArray[np.bool_]) -> tuple[Array, Array]:
    hidden = np.maximum(inputs @ weights[0] + weights[1], 0)
    scores = np.where(masks, hidden @ weights[2], -1e9)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return hidden, odds / odds.sum(axis=1, keepdims=True)


def gradients(weights: list[Array], batch: zrf.Batch) -> list[Array]:
    steps = []
    for _ in range(STEPS):
        inputs, movers = features(batch), batch.players.copy()
        hidden, odds = policy(weights, inputs, batch.masks)
        actions = np.where(batch.masks, np.log(odds + 1e-12) + dice.gumbel(size=odds.shape), -np.inf).argmax(axis=1)
        batch.step(actions)
        odds[np.arange(GAMES), actions] -= 1
        steps.append((inputs, hidden, odds, batch.rewards[np.arange(GAMES), movers], batch.done.copy()))
    totals, worth = [np.zeros_like(it) for it in weights], np.zeros(GAMES, np.float32)
    for inputs, hidden, slope, rewards, done in reversed(steps):
        # What is good for the next player is bad for this one.
        worth = np.where(done, rewards, -DISCOUNT * worth)
        slope *= worth[:, None]
        inner = (slope @ weights[2].T) * (hidden > 0)
        for total, part in zip(totals, [inputs.T @ inner, inner.sum(axis=0), hidden.T @ slope], strict=True):
            total += part
    return totals


def score_against_random(weights: list[Array]) -> float:
    batch, seats = zrf.Batch(GAME, 1000, seed=2), np.arange(1000) % 2
    rewards: list[float] = []
    for _ in range(STEPS):
        own = policy(weights, features(batch), batch.masks)[1].argmax(axis=1)
        batch.step(np.where(batch.players == seats, own, batch.random_actions()))
        rewards.extend(batch.rewards[np.arange(1000), seats][batch.done])
    return float(np.mean(rewards) + 1) / 2


def main() -> None:
    batch = zrf.Batch(GAME, GAMES, seed=1)
    shapes = [(features(batch).shape[1], HIDDEN), (HIDDEN,), (HIDDEN, batch.masks.shape[1])]
    weights = [dice.normal(0, 0.1, shape).astype(np.float32) for shape in shapes]
    sizes = [np.ones_like(it) for it in weights]
    for done in range(ROUNDS + 1):
        if done % 100 == 0:
            print(f"After {done} rounds it scores {score_against_random(weights):.0%} against random play.")
        for weight, size, gradient in zip(weights, sizes, gradients(weights, batch), strict=True):
            size += 0.1 * (gradient**2 - size)
            weight -= RATE * gradient / (np.sqrt(size) + 1e-6)


if __name__ == "__main__":
    main()
