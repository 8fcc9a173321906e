"""Sitting down with only a name, getting back in, and becoming an account."""

import re
from copy import deepcopy

import pytest
from django.test import Client

from accounts.entry import guests as guest_accounts
from accounts.models import Block, Letter, User
from games.models import Game, Status
from games.notify.models import Notice
from games.people.models import Message, Report
from games.services.play import records
from tests.support.forms import submit
from tests.support.play import mailed, post, stored
from tests.support.scenes import DAY, PASSWORD, dealt, guest, make, play_out
from tests.support.visits import NEW_PASSWORD, boss, game_id, listed, page, sign_up, texts, waiting, won
from unosite.logs import Formatter

pytestmark = pytest.mark.usefixtures("clock")


def arrive(game, name="Vovó Zé", **client):
    """A new browser that has taken a seat by the table's link, and its guest."""
    browser = Client(**client)
    browser.answer = browser.post(f"/join/{game.token}/", {"name": name})
    return browser, User.objects.filter(pk=browser.session.get("_auth_user_id")).first()


def own_link(client):
    return page(client.get("/me/")).select_one("#link")["value"].removeprefix("http://uno.test")


def test_a_name_is_enough_for_a_seat(ana):
    game = waiting(ana, size=2)
    client, me = arrive(game, "  Vovó \u00a0Zé ", headers={"Accept-Language": "pt-BR"})
    assert client.answer.url == game.get_absolute_url()
    assert (str(me), me.language, me.email, me.has_usable_password()) == ("Vovó Zé", "pt-br", "", False)
    assert texts(client.get(client.answer.url), "#hand li")
    assert me.username not in client.get("/games/").text.replace(f"/players/{me.username}/", "")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("", "Type your name"),
        ("  ", "Type your name"),
        ("\u200b\u202e", "others can see"),
        ("\u3164\u2800\ufe0f", "others can see"),
        ("...", "others can see"),
        ("x" * 41, "at most 40"),
        ("Z" + "\u0353" * 9, "too many accents"),
        ("ÁNA", "already called ÁNA"),
        ("A\u200bna\ufe0f", "already called"),
        ("An\N{CYRILLIC SMALL LETTER A}", "already called"),
    ],
)
def test_a_name_that_cannot_serve_gets_a_plain_reason_and_makes_no_guest(ana, name, reason):
    client, me = arrive(waiting(ana), name)
    assert (client.answer.status_code, me, User.objects.count()) == (422, None, 1)
    assert reason in " ".join(texts(client.answer, ".wrong, #alerts"))
    assert page(client.answer).select_one("[name=name]").get("value", "") == name


def test_a_scottish_flag_stays_in_a_name_and_other_invisible_letters_do_not(ana):
    scotland = "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"
    assert arrive(waiting(ana), f"Isla\U000e0067 {scotland}")[1].shown_name == f"Isla {scotland}"


def test_no_guest_is_made_for_a_table_without_a_seat(ana, rui):
    client, me = arrive(dealt(ana, rui))
    assert (client.answer.status_code, me, User.objects.count()) == (409, None, 2)


@pytest.mark.parametrize("table", [{"public": True}, {"rated": True}])
def test_public_and_rated_tables_need_an_account(as_user, ana, table):
    game, me = waiting(ana, **table), guest("Zé")
    client = as_user(me)
    assert arrive(game)[0].answer.url.startswith("/accounts/signup/")
    for browser in (Client(), client):
        assert not page(browser.get(f"/join/{game.token}/")).select("#take-seat")
    assert client.post(f"/join/{game.token}/").status_code == 422
    assert (
        client.post("/games/new/", {"seats": 2, "turn_seconds": DAY, **dict.fromkeys(table, "on")}).status_code == 422
    )
    assert client.post("/lobby/play/").url == "/accounts/signup/?next=/lobby/"
    assert post(ana, game, "invite", username=me.username).status_code == 422
    assert (Game.objects.count(), game.seats.count()) == (1, 1)


def test_a_second_tap_finds_the_first_ones_guest_and_seat(ana):
    for path, button, typed in (
        ("/", "#play", {}),
        (f"/join/{waiting(ana).token}/", "#take-seat button", {"name": "Zé"}),
    ):
        client, before = Client(enforce_csrf_checks=True), User.objects.count()
        shown = client.get(path)
        unanswered = Client(enforce_csrf_checks=True)
        unanswered.cookies = deepcopy(client.cookies)
        table = submit(client, shown, button, **typed).url
        assert submit(unanswered, shown, button, **typed)["Location"] == table
        assert unanswered.get(table).status_code == 200
        assert submit(client, shown, button, **typed).status_code == 302  # by Back, after the login
        assert User.objects.count() == before + 1


