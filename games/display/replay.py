"""A record, step by step."""

from collections.abc import Iterator, Sequence
from typing import Any

from games import engine
from games.engine import Event, Record, State

from . import charts, story
from .felt import felt, score_sheet

_CHECKPOINT_EVERY = 100
# A longer round is listed a page at a time.
LISTED_MOVES = 500


class Playback:
    """A record played through once, after which any step is at most a hundred moves' work away."""

    def __init__(self, record: Record, authors: Sequence[str] = ()) -> None:
        self.record, self.authors, self.last = record, authors, len(record.moves)
        self.checkpoints: list[tuple[State, list[Event]]] = []
        self.round_starts = [0]
        counts = []
        for number, (_, state, events) in enumerate(engine.steps(record)):
            if number % _CHECKPOINT_EVERY == 0:
                self.checkpoints.append((state, events))
            if number and any(event.kind == "deal" for event in events):
                self.round_starts.append(number)
            counts.append(bytes(map(len, state.hands)))
        self.chart = charts.chart(list(zip(*counts, strict=True)), low=0)

    def steps(self, first: int, last: int) -> Iterator[tuple[int, State, list[Event]]]:
        start = first - first % _CHECKPOINT_EVERY
        state, events = self.checkpoints[start // _CHECKPOINT_EVERY]
        for number in range(start, last + 1):
            if number > start:
                state, events = engine.apply(state, self.record.moves[number - 1])
            if number >= first:
                yield number, state, events

    def listed(self, step: int) -> tuple[int, int]:
        """The first and last step of the move list that holds this one."""
        start = max(number for number in self.round_starts if number <= step)
        end = min((number - 1 for number in self.round_starts if number > step), default=self.last)
        first = step - (step - start) % LISTED_MOVES
        return first, min(end, first + LISTED_MOVES - 1)

    def lines(self, number: int, events: list[Event], names: Sequence[str], seat: int | None) -> list[story.Line]:
        seen = events if seat is None else [event.seen_by(seat) for event in events]
        by = self.authors[number - 1] if number and self.authors else ""
        return list(story.lines(number, by, seen, names, reader=None))


def board(playback: Playback, names: Sequence[str], step: int, seat: int | None) -> dict[str, Any]:
    """One step, with every hand open, or as ``seat`` saw it."""
    [(_, state, events)] = playback.steps(step, step)
    view = engine.view(state, seat)
    return {
        "step": step,
        "last": playback.last,
        "previous": max(step - 1, 0),
        "next": min(step + 1, playback.last),
        "listed_from": playback.listed(step)[0],
        "felt": felt(view, names),
        "latest": playback.lines(step, events, names, seat),
        "hands": [
            {"name": names[number], "cards": engine.in_deck_order(cards), "on_turn": number == state.turn}
            for number, cards in enumerate(state.hands)
            if seat in (None, number)
        ],
        "scores": score_sheet(view, names),
        "cursor": charts.x(step, playback.last),
    }


def surroundings(playback: Playback, names: Sequence[str], step: int, seat: int | None) -> dict[str, Any]:
    """What stays put while stepping: the move list, the rounds, the chart and the check of the shuffle."""
    record, (first, last) = playback.record, playback.listed(step)
    return {
        "moves": [(n, playback.lines(n, events, names, seat)) for n, _, events in playback.steps(first, last)],
        "round_starts": playback.round_starts if len(playback.round_starts) > 1 else [],
        "round_start": max(number for number in playback.round_starts if number <= step),
        "chart": playback.chart,
        "names": names,
        "record": record,
        "shuffle_checks": record.seed_sha256 == engine.commitment(record.seed),
    }
