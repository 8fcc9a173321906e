"""Every button that a page offers is accepted."""

from copy import deepcopy
from datetime import timedelta

import pytest
from django.db import transaction

from accounts.models import User
from games.notify.transports import by_mail
from games.people import deletion
from tests.support.forms import press
from tests.support.play import change, collect, duel, january, look, mailed, post
from tests.support.scenes import arranged, dealt, make, rules
from tests.support.visits import page, waiting, won

pytestmark = pytest.mark.usefixtures("clock")
# The turn's deadline is the 5th at noon. Each is an absence, with the hour into the turn at which a stand-in moves.
ABSENCES = {
    "past the deadline": ({"away_until": january(9, 0)}, True),
    "back before the deadline": ({"away_until": january(5, 0)}, False),
    "back before the deadline, with an early stand-in": ({"away_until": january(5, 0), "stand_in_after": 3600}, True),
    "back before the early stand-in": ({"away_until": january(4, 12, 30), "stand_in_after": 3600}, False),
    "suspended while away": ({"away_until": january(9, 0), "is_active": False}, False),
}


def refused_buttons(client, path):
    """Presses each, undoing it afterwards. Returns how many there were, and those that were not accepted."""
    shown = client.get(path, follow=True)
    buttons = page(shown).select("main form[method=post] button:not([type=button], [disabled]), main button[form]")
    refused = []
    for button in buttons:
        cookies = deepcopy(client.cookies)
        with transaction.atomic():
            status = press(client, shown, button, fill={"text": "hi", "username": "Eva"}).status_code
            transaction.set_rollback(True)
        client.cookies = cookies
        if status != 302:
            refused.append(f"{path}: {' '.join(button.text.split()) or button.get('value')} gives {status}")
    return len(buttons), refused


@pytest.mark.more
def test_at_tables_of_every_kind_and_in_the_lists(as_user, ana, rui, bia):
    User.objects.create_user("Eva")
    everything = rules("official", stacking="mixed", pairs=True, seven_zero=True, catch_window="open")
    hands = ("red-1", "red-7 red-7 red-0 wild wild4 blue-1", "blue-2 blue-3")
    games = [
        arranged(dealt(ana, rui, bia, rules=everything), *hands, exposed=frozenset({0})),
        make(
            arranged(dealt(ana, rui, rules=everything), "red-1 wild4", "wild4 red-2 red-3"),
            rui,
            "play",
            "wild4",
            color="red",
        ),
        make(arranged(dealt(ana, rui, public=True), "red-1", "blue-2", draw="red-3"), rui, "draw"),
        make(dealt(ana, rui, bia), bia, "resign"),
        dealt(ana, bots=["random"]),
        waiting(ana, rui, size=4, invitees=(bia,)),
        waiting(ana, public=True, rated=True),
        waiting(ana, rui, size=2, turn_seconds=60, public=True),
        won(ana, rui, public=True),
        started_without_rui := won(ana, rui, bia),
        won(ana, leaver := User.objects.create_user("Leo")),
    ]
    deletion.delete_account(leaver)
    rematch = post(ana, started_without_rui, "rematch").url
    post(bia, started_without_rui, "rematch")
    as_user(ana).post(f"{rematch}start/")
    paths = ["/games/", "/lobby/", "/players/Ana/", *(game.get_absolute_url() for game in games)]
    paths += [f"{game.get_absolute_url()}replay/" for game in games[-3:]]
    results = [refused_buttons(as_user(user), path) for user in (ana, rui, bia) for path in paths]
    assert [line for _, refused in results for line in refused] == []
    assert sum(count for count, _ in results) > 150


def test_a_button_that_is_refused_is_noticed(monkeypatch, as_user, ana, rui):
    monkeypatch.setattr("games.services.play.turns.MAX_EXTENSIONS", 0)
    path = duel(ana, rui).get_absolute_url()
    assert refused_buttons(as_user(ana), path)[1] == [f"{path}: Give more time gives 422"]


@pytest.mark.parametrize(("absence", "stand_in"), ABSENCES.values(), ids=ABSENCES)
def test_the_table_the_digest_and_the_sweep_agree_on_who_has_the_turn(clock, as_user, ana, rui, absence, stand_in):
    change(rui, mail_mode="digest", digest_hour=12)
    clock.jump(seconds=-1)
    by_mail.next_digest(rui)
    game = duel(ana, rui)
    change(rui, **absence)
    theirs = rui.is_active and not stand_in

    shown = look(ana, game)
    assert (bool(shown.select("#give-time")), "a stand-in moves" in shown.text) == (theirs, stand_in)
    assert refused_buttons(as_user(ana), game.get_absolute_url())[1] == []
    collect()
    clock.run(seconds=1)
    assert mailed() == ([("rui", "Daily digest: Your turn in 1 game")] if theirs else [])
    for span in (timedelta(hours=1), timedelta(hours=23)):
        clock.run(seconds=span.total_seconds())
    assert game.log.first().by == ("stand_in" if stand_in else "site")
