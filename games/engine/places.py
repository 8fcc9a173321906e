"""The order in which a finished game leaves its seats."""

from collections.abc import Sequence

from .cards import points
from .state import State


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