def test_another_browser_cannot_repeat_somebodys_tap(ana):
    link, fields = f"/join/{waiting(ana, size=4).token}/", {"name": "Zé", "once": "same"}
    browsers = [Client(), Client()]
    assert [client.get(link) and client.post(link, fields).status_code for client in browsers] == [302, 422]


def test_one_tap_starts_a_game_against_a_bot_with_no_clock_in_sight_and_no_mail(clock, client, as_user, ana):
    assert len(texts(client.get("/"), "#sample .hand li")) > 3
    for browser in (client, as_user(ana)):
        table = browser.post("/play/", follow=True)
        assert (page(table).select_one("#table")["data-status"], page(table).select(".clock")) == ("playing", [])
    for _ in range(8):
        clock.run(days=7)
        clock.run(seconds=1)
    assert ({game.status for game in Game.objects.all()}, Notice.objects.count(), mailed()) == ({"finished"}, 0, [])
    assert str(User.objects.get(is_guest=True)) == "Guest"


def test_a_guest_with_no_name_is_asked_for_one_before_meeting_people(ana):
    for path, fields in ((f"/join/{waiting(ana).token}/", {}), ("/games/new/", {"seats": 2, "turn_seconds": DAY})):
        client = Client()
        client.post("/play/")
        assert "Type your name" in client.post(path, fields).text
        assert "Zé" in " ".join(texts(client.post(path, fields | {"name": "Zé"}, follow=True), ".chairs .name"))


def test_a_guest_opens_a_table_and_invites_by_name_only_people_they_know(as_user, ana, rui):
    me = guest("Zé")
    won(me, ana)
    client, fields = as_user(me), {"seats": 3, "turn_seconds": DAY}
    assert client.post("/games/new/", fields | {"invite": "Rui"}).status_code == 422
    table = Game.objects.get(pk=game_id(client.post("/games/new/", fields | {"recent": "Ana"})))
    assert arrive(table, "Leo")[1] in [seat.user for seat in table.seats.all()]
    assert texts(as_user(ana).get("/games/"), "#invitations b") == ["Zé invites you to play UNO"]


class TestGettingBackIn:
    def test_the_link_acts_only_on_a_post(self, ana):
        client, _ = arrive(game := waiting(ana))
        link, other = own_link(client), Client()
        assert texts(other.get(link), "h1") == ["Welcome back, Vovó Zé"]
        assert other.get("/games/").status_code == 302
        assert other.post(link).url == game.get_absolute_url()

    def test_replacing_it_ends_the_old_one_and_other_logins(self, ana):
        client, _ = arrive(waiting(ana))
        old, other = own_link(client), Client()
        other.post(old)
        unanswered = Client()
        unanswered.cookies = deepcopy(client.cookies)
        unanswered.post("/me/")
        assert (Client().post(old).status_code, other.get("/games/").status_code) == (404, 302)
        assert Client().post(own_link(client)).status_code == 302

    def test_it_stays_out_of_the_logs(self, ana, caplog):
        link = own_link(arrive(waiting(ana))[0])
        caplog.handler.setFormatter(Formatter())
        Client().get(link)
        assert ("GET /me/<token>/ 200" in caplog.text, link in caplog.text) == (True, False)

    def test_nobody_can_make_a_link_for_somebody_else(self, as_user, ana):
        client, me = arrive(waiting(ana))
        link, host = own_link(client), as_user(ana)
        assert host.post("/guests/", {"guest": me.username}).status_code == 409
        assert ("/me/" in host.get("/guests/").text, own_link(client)) == (False, link)

    def test_a_second_person_on_the_phone_is_told_who_would_sit_down_and_can_change_that(self, ana):
        client, _ = arrive(waiting(ana))
        link = f"/join/{waiting(ana).token}/"
        shown = client.get(link)
        assert texts(shown, "#sitting-as") == ["You will sit down as Vovó Zé. Not you?"]
        assert page(shown).select_one("#sitting-as a")["href"] == f"/switch/?next={link}"

    def test_it_ends_when_they_sign_up(self, ana):
        client, _ = arrive(waiting(ana))
        link = own_link(client)
        sign_up(client, "Jose")
        assert Client().post(link).status_code == 404

    def test_after_the_deal_the_invitation_leads_to_the_table_or_says_how_to_get_there(self, ana):
        client, _ = arrive(game := waiting(ana, size=2))
        assert client.get(f"/join/{game.token}/").url == game.get_absolute_url()
        assert texts(Client().get(f"/join/{game.token}/"), "#lost button") == ["Vovó Zé"]
        assert "tap your name" in texts(Client().get(game.get_absolute_url(), follow=True), "#way-back")[0]


