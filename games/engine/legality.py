"""Which moves the rules allow."""

from functools import cache

from .cards import COLOR, COLORS, FACE, Card, Color
from .moves import PLAYER_ACTIONS, SITE_ACTIONS, Move, Refusal
from .state import State


@cache
def matching(top: Card, color: Color | None) -> frozenset[Card]:
    """The cards that may go on ``top`` when no penalty is pending."""
    return frozenset(card for card in FACE if color is None or COLOR[card] in (color, None) or FACE[card] == FACE[top])


@cache
def answering(top: Card, stacking: str) -> frozenset[Card]:
    """The cards that answer the penalty of ``top``."""
    faces = {"off": (), "same": (FACE[top],), "mixed": (FACE[top], "wild4")}[stacking]
    return frozenset(card for card in FACE if FACE[card] in faces)


def _playable(state: State) -> frozenset[Card]:
    if state.drawn:
        return frozenset((state.drawn,))
    if state.pending:
        return answering(state.discard[-1], state.rules.stacking)
    return matching(state.discard[-1], state.color)


def _swaps(state: State, seat: int, card: Card, count: int) -> bool:
    return state.rules.seven_zero and FACE[card] == "7" and len(state.hands[seat]) > count


def _opponents(state: State, seat: int) -> list[int]:
    return [other for other in range(len(state.hands)) if other != seat and other not in state.out]


def card_refusal(state: State, card: Card) -> Refusal | None:
    """Why the player on turn may not play this card of theirs, if they may not."""
    if card in _playable(state):
        return None
    return Refusal.ONLY_DRAWN if state.drawn else Refusal.PENALTY_PENDING if state.pending else Refusal.NO_MATCH


def _play_refusal(state: State, move: Move) -> Refusal | None:
    hand, card = state.hands[move.seat], move.card
    if card is None or card not in hand:
        return Refusal.NOT_IN_HAND
    if reason := card_refusal(state, card):
        return reason
    if move.count != 1:
        if move.count != 2:
            return Refusal.BAD_COUNT
        if not state.rules.pairs:
            return Refusal.NO_PAIRS
        if COLOR[card] is None:
            return Refusal.BLACK_PAIR
        if hand.count(card) < 2:
            return Refusal.NO_TWIN
    if COLOR[card] is None and move.color not in COLORS:
        return Refusal.NEEDS_COLOR
    if _swaps(state, move.seat, card, move.count) and move.target not in _opponents(state, move.seat):
        return Refusal.NEEDS_TARGET
    return None


def refusal(state: State, move: Move) -> Refusal | None:
    """Why the move is illegal, or ``None`` when it is legal."""
    seat, action = move.seat, move.action
    if state.turn is None:
        return Refusal.FINISHED
    if action not in PLAYER_ACTIONS and action not in SITE_ACTIONS:
        return Refusal.UNKNOWN_ACTION
    if not 0 <= seat < len(state.hands):
        return Refusal.NO_SUCH_SEAT
    if seat in state.out:
        return Refusal.OUT
    if action == "resign":
        return None
    if action == "uno":
        return None if seat in state.exposed else Refusal.NOTHING_TO_CALL
    if action == "catch":
        return None if move.target != seat and move.target in state.exposed else Refusal.NOT_EXPOSED
    if seat != state.turn:
        return Refusal.NOT_YOUR_TURN
    if action == "play":
        return _play_refusal(state, move)
    if action == "draw" and state.drawn:
        return Refusal.ALREADY_DREW
    if action == "pass" and not state.drawn:
        return Refusal.DRAW_FIRST
    if action == "challenge" and not state.wild_four:
        return Refusal.NO_CHALLENGE
    return None


# Moves are values and there are few of them, so each is built once.
_move = cache(Move)


@cache
def _plays(seat: int, card: Card, twins: bool) -> tuple[Move, ...]:
    if COLOR[card] is None:
        return tuple(Move(seat, "play", card, color) for color in COLORS)
    return tuple(Move(seat, "play", card, count=count) for count in ((1, 2) if twins else (1,)))


def legal_moves(state: State, seat: int | None = None) -> list[Move]:
    """Every move open to ``seat``, by default the seat on turn.

    Left out: ``resign``, which is always open, and the site's own moves. Plays come without ``uno``; setting it is
    legal on any of them.
    """
    if seat is None:
        seat = state.turn
    if seat is None or state.turn is None or seat in state.out or not 0 <= seat < len(state.hands):
        return []
    moves: list[Move] = []
    if seat == state.turn:
        hand, playable, rules = state.hands[seat], _playable(state), state.rules
        for card in dict.fromkeys(hand):
            if card in playable:
                moves += _plays(seat, card, rules.pairs and hand.count(card) > 1)
        if rules.seven_zero:
            moves = [aimed for play in moves for aimed in _with_targets(state, play)]
        moves.append(_move(seat, "pass" if state.drawn else "draw"))
        if state.wild_four:
            moves.append(_move(seat, "challenge"))
    if state.exposed:
        moves += [
            Move(seat, "uno") if who == seat else Move(seat, "catch", target=who) for who in sorted(state.exposed)
        ]
    return moves


def _with_targets(state: State, play: Move) -> list[Move]:
    if play.card and _swaps(state, play.seat, play.card, play.count):
        return [play._replace(target=other) for other in _opponents(state, play.seat)]
    return [play]
