"""“My games”."""

import pytest

from accounts.models import User
from tests.support.scenes import DAY, dealt, person
from tests.support.visits import game_id, listed, page, texts, waiting, won


def test_my_turn_comes_first_with_the_nearest_deadline_on_top(clock, as_user, ana, rui, bia):
    later, sooner = dealt(rui, ana, turn_seconds=2 * DAY), dealt(rui, ana, turn_seconds=3600)
    unfilled, theirs = waiting(ana), dealt(ana, rui)
    invitation, over = waiting(rui, invitees=(ana,)), won(ana, rui)
    dealt(rui, bia)
    response = as_user(ana).get("/games/")
    assert [(section["id"], listed(response, f"#{section['id']}")) for section in page(response).select("section")] == [
        ("my-turn", [sooner.pk, later.pk]),
        ("waiting", [theirs.pk, unfilled.pk]),
        ("invitations", [invitation.pk]),
        ("finished", [over.pk]),
    ]
    assert page(response).title.text.startswith("(2) ")
    assert texts(response, "#finished .standing b") == ["You won!"]


def test_next_game_reaches_every_turn_though_none_is_played(as_user, ana, rui):
    first, second, third = (dealt(rui, ana, turn_seconds=days * DAY).pk for days in (1, 2, 3))
    client = as_user(ana)
    led_to = [game_id(client.get("/games/next/", {"after": here})) for here in ("", first, second, third)]
    assert led_to == [first, second, third, first]


def test_finished_games_are_paged_newest_first(clock, as_user, ana, rui):
    games = []
    for _ in range(21):
        games.insert(0, won(ana, rui).pk)
        clock.jump(minutes=1)
    client = as_user(ana)
    first = client.get("/games/")
    second = client.get("/games/" + page(first).select_one("#finished .pager a")["href"])
    assert (listed(first, "#finished"), listed(second, "#finished")) == (games[:20], games[20:])
    assert texts(second, ".pager a") == ["Previous"]


@pytest.mark.parametrize(
    ("has_server", "fields", "why"),
    [
        (False, {}, "no mail server"),
        (True, {"mail_mode": "none"}, "Game mail is off"),
        (True, {"confirmed": False}, "until you confirm eva@example.org"),
        (True, {"mail_failing": True}, "eva@example.org could not be delivered"),
    ],
)
def test_it_says_why_mail_cannot_reach_me(settings, as_user, has_server, fields, why):
    settings.UNO_HAS_MAIL_SERVER = has_server
    assert why in texts(as_user(person("Eva", **fields)).get("/settings/push/"), "#mail-trouble")[0]


def test_it_says_nothing_when_mail_can_reach_me(settings, as_user, ana):
    settings.UNO_HAS_MAIL_SERVER = True
    assert texts(as_user(ana).get("/settings/push/"), "#mail-trouble") == []


def test_an_opponent_who_is_here_is_marked(clock, as_user, ana, rui):
    dealt(ana, rui)
    client = as_user(ana)
    User.objects.filter(pk=rui.pk).update(last_seen=clock.now)
    assert page(client.get("/games/")).select("#waiting .online")
    clock.jump(seconds=61)
    assert not page(client.get("/games/")).select("#waiting .online")
