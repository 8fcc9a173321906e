"""Makes the moves that wait at one moment in one transaction. Any that is not plain is left to the view `move`."""

from collections.abc import Sequence

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest

from accounts import presence, sessions
from accounts.sessions import logged_in
from games.forms.moves import read_move
from games.services.play import turns
from games.services.play.lock import Table, locked_together
from games.services.refusals import Refused


def make(requests: Sequence[HttpRequest]) -> list[HttpRequest]:
    """Make those of these moves that need no page as their answer, and say which they were."""
    keys = [request.COOKIES.get(settings.SESSION_COOKIE_NAME, "") for request in requests]
    logins = sessions.logins(keys)
    by_game = {
        request.resolver_match.kwargs["game_id"]: (request, logins[key])
        for request, key in zip(requests, keys, strict=True)
        if key in logins and request.resolver_match
    }
    if not by_game:  # on SQLite, even an empty transaction would wait for the lock
        return []
    with locked_together(by_game) as tables:
        offered = []
        for table in tables:
            request, login = by_game[table.game.pk]
            # Somebody who was not online has to be announced before they move.
            if user := next((one for one in table.people if login.is_of(one) and presence.is_online(one)), None):
                request.user = user
                offered.append((request, table))
        made = [request for request, table in offered if _submit(request, table)]
        transaction.on_commit(lambda: presence.touch_all(map(logged_in, made)), robust=True)
    return made


def _submit(request: HttpRequest, table: Table) -> bool:
    user = logged_in(request)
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
