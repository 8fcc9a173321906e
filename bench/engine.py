"""Engine steps a second: two players, random legal moves, deals included."""

import random
import time
from collections.abc import Iterator

from games.engine import apply, deal, legal_moves


def run() -> Iterator[str]:
    chance = random.Random(1)
    for _ in range(3):
        steps, began = 0, time.perf_counter()
        while (seconds := time.perf_counter() - began) < 4:
            state, _ = deal(2, f"{steps:x}")
            while state.turn is not None:
                state, _ = apply(state, chance.choice(legal_moves(state)))
                steps += 1
        yield f"{steps / seconds:,.0f} steps/s"
