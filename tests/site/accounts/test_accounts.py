"""Signing up, logging in, and the mail that goes with them."""

import re

import pytest
from django.core import mail
from django.db import connection
from django.test import Client

from accounts.models import Letter, User
from games.notify.transports import by_mail
from tests.support.scenes import PASSWORD, dealt, person
from tests.support.visits import NEW_PASSWORD, logs_in, mailed_path, sign_up, texts, waiting


def test_one_can_play_at_once_after_signing_up(client):
    response = sign_up(client, "João", time_zone="America/Sao_Paulo", headers={"Accept-Language": "pt-BR"})
    assert response.url == "/games/"
    assert client.post("/games/new/", {"seats": 2, "turn_seconds": 3600}).status_code == 302
    user = User.objects.get()
    assert (user.username, user.time_zone, user.language) == ("João", "America/Sao_Paulo", "pt-br")


def test_an_unknown_time_zone_is_left_as_utc(client):
    sign_up(client, "Eva", time_zone="../../etc")
    assert User.objects.get().time_zone == "UTC"


@pytest.mark.parametrize(
    ("first", "second"),
    [("João", "JOAO"), ("joao", "Joa\u0303o"), ("Rui", "Ｒui"), ("Rui", "Ruı"), ("Søren", "soren"), ("Groß", "GROSS")],
)
def test_names_that_differ_only_in_case_or_accents_cannot_both_exist(client, first, second):
    person(first)
    assert "already has this name" in texts(sign_up(client, second), ".wrong")[0]
    assert User.objects.count() == 1


@pytest.mark.parametrize("name", ["a", "x" * 25, "two words", "a@b.org", "<b>", "..", "deleted~1", "Ana\u3164"])
def test_a_name_that_could_mislead_is_refused(client, name):
    assert "2 to 24 letters" in texts(sign_up(client, name), ".wrong")[0]


@pytest.mark.parametrize("password", ["short", "password123"])
def test_a_weak_password_is_refused(client, password):
    assert texts(sign_up(client, "Eva", password1=password, password2=password), ".wrong")
    assert not User.objects.exists()


@pytest.mark.parametrize(
    ("taken", "look_alike"),
    [("Ana", "Аnа"), ("Bia", "Вia"), ("Ivo", "Іvo"), ("Zoë", "Zоё"), ("Paulo", "PauIo"), ("Πέτρο", "Пέτρο")],
)
def test_a_name_that_only_looks_like_somebodys_is_theirs(client, taken, look_alike):
    person(taken)
    assert "already has this name" in texts(sign_up(client, look_alike), ".wrong")[0]


@pytest.mark.parametrize(("one", "other"), [("Arnie", "Amie"), ("Lia", "Ila"), ("Вера", "Вика"), ("Ana1", "Anal")])
def test_names_that_people_tell_apart_can_both_exist(client, one, other):
    person(one)
    assert sign_up(client, other).status_code == 302


@pytest.mark.parametrize(
    ("reported", "zone"),
    [
        ("Asia/Calcutta", "Asia/Kolkata"),
        ("Europe/Kiev", "Europe/Kyiv"),
        *[(same, same) for same in ("Europe/Oslo", "UTC")],
    ],
)
def test_a_time_zone_goes_by_todays_name(client, reported, zone):
    sign_up(client, "Eva", time_zone=reported)
    Client().post("/play/", {"time_zone": reported})
    assert [user.time_zone for user in User.objects.all()] == [zone, zone]


@pytest.mark.parametrize("login", ["João", "JOÃO", "joao", " joão ", "joo@example.org", "JOO@Example.ORG"])
def test_login_takes_the_name_or_the_address_in_any_case(login):
    person("João")
    assert logs_in(login)
    assert not logs_in(login, "wrong-horse-9")


def test_an_account_made_on_the_command_line_logs_in_by_its_address():
    User.objects.create_superuser("Boss", "Boss@Example.org", PASSWORD)
    assert logs_in("boss@example.org")


def test_logging_out_takes_a_post(as_user, ana):
    client = as_user(ana)
    client.get("/accounts/logout/")
    assert client.get("/games/").status_code == 200
    client.post("/accounts/logout/")
    assert client.get("/games/").status_code == 302


def test_account_mail_waits_for_the_mail_sweep_and_goes_once(client):
    sign_up(client, "Eva")
    assert (mail.outbox, Letter.objects.count()) == ([], 1)
    by_mail.sweep()
    by_mail.sweep()
    assert [(sent.to, sent.subject) for sent in mail.outbox] == [(["new@example.org"], "UNO: Confirm your address")]
    assert not Letter.objects.exists()


def test_the_address_is_confirmed_by_a_post_and_not_by_a_mail_scanner(client):
    sign_up(client, "Eva")
    link, eva = mailed_path(), User.objects.get()
    client.get(link)
    assert not eva.address_confirmed()
    client.post(link)
    assert eva.address_confirmed()


