"""A match's score, and how its last round ended."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils.translation import ngettext

from games import engine
from games.engine import Card, Cards, View


def points(count: int) -> str:
    return ngettext("%d point", "%d points", count) % count


class ScoreSheet(NamedTuple):
    round: int
    target: int
    totals: tuple[tuple[str, int], ...]
    rounds: tuple[tuple[int, str, int], ...]  # the newest first: its number, who won it, and their points


class RoundEnd(NamedTuple):
    number: int
    winner: str
    points: int
    top: Card
    target: int
    hands: tuple[tuple[str, Cards, int], ...]  # each player's name, last cards and total, the leader first


def score_sheet(view: View, names: Sequence[str]) -> ScoreSheet | None:
    if not view.rules.target:
        return None
    rounds = [(number, names[done.winner], sum(done.held)) for number, done in enumerate(view.rounds, 1)]
    return ScoreSheet(view.round, view.rules.target, tuple(zip(names, view.scores, strict=True)), tuple(rounds[::-1]))


def round_end(view: View, names: Sequence[str], top: Card, hands: Sequence[Cards]) -> RoundEnd:
    done = view.rounds[-1]
    rows = [(name, engine.in_deck_order(hands[seat]), view.scores[seat]) for seat, name in enumerate(names)]
    rows.sort(key=lambda row: -row[2])
    return RoundEnd(len(view.rounds), names[done.winner], sum(done.held), top, view.rules.target, tuple(rows))
