"""Engine steps a second: two players, random legal moves, deals included."""

import random
import time
from collections.abc import Iterator

from games.engine import apply, deal, legal_moves


def _steps_a_second(draws_by_choice: bool) -> float:
    choose = random.Random(1).choice
    steps, began = 0, time.perf_counter()
    while (seconds := time.perf_counter() - began) < 4:
        state, _ = deal(2, f"{steps:x}")
        while state.turn is not None:
            moves = legal_moves(state)
            if not draws_by_choice and moves[0].card:
                while not moves[-1].card:  # plays come first
                    moves.pop()
            state, _ = apply(state, choose(moves))
            steps += 1
    return steps / seconds


def run() -> Iterator[str]:
    for _ in range(3):
        any_move, forced = _steps_a_second(draws_by_choice=True), _steps_a_second(draws_by_choice=False)
        yield f"{any_move:,.0f} steps/s over all legal moves, {forced:,.0f} drawing only when nothing fits"
