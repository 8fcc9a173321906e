"""What a table shows and the state does not keep: who has called UNO, how a round ended, and the final places."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from .cards import points
from .events import Event
from .moves import Move
from .play import apply
from .state import State


def callers(before: Iterable[int], events: Iterable[Event], after: State) -> list[int]:
    """The seats that have called UNO for the one card that they hold, given those that had before this move."""
    called = set(before)
    for event in events:
        if event.kind == "uno":
            called.add(event.seat)
        elif event.kind == "swap":
            called -= {event.seat, event.target}
        elif event.kind in ("rotate", "deal"):
            called.clear()
    return sorted(seat for seat in called if len(after.hands[seat]) == 1 and not after.finished)


def round_end(before: State, move: Move) -> State:
    """The table as the move that ends a round leaves it, before the next deal."""
    return apply(before._replace(rules=replace(before.rules, target=0)), move)[0]


def places(state: State, resigned: Sequence[int] = ()) -> list[int]:
    """Each seat's place, from 0: the winner, then by match score, then by fewest points in hand.

    Resigned seats come last. ``resigned`` has them in the order they left, and who lasted longer ranks higher.
    """
    lasted = {seat: order for order, seat in enumerate(resigned)}
    keys = [
        (2, -lasted.get(seat, 0), 0) if seat in state.out else (seat != state.winner, -state.scores[seat], points(hand))
        for seat, hand in enumerate(state.hands)
    ]
    return [sorted(keys).index(key) for key in keys]
