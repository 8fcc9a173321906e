"""Tune the strong level's weights from zero: ``python -m games.bots.tune duel`` (or ``crowd``).

A learner picks among the strong level's candidates by softmax of their scores. Policy gradient then moves the weights
towards the choices after which a critic, who sees every hand, thought better of the learner's chances.
"""

import argparse
import json
import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import exp, sqrt
from operator import mul
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from games.engine import COLOR, FACE, HOUSE, OFFICIAL, Event, Move, Rules, State, View, apply, deal, view

from . import choose
from .features import Features, Situation, features, situation
from .seat import with_uno
from .shape import RETURNING, shape
from .strong import WEIGHTS_FILE, Weights, candidates, worth_in

GAMES = {"duel": 90_000, "crowd": 75_000}
BATCH = 100  # rounds between updates
STEP = 0.06  # Adam's first step size; it falls to zero
CRITIC_STEP = 0.002
TRACE = 0.75  # how far credit reaches back: lower trusts the critic more and the noisy result less
_TABLES = (HOUSE,) * 16 + (OFFICIAL,) * 3 + (replace(HOUSE, seven_zero=True, stacking="mixed"),)
_OPPONENTS = ("random", "random", "casual")

Facts: TypeAlias = list[tuple[object, ...]]


class Choice(NamedTuple):
    situation: Situation
    slope: list[float]  # of the choice's log probability, by feature
    facts: Facts


def facts(state: State, seen: View) -> Facts:
    """What the critic knows of a position. Its estimate is the sum of a learnt value for each."""
    hand, other = seen.hand, state.hands[seen.neighbour(1)]
    held = shape(hand, RETURNING, state.rules.pairs)
    own, theirs = min(len(hand), 9), min(len(other), 7)
    few, threat, stops = min(own, 5), min(theirs, 4), min(held.stops, 6)
    fewest = min(count for seat, count in enumerate(seen.counts) if seat != seen.seat)
    faces, their_faces = [FACE[card] for card in hand], [FACE[card] for card in other]
    colored_play = any(move.card and COLOR[move.card] for move in seen.moves)
    return [
        ("table", state.rules.target, len(seen.counts), min(fewest, 5)),
        ("match", state.rules.target, few, threat),
        ("sizes", own, theirs),
        ("stops", stops, threat),
        ("blacks", min(held.lengths[None], 2), stops, colored_play),
        ("run", any(move.card in held.openers for move in seen.moves), bool(held.openers)),
        ("colors", held.colors, few),
        ("lone", held.lone_actions),
        ("bridges", min(held.bridges, 4)),
        ("pending", state.pending),
        *((face, min(faces.count(face), 2), threat) for face in ("draw2", "wild", "wild4")),
        ("their blacks", min(their_faces.count("wild") + their_faces.count("wild4"), 2), threat),
        ("their draw2", "draw2" in their_faces, "draw2" in faces),
        ("their color", any(COLOR[card] == state.color for card in other), threat),
    ]