class TestBecomingAnAccount:
    def test_signing_up_keeps_every_game_also_on_a_closed_site(self, settings, ana):
        client, me = arrive(game := waiting(ana, size=2))
        settings.UNO_SIGNUP, over = "invite", won(me, ana)
        assert "already has this name" in sign_up(client, "ana").text
        assert sign_up(client, "Jose").url == "/games/"
        me.refresh_from_db()
        assert (me.username, me.is_guest, me.shown_name, me.check_password(PASSWORD)) == (
            "Jose",
            False,
            "Vovó Zé",
            True,
        )
        assert set(listed(client.get("/games/"), "#games")) == {game.pk, over.pk}

    def test_logging_in_brings_the_seats_along(self, ana, rui, bia):
        client, me = arrive(table := waiting(ana))
        running, over, hosted = dealt(ana, me), won(me, ana), waiting(me)
        post(me, running, "chat", text="oi")
        Block.objects.create(user=bia, blocked=me)
        answer = client.post("/accounts/login/", {"login": "Rui", "password": PASSWORD}, follow=True)
        assert set(listed(answer, "#games")) == {table.pk, running.pk, over.pk, hosted.pk}
        assert (stored(running).on_turn, stored(hosted).host, Message.objects.get().user) == (rui, rui, rui)
        assert (rui.avoided(), User.objects.get(pk=me.pk).deleted) == ({bia.pk}, True)
        assert records.fault(make(running, rui, "draw")) is None

    def test_a_seat_that_cannot_come_stays_the_guests_with_the_reason(self, ana, rui):
        client, me = arrive(shared := waiting(ana, rui))
        comes = dealt(ana, me)
        answer = client.post("/accounts/login/", {"login": "Rui", "password": PASSWORD}, follow=True)
        assert "stays the guest's. Your account has its own seat there." in " ".join(texts(answer, ".note"))
        assert (stored(comes).on_turn, guest_accounts.personal_link(me) in answer.text) == (rui, True)
        assert Client().post(guest_accounts.personal_link(me)).url == shared.get_absolute_url()

    @pytest.mark.parametrize("way", ["login", "signup"])
    def test_somebody_else_on_the_same_phone_can_leave_the_guest_alone(self, ana, rui, way):
        client, me = arrive(game := waiting(ana))
        typed = {"login": "Rui", "password": PASSWORD}
        if way == "signup":
            typed = {"username": "Eva", "email": "eva@example.org", **NEW_PASSWORD}
        submit(client, client.get(f"/accounts/{way}/"), "main form button", not_the_guest="on", **typed)
        assert int(client.session["_auth_user_id"]) != me.pk
        assert game.seats.filter(user=me, user__is_guest=True).exists()
        assert client.post("/switch/", {"who": me.pk, "next": game.get_absolute_url()}).url == game.get_absolute_url()

    @pytest.mark.parametrize("path", ["email", "password/set", "password/change"])
    def test_there_is_no_other_way_to_an_address_or_a_password(self, as_user, path):
        me = guest("Zé")
        answer = as_user(me).post(f"/accounts/{path}/", {"email": "z@example.org", "action_add": "", **NEW_PASSWORD})
        me.refresh_from_db()
        assert (answer.url.startswith("/accounts/signup/"), me.email, me.has_usable_password()) == (True, "", False)


class TestMailedCode:
    def ask(self, client, address):
        asked = client.post("/accounts/login/code/", {"email": address, "next": "/lobby/"}, follow=True)
        letter = Letter.objects.filter(subject="Your code for logging in").last()
        return asked, letter and letter.text.split()[-1]

    def test_it_logs_in_where_one_was_going_and_brings_a_guests_seats(self, ana, rui):
        client, _ = arrive(game := waiting(ana))
        asked, code = self.ask(client, "Rui <RUI@example.org>")
        assert submit(client, asked, "main form button", code="wrong").status_code == 200
        assert submit(client, asked, "main form button", code=f" {code.lower()} ").url == "/lobby/"
        assert game.seats.filter(user=rui).exists()

    def test_it_lasts_ten_minutes(self, clock, client, rui):
        asked, code = self.ask(client, rui.email)
        clock.jump(minutes=10, seconds=1)
        refused = submit(client, asked, "main form button", code=code)
        assert ("_auth_user_id" in client.session, refused.url) == (False, "/accounts/login/code/?next=/lobby/")
        assert "That code has expired" in texts(client.get(refused.url), ".note")[0]

    def test_typed_in_another_browser_it_gets_the_reason(self, client, rui):
        _, code = self.ask(client, rui.email)
        refused = Client().post("/accounts/login/code/confirm/", {"code": code}, follow=True)
        assert "asked for in another browser" in texts(refused, ".note")[0]

    @pytest.mark.parametrize("other_page", ["login", "signup", "login/code"])
    def test_it_outlasts_a_look_at_another_way_in(self, client, rui, other_page):
        asked, code = self.ask(client, rui.email)
        assert client.get(f"/accounts/{other_page}/").status_code == 200
        assert texts(client.get("/accounts/login/"), "#type-code") == ["Type my code"]
        assert submit(client, asked, "main form button", code=code).url == "/lobby/"

    def test_only_the_address_in_use_gets_one_and_the_page_does_not_tell(self, client, as_user, rui):
        as_user(rui).post("/accounts/email/", {"email": "typo@example.org", "action_add": ""})
        asked, code = self.ask(client, "typo@example.org")
        assert (texts(asked, "h1, .note"), code) == (["Check your mail"], None)

    def test_the_password_still_works_while_a_code_is_awaited(self, client, rui):
        self.ask(client, rui.email)
        assert (
            submit(client, client.get("/accounts/login/"), "main form button", login="Rui", password=PASSWORD).url
            == "/games/"
        )


