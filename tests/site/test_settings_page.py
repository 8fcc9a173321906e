"""The settings page."""

import pytest

from accounts.models import User
from tests.support.scenes import dealt
from tests.support.visits import page, texts

DISPLAY = {"section": "display", "language": "en", "time_zone": "Asia/Tokyo", "theme": "dark"}


@pytest.mark.parametrize(
    ("fields", "saved"),
    [
        (DISPLAY, {"time_zone": "Asia/Tokyo", "theme": "dark"}),
        ({"section": "mail", "mail_mode": "digest", "digest_hour": 19}, {"digest_hour": 19, "mail_hand": False}),
        ({"section": "orders", "draw_order": "always", "other_orders": "answer"}, {"other_orders": ["answer"]}),
    ],
)
def test_a_section_saves_its_own_fields_and_no_others(as_user, ana, fields, saved):
    extra = {"is_superuser": "on", "username": "Eva", "sleep_start": "23:00"}
    assert as_user(ana).post("/settings/", fields | extra).url == "/settings/"
    assert User.objects.values(*saved).get() == saved
    assert User.objects.values_list(*extra).get() == (False, "Ana", None)


def test_a_refused_section_says_why_and_changes_nothing(as_user, ana):
    response = as_user(ana).post("/settings/", DISPLAY | {"time_zone": "Mars/Olympus"})
    assert response.status_code == 422
    assert texts(response, "#display .wrong")
    assert page(response).html["data-theme"] == User.objects.get().theme == "auto"


def test_deadlines_are_shown_in_my_time_zone(clock, as_user, ana, rui):
    client, game = as_user(ana), dealt(ana, rui)
    assert "12:00" in texts(client.get(game.get_absolute_url()), "#deadline")[0]
    client.post("/settings/", DISPLAY)
    assert "21:00" in texts(client.get(game.get_absolute_url()), "#deadline")[0]


def test_my_language_follows_me_to_another_browser(as_user, ana):
    as_user(ana).post("/language/", {"language": "pt-br"})
    assert page(as_user(ana).get("/games/", headers={"Accept-Language": "en"})).html["lang"] == "pt-br"