class Learner:
    def __init__(self, rng: random.Random) -> None:
        self.rng = rng
        self.weights, self._mean, self._square = (
            {name: [0.0] * len(Situation._fields) for name in Features._fields} for _ in range(3)
        )
        self._critic: defaultdict[tuple[object, ...], float] = defaultdict(float)
        self._worth: dict[Situation, list[float]] = {}
        self._gradient: dict[Situation, list[float]] = {}
        self._updates = 0

    def play_round(self, opponents: Sequence[str], rules: Rules, seed: str) -> bool:
        """Play one round, learn from it, and say whether it was won."""
        players = len(opponents) + 1
        own = self.rng.randrange(players)
        state, events = deal(players, seed, rules)
        log: list[Event] = []
        choices: list[Choice] = []
        while not state.rounds and (seat := state.turn) is not None:
            log += [event.seen_by(own) for event in events]
            seen = view(state, seat)
            if seat == own:
                move = with_uno(seen, self._try(state, seen, log, choices))
            else:
                move = choose(opponents[seat - 1 if seat > own else seat], seen, (), self.rng)
            state, events = apply(state, move)
        winner, held = state.rounds[0]
        reward = (winner == own) - 1 / players
        if rules.target:
            # A match is won on points: those scored, against those handed to one of the rivals.
            reward = (sum(held) if winner == own else -sum(held) / (players - 1)) / (100 * players)
        self._credit(choices, reward)
        return winner == own

    def _try(self, state: State, seen: View, log: Sequence[Event], choices: list[Choice]) -> Move:
        moves = candidates(seen, log)
        if len(moves) == 1:
            return moves[0]
        now, described = situation(seen), features(seen, log, moves)
        if now not in self._worth:
            self._worth[now] = worth_in(self.weights, now)
        scores = [sum(map(mul, self._worth[now], row)) for row in described]
        best = max(scores)
        odds = [exp(score - best) for score in scores]
        total = sum(odds)
        [picked] = self.rng.choices(range(len(moves)), odds)
        slope = [0.0] * len(Features._fields)
        for place, row in enumerate(described):
            surprise = (place == picked) - odds[place] / total
            if abs(surprise) > 1e-3:
                slope = [so_far + surprise * value for so_far, value in zip(slope, row, strict=True)]
        choices.append(Choice(now, slope, facts(state, seen)))
        return moves[picked]

    def _credit(self, choices: Sequence[Choice], reward: float) -> None:
        outlook = reward
        for choice in reversed(choices):
            expected = sum(map(self._critic.__getitem__, choice.facts))
            gain = outlook - expected
            for fact in choice.facts:
                self._critic[fact] += CRITIC_STEP * gain
            gradient = self._gradient.get(choice.situation) or [0.0] * len(choice.slope)
            self._gradient[choice.situation] = [a + gain * b for a, b in zip(gradient, choice.slope, strict=True)]
            outlook = expected + TRACE * gain

    def update(self, step: float) -> None:
        """One step of Adam on what the rounds since the last have shown."""
        self._updates += 1
        for place, name in enumerate(Features._fields):
            mean, square = self._mean[name], self._square[name]
            for part in range(len(Situation._fields)):
                slope = sum(gradient[place] * now[part] for now, gradient in self._gradient.items())
                mean[part] += 0.1 * (slope - mean[part])
                square[part] += max(0.01, 1 / self._updates) * (slope**2 - square[part])
                # The constant keeps a feature that seldom matters from wandering on noise alone.
                self.weights[name][part] += step * mean[part] / (sqrt(square[part]) + 0.05)
        self._gradient.clear()
        self._worth.clear()


def tune(table: str, games: int, seed: str) -> Weights:
    rng = random.Random(f"{seed}/{table}")
    learner, won = Learner(rng), 0
    for number in range(1, games + 1):
        opponents = rng.choices(_OPPONENTS, k=1 if table == "duel" else rng.choice((2, 2, 3, 3, 4)))
        won += learner.play_round(opponents, rng.choice(_TABLES), f"{seed}/{table}/{number}")
        if number % BATCH == 0:
            learner.update(STEP * (1 - number / games))
        if number % 10_000 == 0:
            print(f"{number} of {games} rounds: won {won / 10_000:.1%} of the last 10,000", file=sys.stderr)
            won = 0
    return {name: [round(weight, 3) for weight in row] for name, row in learner.weights.items()}


def save(path: Path, table: str, weights: Weights) -> None:
    """Replace one table in the file, and keep the other."""
    tables = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    tables[table] = weights
    write_rows(path, dict(sorted(tables.items())))


def write_rows(path: Path, sections: dict[str, Any]) -> None:
    """Write JSON with each entry of a section on its own line, so that it reads and diffs well."""

    def written(section: Any) -> str:
        if not isinstance(section, dict):
            return json.dumps(section)
        return "{\n" + ",\n".join(f"    {json.dumps(key)}: {json.dumps(row)}" for key, row in section.items()) + "\n  }"

    path.write_text("{\n" + ",\n".join(f'  "{name}": {written(part)}' for name, part in sections.items()) + "\n}\n")


def main(argv: Sequence[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m games.bots.tune", description="Tune the strong bot's weights.")
    parser.add_argument("table", choices=GAMES, help="duel: two players; crowd: more")
    parser.add_argument("--games", type=int, help=f"rounds to learn from (default: {GAMES})")
    parser.add_argument("--seed", default="tune")
    parser.add_argument("--out", type=Path, default=WEIGHTS_FILE, help="default: the weights that the bot uses")
    args = parser.parse_args(argv)
    games = GAMES[args.table] if args.games is None else args.games
    if games < 2 * BATCH:
        parser.error(f"--games must be at least {2 * BATCH}")
    save(args.out, args.table, tune(args.table, games, args.seed))


if __name__ == "__main__":
    main(sys.argv[1:])