class TestForTheOperator:
    def test_guests_can_be_turned_off(self, settings, client, ana):
        settings.UNO_GUESTS, game = False, waiting(ana)
        assert arrive(game)[0].answer.url.startswith("/accounts/signup/")
        assert client.post("/play/").url.startswith("/accounts/login/")
        assert not page(client.get("/")).select("#play") + page(client.get(f"/join/{game.token}/")).select(
            "[name=name]"
        )
        assert User.objects.count() == 1

    def test_on_a_closed_site_they_come_only_by_a_link(self, settings, client, ana):
        settings.UNO_SIGNUP = "invite"
        assert (client.post("/play/").url.startswith("/accounts/login/"), page(client.get("/")).select("#play")) == (
            True,
            [],
        )
        assert arrive(waiting(ana))[1].is_guest

    def test_forty_an_hour_may_come_from_one_address_by_either_way(self, clock, ana):
        game = waiting(ana, size=10)
        for _ in range(5):
            arrive(game, "Ana")  # a refusal uses up nothing
        assert arrive(game)[1]
        assert [Client().post("/play/").status_code for _ in range(40)] == [302] * 39 + [429]
        assert (arrive(game, "Leo")[0].answer.status_code, User.objects.count()) == (429, 41)
        assert arrive(game, "Leo", REMOTE_ADDR="192.0.2.1")[1]
        clock.jump(hours=1, seconds=1)
        assert arrive(game, "Eva")[1]

    def test_they_go_after_ninety_days_unseen_with_nothing_running(self, clock, as_user, ana):
        gone, seen, busy = guest("Zuleica"), guest("Leo"), guest("Eva")
        over = won(ana, gone)
        clock.run(days=89)
        as_user(seen).get("/games/")
        waiting(ana, busy)
        assert not User.objects.filter(deleted=True)
        clock.run(days=1, seconds=1)
        assert list(User.objects.filter(deleted=True)) == [gone]
        assert "Zuleica" not in as_user(ana).get(f"{over.get_absolute_url()}record.json").text

    def test_they_can_be_reported_blocked_and_suspended(self, as_user, ana, bia):
        client, me = arrive(game := waiting(ana, size=2))
        link, admin = own_link(client), as_user(boss())
        client.post(f"/games/{game.pk}/chat/", {"text": "boo"})
        assert [as_user(one).get(f"/players/{me.username}/").status_code for one in (ana, bia)] == [200, 404]
        post(ana, game, f"chat/{Message.objects.get().pk}/report", block="")
        assert ana.avoided() == {me.pk}
        assert admin.post(f"/admin/accounts/user/{me.pk}/change/", {"is_active": "on"}).status_code == 302
        admin.post("/admin/games/report/", {"action": "suspend_authors", "_selected_action": Report.objects.get().pk})
        assert (client.get("/games/").status_code, Client().post(link).status_code) == (302, 404)

    def test_they_can_take_their_data_and_go(self, ana):
        client, me = arrive(game := waiting(ana, size=2))
        link, data = own_link(client), client.get("/settings/export/")
        assert data.json()["account"]["shown_name"] == "Vovó Zé"
        assert (data.json()["games"][0]["name"], me.guest_key in data.text) == ("Vovó Zé", False)
        submit(client, client.get("/settings/delete/"), "main form button")
        assert (stored(game).status, Client().post(link).status_code) == (Status.FINISHED, 404)
        assert not re.search("Vov|guest~", str([*User.objects.values(), *game.seats.values()]))


def test_a_guest_finishes_a_game_and_takes_a_rematch(as_user, ana):
    client, _ = arrive(game := waiting(ana, size=2))
    rematch = game_id(post(ana, play_out(stored(game)), "rematch"))
    assert client.post(f"/games/{rematch}/invitation/", {"answer": "accept"}).url == f"/games/{rematch}/"
    assert sorted(map(str, Game.objects.get(pk=rematch).seats.all())) == ["Ana", "Vovó Zé"]
