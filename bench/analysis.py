"""The time to explain one game: its chances, turning points and second opinions."""

import time
from collections.abc import Iterator
from statistics import median

from games.analysis import rounds
from games.bots.arena import casual_round
from games.engine import HOUSE

GAMES = 200


def run() -> Iterator[str]:
    for players in (2, 4, 10):
        spans = []
        for number in range(GAMES):
            steps, began = list(casual_round(HOUSE, players, f"bench {number}")), time.perf_counter()
            rounds.course(steps, first=0)
            rounds.second_opinions(steps, start=0, first=0)
            spans.append(1000 * (time.perf_counter() - began))
        yield f"{players} players: median {median(spans):.0f} ms, slowest of {GAMES} {max(spans):.0f} ms"
