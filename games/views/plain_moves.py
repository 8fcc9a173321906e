"""Makes the moves that wait at one moment in one transaction. Any that is not plain is left to the view `move`."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from accounts import presence, sessions
from accounts.models import User
from accounts.sessions import Login
from games.forms.moves import read_move
from games.services.play import turns
from games.services.play.lock import Table, locked_together
from games.services.refusals import Refused


def make(requests: Sequence[HttpRequest]) -> list[HttpRequest]:
    """Make those of these moves that need no page as their answer, and say which they were."""
    keys = [request.COOKIES.get(settings.SESSION_COOKIE_NAME, "") for request in requests]
    logins = sessions.logins(keys)
    # Only the first at each table, so that none overtakes one that is left.
    first: dict[str, tuple[HttpRequest, Login]] = {}
    for request, key in zip(requests, keys, strict=True):
        if key in logins and request.resolver_match:
            first.setdefault(request.resolver_match.kwargs["game_id"], (request, logins[key]))
    if not first:  # on SQLite, even an empty transaction would wait for the lock
        return []
    made, movers = [], []
    with locked_together(first) as tables:
        for table in tables:
            request, login = first[table.game.pk]
            # Somebody who was not online has to be announced before they move.
            user = next((one for one in table.people if login.is_of(one) and presence.is_online(one)), None)
            if user and _submit(request, table, user):
                made.append(request)
                movers.append(user)
        transaction.on_commit(lambda: presence.touch_all(movers), robust=True)
    return made


def _submit(request: HttpRequest, table: Table, user: User) -> bool:
    seat = table.seat_of(user).number
    if seat is None or table.on_turn is None or "lay" in request.POST:
        return False
    try:
        version, move = read_move(request.POST, seat)
        last_cards = move.action == "play" and move.count + len(move.then) >= len(table.state.hands[seat])
        if last_cards or move.action == "resign":  # it may end the game
            return False
        turns.submit(table, user, version, move)
    except Refused:
        return False
    return True