def test_a_reset_link_sets_a_new_password_once_and_ends_other_sessions(client, as_user, ana):
    elsewhere = as_user(ana)
    client.post("/accounts/password/reset/", {"email": "ANA@example.org"})
    link = mailed_path()
    client.post(client.get(link).url, NEW_PASSWORD)
    assert client.get("/games/").status_code == 200
    assert elsewhere.get("/games/").status_code == 302
    assert (logs_in("Ana", NEW_PASSWORD["password1"]), logs_in("Ana")) == (True, False)
    assert "has been used" in Client().get(link, follow=True).text


def test_a_reset_link_expires_after_three_days(client, clock, ana):
    client.post("/accounts/password/reset/", {"email": ana.email})
    link = mailed_path()
    clock.jump(days=3, seconds=1)
    assert "has expired" in client.get(link, follow=True).text


def test_a_reset_does_not_tell_whether_an_address_is_known(client, ana):
    known, unknown = (client.post("/accounts/password/reset/", {"email": to}) for to in (ana.email, "no@example.org"))
    assert known.url == unknown.url
    by_mail.sweep()
    assert [sent.to for sent in mail.outbox] == [[ana.email]]


def test_changing_the_password_needs_the_old_one(as_user, ana):
    client = as_user(ana)
    client.post("/accounts/password/change/", {"oldpassword": "wrong", **NEW_PASSWORD})
    assert logs_in("Ana")
    client.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    assert logs_in("Ana", NEW_PASSWORD["password1"])
    assert client.get("/games/").status_code == 200


@pytest.mark.parametrize("confirmed", [True, False])
def test_a_new_address_replaces_the_old_once_it_is_confirmed(as_user, confirmed):
    eva = person("Eva", confirmed)
    client = as_user(eva)
    client.post("/accounts/email/", {"email": "New@example.org", "action_add": ""})
    link = mailed_path()
    assert mail.outbox[-1].to == ["new@example.org"]
    assert not confirmed or User.objects.get().email == "eva@example.org"
    client.post(link)
    eva.refresh_from_db()
    assert (eva.email, eva.address_confirmed()) == ("new@example.org", True)
    assert not logs_in("eva@example.org")


def test_somebody_elses_address_cannot_be_taken_over(as_user, ana, rui):
    client = as_user(rui)
    client.post("/accounts/email/", {"email": ana.email, "action_add": ""})
    assert mail.outbox == []  # no page waits for the mail server
    for letter in Letter.objects.all():
        client.post(re.search(r"http://uno.test(\S+)", letter.text)[1])
    assert User.objects.get(email=ana.email) == ana


def test_links_come_from_the_site_address_and_never_from_the_host_header(client, ana):
    headers = {"Host": "localhost:666", "X-Forwarded-Host": "elsewhere.example"}
    client.post("/accounts/password/reset/", {"email": ana.email}, headers=headers)
    sign_up(client, "Eva", headers=headers)
    by_mail.sweep()
    client.post("/accounts/email/", {"email": "other@example.org", "action_add": ""}, headers=headers)
    by_mail.sweep()
    assert len(mail.outbox) == 3
    for sent in mail.outbox:
        assert set(re.findall(r"https?://[^/\s\"]+", sent.body + sent.alternatives[0][0])) == {"http://uno.test"}


def test_an_unknown_host_is_refused(client):
    assert client.get("/", headers={"Host": "elsewhere.example"}).status_code == 400


class TestByInvitation:
    @pytest.fixture(autouse=True)
    def _closed(self, settings):
        settings.UNO_SIGNUP = "invite"

    def test_nobody_signs_up_without_a_link(self, client):
        assert "by invitation" in sign_up(client, "Eva").text
        assert not User.objects.exists()

    def test_the_link_of_a_waiting_table_admits_and_leads_back_to_the_table(self, client, ana):
        link = f"/join/{waiting(ana).token}/"
        client.get(link)
        assert sign_up(client, "Eva", next=link).url == link

    def test_the_link_admits_for_an_hour(self, client, clock, ana):
        client.get(f"/join/{waiting(ana).token}/")
        clock.jump(minutes=61)
        assert "by invitation" in sign_up(client, "Eva").text

    def test_the_link_of_a_started_game_admits_nobody(self, client, ana, rui):
        client.get(f"/join/{dealt(ana, rui).token}/")
        assert "by invitation" in sign_up(client, "Eva").text

    def test_an_open_table_does_not_show_its_link_to_visitors(self, client, ana):
        game = waiting(ana, public=True)
        for path in ("/lobby/", game.get_absolute_url()):
            assert game.token not in client.get(path).text


def test_a_password_is_hashed_outside_any_transaction(client, monkeypatch):
    depths, hash_it = [], User.set_password
    monkeypatch.setattr(
        User, "set_password", lambda *args: (depths.append(len(connection.atomic_blocks)), hash_it(*args))
    )
    sign_up(client, "Eva")
    assert depths == [len(connection.atomic_blocks)]
