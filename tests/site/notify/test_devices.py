"""Adding, testing and removing devices, and what the pages say about being told."""

import pytest
from django.test import Client

from accounts.entry import guests
from games.notify.models import Delivery, Destination, PushKey
from tests.support.forms import submit
from tests.support.play import browser, change, duel, reason
from tests.support.receivers import Phone
from tests.support.scenes import PASSWORD, dealt, guest
from tests.support.visits import page, texts, waiting

pytestmark = pytest.mark.usefixtures("clock")

ANDROID = "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/130.0 Mobile Safari/537.36"


def test_a_device_is_listed_tested_and_removed(rui, phone_of, clock):
    other, phone = phone_of(rui), phone_of(rui, user_agent=ANDROID)
    client, row = phone.client, f"#device-{rui.destinations.last().pk}"
    shown = client.get("/settings/push/")
    assert texts(shown, "form h2") == ["A browser", "Chrome · Android this device"]
    assert page(shown).select_one("#turn-on")["data-key"] == PushKey.objects.get().public
    submit(client, shown, f"{row} [name=test]")
    shown = client.get("/settings/push/")
    assert texts(shown, f"{row} [data-testing]")[0].startswith("A test message is on its way…")
    clock.run()
    shown = client.get("/settings/push/")
    assert (phone.titles(), other.titles(), texts(shown, "[data-testing]")) == (["This is a test message"], [], [])
    assert texts(shown, f"{row} small") == ["A message was accepted on Mon 4 Jan, 12:00."]
    submit(client, shown, f"{row} [name=remove]")
    assert texts(client.get("/settings/push/"), "form h2") == ["A browser"]


def test_a_device_whose_subscription_has_ended_is_told_so(ana, rui, phone_of, service, clock):
    phone, stopped = phone_of(rui), "Notifications have stopped on this device."
    assert page(phone.client.get("/games/")).select("#turn-on[data-known]")
    assert stopped not in browser(rui).get("/games/").text
    service.answers[phone.path] = (410, {})
    duel(ana, rui)
    clock.run()
    assert stopped in texts(phone.client.get("/settings/push/"), "#turn-on:not([data-known]) + div [data-if-push=off]")


def test_nobody_tests_or_removes_another_persons_device(ana, rui, phone_of):
    phone_of(rui)
    for action in ("test", "remove"):
        browser(ana).post("/settings/push/", {action: rui.destinations.get().pk})
    assert (Destination.objects.count(), Delivery.objects.count()) == (1, 0)


def test_a_browser_is_one_device_however_often_it_subscribes(ana, rui, phone_of, service):
    phone = phone_of(rui)
    phone.client.post("/settings/push/", phone.subscription)
    renewed = Phone(service).subscription
    phone.client.post("/settings/push/", renewed | {"here": ""})
    assert [device.url for device in rui.destinations.all()] == [renewed["endpoint"]]
    browser(ana).post("/settings/push/", renewed)
    assert Destination.objects.get().user == ana


@pytest.mark.parametrize(
    "fields", [{"p256dh": ""}, {"p256dh": "B" + "A" * 86}, {"p256dh": "é"}, {"auth": "c2hvcnQ"}, {"auth": "a"}]
)
def test_keys_that_nothing_could_be_encrypted_with_are_refused(rui, service, fields):
    response = browser(rui).post("/settings/push/", Phone(service).subscription | fields)
    assert (response.status_code, Destination.objects.count()) == (422, 0)
    assert "could not be read" in reason(response)


def test_twenty_devices_are_the_most(rui, phone_of, service):
    for _ in range(20):
        phone_of(rui)
    assert reason(browser(rui).post("/settings/push/", Phone(service).subscription)).startswith("You can have 20")


def test_logging_out_removes_that_device_alone(rui, phone_of):
    kept, gone = phone_of(rui), phone_of(rui)
    gone.client.post("/accounts/logout/")
    assert rui.destinations.get().url == kept.subscription["endpoint"]


def test_so_does_somebody_else_logging_in_there(rui, phone_of):
    client = phone_of(rui).client
    client.session.delete()
    client.post(guests.personal_link(guest("Zé")))
    assert not Destination.objects.exists()


def test_a_shared_device_goes_on_notifying_its_person_until_they_are_taken_off(ana, rui, phone_of, clock):
    phone = phone_of(rui)
    phone.client.post("/switch/")
    phone.client.post(guests.personal_link(guest("Zé")))
    phone.client.post("/accounts/logout/")
    duel(ana, rui)
    clock.run()
    assert phone.titles() == ["Your turn against Ana"]
    phone.client.post("/switch/", {"remove": rui.pk})
    assert not Destination.objects.exists()


