"""One address is in use, and every page, login and reset agrees which."""

import re
from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.test import Client

from accounts import addresses
from accounts.models import Letter, User
from tests.support.forms import submit
from tests.support.scenes import PASSWORD, person
from tests.support.visits import NEW_PASSWORD, boss, logs_in, sign_up, texts

pytestmark = pytest.mark.usefixtures("clock")
NEW = "new@example.org"


@pytest.fixture(autouse=True)
def _mail_server(settings):
    settings.UNO_HAS_MAIL_SERVER = True


def change(client, address=NEW, **more):
    return client.post("/accounts/email/", {"email": address, "action_add": "", **more}, follow=True)


def link_to(address):
    return re.search(r"http://uno.test(\S+)", Letter.objects.filter(address=address).latest("pk").text)[1]


def resets(address):
    before = Letter.objects.count()
    Client().post("/accounts/password/reset/", {"email": address})
    return Letter.objects.count() > before


def test_a_mistyped_new_address_gives_its_reader_nothing(as_user, ana, rui):
    change(as_user(ana))
    link = link_to(NEW)
    assert Client().post(link).url == f"/accounts/login/?next={link.replace(':', '%3A')}"
    assert "Log in to the account that asked" in as_user(rui).post(link).text
    assert (resets(NEW), logs_in(NEW), resets(ana.email)) == (False, False, True)
    assert User.named("Ana").email == ana.email


def test_an_address_that_somebody_only_asked_for_is_still_its_owners_to_use(client, as_user, ana):
    asker = as_user(ana)
    change(asker)
    link = link_to(NEW)
    assert sign_up(client, "Eva", NEW).status_code == 302
    assert texts(asker.post(link), "#alerts") == ["Another account already has this address."]
    assert User.named("Ana").email == ana.email


def test_a_change_asks_for_the_password_unless_one_has_just_logged_in(clock, as_user, ana):
    client = as_user(ana)
    assert not texts(client.get("/accounts/email/"), "[name=password]")
    clock.jump(minutes=5)
    as_user(ana)  # a login elsewhere proves nothing about this browser
    assert texts(change(client), "#id_password_error")
    assert texts(change(client, password="wrong"), "#id_password_error") == ["That is not your password."]
    assert (addresses.pending(ana), Letter.objects.count()) == ("", 0)
    submit(client, client.get("/accounts/email/"), "[name=action_add]", email=NEW, password=PASSWORD)
    assert addresses.pending(ana) == NEW


def test_the_old_address_is_told(as_user, ana):
    change(as_user(ana))
    told = Letter.objects.get(address=ana.email)
    assert (told.subject, NEW in told.text, "confirm-email" in told.text) == ("Your address is changing", True, False)


def test_a_new_password_cancels_a_change(as_user, ana):
    client = as_user(ana)
    change(client)
    client.post("/accounts/password/change/", {"oldpassword": PASSWORD, **NEW_PASSWORD})
    assert (addresses.pending(ana), ana.address_confirmed()) == ("", True)


def test_a_cancelled_or_replaced_change_ends_its_link(as_user, ana):
    client = as_user(ana)
    change(client), change(client, "other@example.org")
    client.post("/accounts/email/", {"action_remove": ""})
    for address in (NEW, "other@example.org"):
        assert "has been used, or has expired" in client.post(link_to(address)).text
    assert User.named("Ana").address_confirmed()


def test_an_unconfirmed_address_is_corrected_at_once(as_user):
    client = as_user(person("Eva", confirmed=False))
    assert texts(change(client), "main form b") == [NEW]
    assert f"until you confirm {NEW}." in texts(client.get("/games/"), "#mail-trouble")[0]
    assert (resets("eva@example.org"), logs_in("eva@example.org"), resets(NEW)) == (False, False, True)


@pytest.mark.parametrize("confirmed", [True, False])
def test_another_accounts_address_is_refused_and_mine_stays(as_user, ana, confirmed):
    eva = person("Eva", confirmed)
    assert texts(change(as_user(eva), ana.email), ".wrong") == ["Another account already has this address."]
    assert [row.email for row in eva.emailaddress_set.all()] == [User.named("Eva").email] == ["eva@example.org"]


def test_asking_for_the_link_again_always_gets_an_answer(clock, as_user):
    client = as_user(person("Eva", confirmed=False))

    def ask():
        return texts(client.post("/accounts/email/", {"action_send": ""}, follow=True), ".note")[0]

    assert ask() == "We sent a confirmation link to eva@example.org."
    assert "ask again in three minutes" in ask()
    clock.jump(minutes=3, seconds=1)
    assert (ask().startswith("We sent"), Letter.objects.count()) == (True, 2)


@pytest.fixture
def admin_sets(as_user, ana):
    client, fields = as_user(boss()), {"username": "Ana", "mail_mode": "each", "is_active": "on"}
    return lambda address: client.post(f"/admin/accounts/user/{ana.pk}/change/", fields | {"email": address})


def test_an_address_that_the_admin_sets_replaces_the_old_and_gets_its_link(admin_sets, as_user, ana, rui):
    assert admin_sets(rui.email).status_code == 200
    admin_sets(NEW)
    assert texts(as_user(ana).get("/accounts/email/"), "main form b") == [NEW]
    Client().post(link_to(NEW))
    assert (resets("ana@example.org"), User.named("Ana").address_confirmed()) == (False, True)


def test_an_account_with_no_address_is_told_so(admin_sets, as_user, ana):
    admin_sets("")
    for path in ("/games/", "/accounts/email/"):
        assert "Your account has no address" in as_user(ana).get(path).text
    assert not resets("ana@example.org")


def test_an_account_made_by_command_can_ask_for_its_link(as_user):
    client = as_user(User.objects.create_superuser("Boss", NEW, PASSWORD))
    assert "inbox" not in client.get("/games/").text
    submit(client, client.get("/accounts/email/"), "[name=action_send]")
    client.post(link_to(NEW))
    assert User.named("Boss").address_confirmed()


def test_the_migration_gives_each_stored_account_one_truth(ana, rui, bia):
    corrected = person("Eva", confirmed=False)
    User.objects.filter(pk__in=[corrected.pk, rui.pk]).update(email="")
    corrected.emailaddress_set.update(primary=False)
    User.objects.filter(pk=ana.pk).update(email="by-admin@example.org")
    EmailAddress.objects.create(user=bia, email=NEW)
    import_module("accounts.migrations.0004_one_address_in_use").reconcile(apps, None)
    assert {user.username: (user.email, addresses.pending(user)) for user in User.objects.all()} == {
        "Ana": ("by-admin@example.org", ""),
        "Rui": ("", ""),
        "Bia": ("bia@example.org", NEW),
        "Eva": ("eva@example.org", ""),
    }
