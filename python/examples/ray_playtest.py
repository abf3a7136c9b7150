"""Spreads a playtest over a Ray cluster, which is a local one unless RAY_ADDRESS names another."""

import ray

import zrf


def part(seed: int) -> zrf.Playtest:
    return zrf.playtest("breakthrough", 500, seed=seed, threads=1)


if __name__ == "__main__":
    whole = zrf.merge(ray.get([ray.remote(part).remote(seed) for seed in range(8)]))
    print(whole.report["games"], "games:", whole.report["results"])
