"""The settings pages, and the offer of sleeping hours."""

import pytest

from accounts.models import User
from games.people.views.preferences import SECTIONS
from tests.support.forms import submit
from tests.support.play import NIGHT, change, january
from tests.support.scenes import dealt
from tests.support.visits import page, texts

DISPLAY = {"language": "en", "time_zone": "Asia/Tokyo", "theme": "dark"}


@pytest.mark.parametrize(
    ("section", "fields", "saved"),
    [
        ("display", DISPLAY, {"time_zone": "Asia/Tokyo", "theme": "dark"}),
        ("mail", {"mail_mode": "digest", "digest_hour": 19}, {"digest_hour": 19, "mail_hand": False}),
        ("orders", {"draw_order": "always", "other_orders": "answer"}, {"other_orders": ["answer"]}),
    ],
)
def test_a_section_saves_its_own_fields_and_no_others(as_user, ana, section, fields, saved):
    extra = {"is_superuser": "on", "username": "Eva", "sleep_start": "23:00"}
    assert as_user(ana).post(f"/settings/{section}/", fields | extra).url == "/settings/"
    assert User.objects.values(*saved).get() == saved
    assert User.objects.values_list(*extra).get() == (False, "Ana", None)


def test_a_refused_section_says_why_and_changes_nothing(as_user, ana):
    response = as_user(ana).post("/settings/display/", DISPLAY | {"time_zone": "Mars/Olympus"})
    assert response.status_code == 422
    assert texts(response, "#display .wrong")
    assert page(response).select_one("link[href$='dark.css']")["media"] == "(prefers-color-scheme: dark)"
    assert User.objects.get().theme == "auto"


def test_deadlines_are_shown_in_my_time_zone(clock, as_user, ana, rui):
    client, game = as_user(ana), dealt(ana, rui)
    assert "12:00" in texts(client.get(game.get_absolute_url()), "#deadline")[0]
    client.post("/settings/display/", DISPLAY)
    assert "21:00" in texts(client.get(game.get_absolute_url()), "#deadline")[0]


def test_my_language_follows_me_to_another_browser(as_user, ana):
    as_user(ana).post("/language/", {"language": "pt-br"})
    assert page(as_user(ana).get("/games/", headers={"Accept-Language": "en"})).html["lang"] == "pt-br"


@pytest.mark.parametrize("section", SECTIONS)
def test_each_page_has_one_button_and_saving_it_untouched_changes_nothing(clock, as_user, ana, section):
    User.objects.update(
        language="pt-br", other_orders=["answer"], away_until=january(9, 0), mail_hand=False, asked_about_sleep=True,
        avatar_color="red", avatar_symbol="cat", **NIGHT,
    )  # fmt: skip
    client = as_user(ana)
    shown = client.get(page(client.get("/settings/")).select_one(f"#{section}")["href"])
    before = User.objects.values().get()
    assert len(page(shown).select(f"#{section} button")) == 1
    assert submit(client, shown, f"#{section} button").url == "/settings/"
    assert User.objects.values().get() == before


@pytest.mark.parametrize("newcomer", [True, False])
def test_orders_and_the_sleep_offer_wait_for_the_end_of_a_first_game(as_user, ana, rui, newcomer):
    User.objects.update(newcomer=newcomer)
    client = as_user(ana)
    offers = page(client.get("/settings/")).select("#orders")
    offers += page(client.get(dealt(ana, rui).get_absolute_url())).select("#sleep-offer")
    assert len(offers) == (0 if newcomer else 2)


def test_a_refused_page_loses_nothing(as_user, ana):
    client = as_user(ana)
    refused = submit(client, client.get("/settings/sleep/"), "#sleep button", sleep_start="23:00")
    assert (refused.status_code, User.objects.get().sleep_start) == (422, None)
    assert submit(client, refused, "#sleep button", sleep_end="07:00").status_code == 302
    assert str(User.objects.get().sleep) == "UTC 23:00 07:00"


def test_a_page_left_open_undoes_nothing_that_changed_meanwhile(clock, as_user, ana):
    client = as_user(ana)
    shown = client.get("/settings/mail/")
    User.objects.update(mail_hand=False)
    submit(client, shown, "#mail button", digest_hour=19)
    assert User.objects.values_list("digest_hour", "mail_hand").get() == (19, False)


CHANGED = "Some of this changed after you opened the page. Please check it."


def answer_to(client, response):
    return client.get(response.url) if response.status_code == 302 else response


@pytest.mark.parametrize(
    ("section", "meanwhile", "now_shown"),
    [
        ("mail", {"mail_mode": "none"}, "[name=mail_mode][value=none][checked]"),
        ("away", {"away_until": None}, "[name=last_day][value='']"),
        ("away", {"away_until": january(20, 0)}, "[name=last_day][value='2027-01-19']"),
        ("name", {"shown_name": "Mãe"}, "[name=shown_name][value='Mãe']"),
        ("display", {"theme": "dark"}, "[name=theme] [value=dark][selected]"),
        ("orders", {"other_orders": ["answer"]}, "[value=answer][checked]"),
        ("sleep", NIGHT, "[name=sleep_start][value='23:00']"),
    ],
)
def test_an_old_tab_is_shown_the_newer_settings_and_not_told_saved(clock, as_user, ana, section, meanwhile, now_shown):
    change(ana, away_until=january(9, 0))
    client = as_user(ana)
    shown = client.get(f"/settings/{section}/")
    change(ana, **meanwhile)
    answer = answer_to(client, submit(client, shown, f"#{section} button"))
    assert (texts(answer, ".note[role=status]"), len(page(answer).select(now_shown))) == ([CHANGED], 1)
    assert User.objects.values(*meanwhile).get() == meanwhile


def test_after_that_the_same_choice_is_saved_and_leads_on(as_user, ana):
    client = as_user(ana)
    shown = client.get("/settings/mail/?next=/games/")
    change(ana, mail_mode="none")
    saved = submit(client, answer_to(client, submit(client, shown, "#mail button")), "#mail button", mail_mode="each")
    assert (saved.url, texts(client.get(saved.url), ".note[role=status]")) == ("/games/", ["Saved."])
    assert User.objects.get().mail_mode == "each"


def test_a_tick_in_an_old_tab_undoes_no_other_tick(as_user, ana):
    change(ana, other_orders=["play_drawn"])
    client = as_user(ana)
    shown = client.get("/settings/orders/")
    change(ana, other_orders=["answer"])
    submit(client, shown, "#orders button", other_orders=["play_drawn", "play_only"])
    assert sorted(User.objects.get().other_orders) == ["answer", "play_only"]


def test_a_second_tap_on_save_is_saved_too(as_user, ana):
    client = as_user(ana)
    shown = client.get("/settings/orders/")
    for _ in range(2):
        saved = submit(client, shown, "#orders button", draw_order="always", other_orders=["answer"])
        assert texts(client.get(saved.url), ".note[role=status]") == ["Saved."]


@pytest.mark.parametrize(("button", "sleep"), [("#sleep-yes", "UTC 23:00 07:00"), ("#sleep-no", "")])
def test_a_first_slow_game_offers_sleeping_hours_once(as_user, ana, rui, button, sleep):
    client, path = as_user(ana), dealt(ana, rui).get_absolute_url()
    assert not page(client.get(dealt(ana, rui, turn_seconds=3600).get_absolute_url())).select("#sleep-offer")
    assert submit(client, client.get(path), button).url == path
    assert (str(User.named("Ana").sleep), page(client.get(path)).select("#sleep-offer")) == (sleep, [])
