"""What any player, bot or standing order, reads straight off its view."""

from games.engine import Move, View
from games.engine.legality import is_bluff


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


def bluffs(view: View, move: Move) -> bool:
    """Whether this is a +4 that would lose a challenge."""
    can_be_challenged = move.card == "wild4" and view.rules.challenge and not view.pending
    return can_be_challenged and is_bluff(view.hand, view.color)


def with_uno(view: View, move: Move) -> Move:
    return move._replace(uno=True) if move.card and view.cards_left(move) == 1 else move
