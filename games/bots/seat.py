"""What any player, bot or standing order, reads straight off its view."""

from games.engine import COLOR, FACE, Move, View


def plays(view: View) -> list[Move]:
    return [move for move in view.moves if move.action == "play"]


def offered(view: View, action: str) -> Move | None:
    return next((move for move in view.moves if move.action == action), None)


def no_play(view: View) -> Move:
    """The way out of a turn without a card: pass after a draw, else draw, which also takes a penalty."""
    assert view.seat is not None
    return Move(view.seat, "pass" if view.drawn else "draw")


def call_or_catch(view: View) -> Move | None:
    return (offered(view, "uno") or offered(view, "catch")) if view.exposed else None


def neighbour(view: View, step: int) -> int:
    """The next seat still playing (``step`` 1) or the one before (-1), in the direction of play."""
    assert view.seat is not None
    seat = view.seat
    while True:
        seat = (seat + step * view.direction) % len(view.counts)
        if seat not in view.out:
            return seat


def goes_out(view: View, move: Move) -> bool:
    return move.card is not None and move.count == len(view.hand)


def takes_hand_of(view: View, move: Move) -> int | None:
    """The seat whose hand this move brings under seven-zero, if any."""
    if not view.rules.seven_zero or move.card is None or goes_out(view, move):
        return None
    return neighbour(view, -1) if FACE[move.card] == "0" else move.target


def cards_left(view: View, move: Move) -> int:
    """The size of the hand after a play, and after the swap it may cause."""
    other = takes_hand_of(view, move)
    return len(view.hand) - move.count if other is None else view.counts[other]


def bluffs(view: View, move: Move) -> bool:
    """Whether this is a +4 that would lose a challenge."""
    if move.card != "wild4" or not view.rules.challenge or view.pending or view.color is None:
        return False
    return any(COLOR[card] == view.color for card in view.hand)


def with_uno(view: View, move: Move) -> Move:
    return move._replace(uno=True) if move.card and cards_left(view, move) == 1 else move
