"""The settings page."""

import pytest

from accounts.models import User
from tests.support.forms import submit
from tests.support.play import NIGHT, january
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
    assert page(response).select_one("link[href$='dark.css']")["media"] == "(prefers-color-scheme: dark)"
    assert User.objects.get().theme == "auto"


def test_deadlines_are_shown_in_my_time_zone(clock, as_user, ana, rui):
    client, game = as_user(ana), dealt(ana, rui)
    assert "12:00" in texts(client.get(game.get_absolute_url()), "#deadline")[0]
    client.post("/settings/", DISPLAY)
    assert "21:00" in texts(client.get(game.get_absolute_url()), "#deadline")[0]


def test_my_language_follows_me_to_another_browser(as_user, ana):
    as_user(ana).post("/language/", {"language": "pt-br"})
    assert page(as_user(ana).get("/games/", headers={"Accept-Language": "en"})).html["lang"] == "pt-br"


def test_any_save_keeps_what_was_typed_in_the_other_sections(clock, as_user, ana):
    client = as_user(ana)
    typed = {"time_zone": "Asia/Tokyo", "sleep_start": "23:00", "sleep_end": "07:00", "last_day": "2027-01-10"}
    assert submit(client, client.get("/settings/"), "#sleep button", **typed).status_code == 302
    ana.refresh_from_db()
    assert (str(ana.sleep), ana.away_until.isoformat()) == ("Asia/Tokyo 23:00 07:00", "2027-01-10T15:00:00+00:00")


def test_saving_an_untouched_page_changes_nothing(clock, as_user, ana):
    User.objects.update(language="pt-br", other_orders=["answer"], away_until=clock.now.replace(day=9), mail_hand=False)
    client = as_user(ana)
    shown, before = client.get("/settings/"), User.objects.values().get()
    assert submit(client, shown, "#mail button").status_code == 302
    assert User.objects.values().get() == before


def test_one_refused_section_saves_none_and_loses_none(as_user, ana):
    client = as_user(ana)
    refused = submit(client, client.get("/settings/"), "#display button", time_zone="Asia/Tokyo", sleep_start="23:00")
    assert (refused.status_code, User.objects.get().time_zone) == (422, "UTC")
    assert submit(client, refused, "#sleep button", sleep_end="07:00").status_code == 302
    assert str(User.objects.get().sleep) == "Asia/Tokyo 23:00 07:00"


def test_a_page_left_open_undoes_nothing_that_changed_in_another_section(clock, as_user, ana):
    User.objects.update(
        away_until=clock.now.replace(day=9), stand_in_after=0, other_orders=["answer", "play_only"], **NIGHT
    )
    client = as_user(ana)
    shown = client.get("/settings/")
    newer = {"away_until": None, "mail_mode": "none", "other_orders": [], "sleep_start": None, "sleep_end": None}
    User.objects.update(**newer)
    submit(client, shown, "#display button", theme="dark")
    assert User.objects.values("theme", *newer).get() == {"theme": "dark", **newer}
    submit(client, shown, "#mail button")
    assert User.objects.get().theme == "dark"


def test_a_page_left_open_undoes_nothing_in_the_same_section_either(clock, as_user, ana):
    client = as_user(ana)
    shown, newer = client.get("/settings/"), {"mail_hand": False, "away_until": january(9, 0)}
    User.objects.update(**newer)
    submit(client, shown, "#mail button", digest_hour=19, stand_in_after=0)
    assert User.objects.values_list("digest_hour", "stand_in_after").get() == (19, 0)
    assert User.objects.values(*newer).get() == newer