def test_whoever_takes_over_a_shared_devices_notifications_is_told_whose_end(rui, phone_of, service):
    client, child = phone_of(rui).client, guest("Zé")
    client.post(guests.personal_link(child))
    answer = client.post("/settings/push/", Phone(service).subscription, follow=True)
    assert "Rui is no longer notified here" in texts(answer, ".note.warning")[0]
    assert Destination.objects.get().user == child


def test_a_guests_device_follows_them_into_an_account_and_hears_of_their_turn(ana, rui, phone_of, clock):
    child = guest("Zé")
    phone = phone_of(child)
    duel(ana, child)
    phone.client.post("/accounts/login/", {"login": "Rui", "password": PASSWORD})
    clock.run()
    assert (Destination.objects.get().user, phone.titles()) == (rui, ["Your turn against Ana"])


def test_the_export_lists_devices_and_deletion_leaves_none(ana, rui, phone_of, clock):
    phone = phone_of(rui)
    game = duel(ana, rui)
    clock.run()
    data = phone.client.get("/settings/export/").json()
    assert [place["url"] for place in data["devices_and_webhook"]] == [phone.subscription["endpoint"]]
    assert [(sent["kind"], sent["game_id"]) for sent in data["notifications"]] == [("turn", game.pk)]
    browser(rui).post("/settings/delete/", {"password": PASSWORD})
    assert (Destination.objects.count(), Delivery.objects.count()) == (0, 0)


def test_a_guest_logs_in_by_pasting_their_link():
    child, client = guest("Zé"), Client()
    login = client.get("/accounts/login/")
    assert submit(client, login, "#paste-link button", link="hello").url == "/accounts/login/"
    assert "not a personal link" in client.get("/accounts/login/").text
    submit(client, login, "#paste-link button", link=f"My way back: {guests.personal_link(child)} ")
    assert client.session["_auth_user_id"] == str(child.pk)


class TestHowIAmTold:
    NOTHING = "Nothing tells you yet, so you have to look in."

    @pytest.fixture(autouse=True)
    def _mail_server(self, settings):
        settings.UNO_HAS_MAIL_SERVER = True

    @pytest.mark.parametrize(
        ("fields", "told"),
        [
            ({}, "By mail to rui@example.org."),
            ({"mail_mode": "digest"}, "By a daily digest to rui@example.org."),
            ({"mail_mode": "warnings"}, "By mail to rui@example.org, but only once half of your time has gone."),
            ({"mail_mode": "none"}, NOTHING),
            ({"mail_failing": True}, NOTHING),
            ({"email": "unconfirmed@example.org"}, NOTHING),
            ({"is_guest": True, "email": ""}, NOTHING),
        ],
    )
    def test_a_line_warns_whoever_waits_and_leads_to_the_whole_account(self, rui, fields, told):
        change(rui, **fields)
        assert texts(browser(rui).get("/settings/push/"), "#ways li")[0] == told
        for path in (waiting(rui).get_absolute_url(), "/games/"):
            lines = page(browser(rui).get(path)).select("#not-told")
            assert [line["href"] for line in lines] == ["/settings/push/"] * (told == self.NOTHING)
            assert all(len(line.text.split()) <= 10 for line in lines)

    def test_a_short_clock_promises_no_mail_and_needs_no_warning(self, rui):
        assert "Clocks under an hour send no mail about turns." in texts(
            browser(rui).get("/settings/push/"), "#ways li"
        )
        change(rui, mail_mode="none")
        for path in (waiting(rui, turn_seconds=60).get_absolute_url(), "/games/"):
            assert texts(browser(rui).get(path), "#not-told") == []

    def test_the_offer_is_for_whoever_waits_for_other_people(self, rui, ana):
        pages = [waiting(rui), dealt(rui, ana), dealt(rui, bots=["casual"])]
        paths = [game.get_absolute_url() for game in pages] + ["/games/"]
        assert [bool(texts(browser(rui).get(path), "#push-offer")) for path in paths] == [True, True, False, False]

    def test_a_site_with_no_mail_server_promises_none(self, rui, settings):
        settings.UNO_HAS_MAIL_SERVER = False
        assert texts(browser(rui).get("/settings/push/"), "#ways li") == [self.NOTHING]
