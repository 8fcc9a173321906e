"""A form that creates something, sent twice, creates it once."""

import pytest
from django.test import Client

from accounts.models import Letter, User
from games.models import Game, Invitation, Seat
from games.people.models import Message
from tests.support.forms import submit
from tests.support.visits import NEW_PASSWORD, waiting

pytestmark = pytest.mark.usefixtures("clock")


@pytest.mark.parametrize(
    ("path", "button", "typed", "model"),
    [
        ("/games/new/", "main form > button", {"invite": "Rui"}, Game),
        ("/games/", "#play-bot", {}, Game),
        ("/lobby/", "#play-now", {}, Seat),
        ("table", "#add-bot button", {}, Seat),
        ("table", "#say button", {"text": "hi"}, Message),
        ("table", "#react button", {}, Message),
        ("table", "#invite button", {"username": "Rui"}, Invitation),
        ("/accounts/password/reset/", "main form button", {"email": "ana@example.org"}, Letter),
    ],
)
def test_a_second_tap_gets_the_first_ones_answer(clock, as_user, ana, rui, path, button, typed, model):
    waiting(rui, public=True), waiting(rui, public=True)
    client, table = as_user(ana), waiting(ana, size=5)
    shown = client.get(table.get_absolute_url() if path == "table" else path)
    before, first = model.objects.count(), submit(client, shown, button, **typed)
    clock.jump(seconds=1.2)
    second = submit(client, shown, button, **typed)
    assert (second.status_code, second["Location"], model.objects.count()) == (302, first.url, before + 1)


def test_another_choice_a_fresh_page_or_a_later_tap_is_meant(clock, as_user, ana):
    client = as_user(ana)
    shown = client.get("/games/new/")
    submit(client, shown, "main form > button")
    submit(client, shown, "main form > button", seats=3)
    submit(client, client.get("/games/new/"), "main form > button")
    clock.jump(seconds=62)
    submit(client, shown, "main form > button")
    assert Game.objects.count() == 4


@pytest.mark.parametrize(
    ("path", "button", "typed", "ending", "fields"),
    [
        ("/games/new/", "main form > button", {}, "cancel/", {}),
        ("/play/family/", "#family button", {}, "cancel/", {}),
        ("/lobby/", "#play-now", {}, "cancel/", {}),
        ("/games/", "#play-bot", {}, "move/", {"action": "resign"}),
        ("/clubs/new/", "main form > button", {"name": "Os Silva"}, "close/", {}),
    ],
)
def test_a_form_never_leads_back_to_what_has_ended(as_user, ana, path, button, typed, ending, fields):
    client = as_user(ana)
    shown = client.get(path)
    first = submit(client, shown, button, **typed).url
    version = Game.objects.values_list("version", flat=True).first() or 0
    assert client.post(first + ending, fields | {"version": version}).status_code == 302
    second, third = (submit(client, shown, button, **typed)["Location"] for _ in range(2))
    assert first != second == third


def test_a_refused_form_can_be_sent_again(as_user, ana, rui):
    client = as_user(ana)
    shown = client.get("/games/new/")
    assert submit(client, shown, "main form > button", invite="Eva").status_code == 422
    rui.username = "Eva"
    rui.save()
    assert submit(client, shown, "main form > button", invite="Eva").status_code == 302


@pytest.mark.parametrize(
    ("seconds", "password", "gets_in"),
    [(1, "another-horse-7", True), (1, "a-guess-123", False), (60, "another-horse-7", False)],
)
def test_a_sign_up_whose_reply_was_lost_still_logs_in(clock, seconds, password, gets_in):
    fields, again = {"username": "Eva", "email": "eva@example.org", **NEW_PASSWORD}, Client()
    Client().post("/accounts/signup/", fields)
    clock.jump(seconds=seconds)
    again.post("/accounts/signup/", fields | {"password1": password, "password2": password})
    assert ("_auth_user_id" in again.session, User.objects.count(), Letter.objects.count()) == (gets_in, 1, 1)
