"""A browser says what subscription it has now, and the site keeps up."""

import pytest

from accounts.entry import devices
from games.notify.models import Destination
from tests.support.play import browser, duel
from tests.support.receivers import Phone
from tests.support.scenes import PASSWORD
from tests.support.visits import texts

pytestmark = pytest.mark.usefixtures("clock")

CHECK = "/settings/push/check/"


def check(client, subscription=None):
    return client.post(CHECK, subscription or {}).json()["device"]


def counts(client):
    return "By a notification on one device." in texts(client.get("/settings/push/"), "#ways li")


def test_the_same_subscription_changes_nothing(rui, phone_of):
    phone = phone_of(rui)
    before = list(Destination.objects.values())
    assert (check(phone.client, phone.subscription), list(Destination.objects.values())) == ("on", before)


def test_a_device_that_its_service_refuses_is_not_called_on(ana, rui, phone_of, service, clock):
    phone = phone_of(rui)
    service.answers[phone.path] = (403, {})
    duel(ana, rui)
    clock.run()
    assert check(phone.client, phone.subscription) == "failing"


def test_a_changed_one_takes_its_place_and_hears_of_the_waiting_turn(ana, rui, phone_of, service, clock):
    old, new = phone_of(rui), Phone(service)
    duel(ana, rui)
    clock.run()
    cookie = old.client.cookies[devices.COOKIE].value
    assert check(old.client, new.subscription) == "on"
    old.client.cookies[devices.COOKIE] = cookie  # that answer never arrived
    assert check(old.client, new.subscription) == "on"
    clock.run()
    assert (len(old.pushes()), new.titles(), Destination.objects.count()) == (1, ["Your turn against Ana"], 1)
    old.client.post("/accounts/logout/")
    assert not Destination.objects.exists()


@pytest.mark.parametrize("lost_by", ["browser", "service"])
def test_a_lost_one_does_not_count_until_it_is_renewed(ana, rui, phone_of, service, clock, lost_by):
    old, new = phone_of(rui), Phone(service)
    if lost_by == "browser":
        assert check(old.client) == "lost"
    service.answers[old.path] = (410, {})
    duel(ana, rui), duel(ana, rui)
    clock.run()
    assert (counts(old.client), len(old.pushes())) == (False, lost_by == "service")
    assert texts(old.client.get("/settings/push/"), "form h2") == texts(old.client.get("/games/"), ".failing") == []
    assert (check(old.client, old.subscription), check(old.client, new.subscription)) == ("lost", "on")
    clock.run()
    assert (counts(old.client), len(new.pushes())) == (True, 2)


@pytest.mark.parametrize("how", ["removed", "logged out", "lost, then logged out"])
def test_a_removed_device_does_not_come_back(rui, phone_of, service, how):
    phone = phone_of(rui)
    if how == "removed":
        browser(rui).post("/settings/push/", {"remove": rui.destinations.get().pk})
    else:
        check(phone.client, None if "lost" in how else phone.subscription)
        phone.client.post("/accounts/logout/")
        phone.client.post("/accounts/login/", {"login": "Rui", "password": PASSWORD})
    answers = {check(phone.client, sent) for sent in (None, phone.subscription, Phone(service).subscription)}
    assert (answers, phone.client.get(CHECK).json(), Destination.objects.count()) == ({"off"}, {}, 0)


def test_nobody_renews_another_persons_device(ana, rui, phone_of, service):
    phone, other = phone_of(rui), browser(ana)
    other.cookies[devices.COOKIE] = phone.client.cookies[devices.COOKIE].value
    assert {check(other, sent) for sent in (None, phone.subscription, Phone(service).subscription)} == {"off"}
    assert rui.destinations.get().url == phone.subscription["endpoint"]


def test_a_new_subscription_that_is_refused_leaves_the_device_lost(rui, phone_of, service):
    phone = phone_of(rui)
    assert (check(phone.client, Phone(service).subscription | {"auth": "a"}), counts(phone.client)) == ("lost", False)


def test_lost_devices_make_room_for_a_new_one(rui, phone_of, monkeypatch):
    monkeypatch.setattr("games.notify.destinations.MAX_DEVICES", 2)
    for _ in range(3):
        check(phone_of(rui).client)
    assert Destination.objects.count() == 1
