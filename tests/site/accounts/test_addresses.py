"""One address is in use, and every page, login and reset agrees which."""

import re
from importlib import import_module

import pytest
from allauth.account.models import EmailAddress
from django.apps import apps
from django.test import Client

from accounts.entry import addresses
from accounts.models import Letter, User
from tests.support.forms import submit
from tests.support.scenes import PASSWORD, dealt, person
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
    client.post(link_to(NEW))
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
    links = [(change(client, address), link_to(address))[1] for address in (NEW, "other@example.org")]
    client.post("/accounts/email/", {"action_remove": ""})
    for link in links:
        assert "has been used, or has expired" in client.post(link).text
    assert User.named("Ana").address_confirmed()


def test_an_unconfirmed_address_is_corrected_at_once(as_user):
    client = as_user(person("Eva", confirmed=False))
    assert texts(change(client), "main form b") == [NEW]
    assert f"until you confirm {NEW}." in texts(client.get("/settings/push/"), "#mail-trouble")[0]
    assert (resets("eva@example.org"), logs_in("eva@example.org"), resets(NEW)) == (False, False, True)


@pytest.mark.parametrize("confirmed", [True, False])
def test_changing_to_another_accounts_address_tells_only_its_mailbox(as_user, ana, confirmed):
    assert texts(change(as_user(person("Eva", confirmed)), ana.email), "main .note, .wrong") == [
        "We sent a confirmation link to ana@example.org."
    ]
    told = Letter.objects.get(address=ana.email)
    assert (told.user, told.subject, "confirm-email" in told.text) == (ana, "You already have an account", False)


def test_signing_up_gives_the_same_answer_whether_or_not_the_address_has_an_account(ana):
    def seen(name, address):
        client = Client()
        shown = [client.get(sign_up(client, name, address).url), client.get("/accounts/email/")]
        return [texts(page, "main")[0].replace(address, "") for page in shown], logs_in(address, "another-horse-7")

    ana.set_password("hers-alone-5")
    ana.save()
    assert seen("Eva", ana.email) == seen("Leo", NEW)
    assert logs_in(ana.email) == logs_in(NEW) is True
    assert [letter.subject for letter in Letter.objects.filter(address=ana.email)] == ["You already have an account"]
    assert (logs_in(ana.email, "hers-alone-5"), resets(ana.email), Letter.objects.latest("pk").user) == (
        True,
        True,
        ana,
    )


class TestAMistypedAddress:
    """Eva signed up with a stranger's address, and has a game."""

    @pytest.fixture
    def own(self, client, ana):
        sign_up(client, "Eva", NEW)
        self.confirmation, self.game = link_to(NEW), dealt(ana, User.named("Eva"))
        return client

    def reset(self, browser):
        browser.post("/accounts/password/reset/", {"email": NEW})
        return browser.post(browser.get(link_to(NEW)).url, NEW_PASSWORD)

    def code(self, browser):
        browser.post("/accounts/login/code/", {"email": NEW})
        return browser.post("/accounts/login/code/confirm/", {"code": Letter.objects.latest("pk").text.split()[-1]})

    def test_its_reader_cannot_confirm_it(self, own):
        assert Client().post(self.confirmation).url.startswith("/accounts/login/")
        assert not User.named("Eva").address_confirmed()

    @pytest.mark.parametrize("way", ["reset", "code"])
    def test_its_reader_does_not_get_in(self, own, way):
        stranger = Client()
        assert "never confirmed" in texts(getattr(self, way)(stranger), "#never-confirmed")[0]
        assert ("_auth_user_id" in stranger.session, logs_in("Eva")) == (False, True)
        assert not User.named("Eva").address_confirmed()

    @pytest.mark.parametrize("way", ["reset", "code"])
    def test_whoever_reads_it_in_a_browser_that_has_been_logged_in_does(self, own, way):
        own.post("/accounts/logout/")
        getattr(self, way)(own)
        assert own.get(self.game.get_absolute_url()).status_code == 200
        assert (User.named("Eva").address_confirmed(), logs_in("Eva")) == (True, way == "code")

    def test_its_reader_can_take_the_address_and_she_keeps_her_games(self, own):
        sign_up(stranger := Client(), "Stranger", NEW)
        stranger.post(link_to(NEW))
        assert (addresses.accounts_at(NEW), User.named("Eva").email) == ([User.named("Stranger")], "")
        assert "Your account has no address" in own.get("/games/").text
        assert [one.get(self.game.get_absolute_url()).status_code for one in (own, stranger)] == [200, 404]

    @pytest.mark.parametrize("way", ["reset", "code"])
    def test_an_empty_account_goes_to_the_mailbox_and_is_closed_to_whoever_made_it(self, client, way):
        sign_up(client, "Eva", NEW)
        getattr(self, way)(reader := Client())
        assert [one.get("/games/").status_code for one in (reader, client)] == [200, 302]
        assert not logs_in("Eva")

    def test_later_sign_ups_with_it_do_not_catch_her_code(self, own):
        for number in range(4):
            sign_up(Client(), f"Eva{number}", NEW)
        assert self.code(Client()).status_code == 403
        own.post("/accounts/logout/")
        self.code(own)
        assert own.get(self.game.get_absolute_url()).status_code == 200

    def test_a_link_that_was_sent_while_it_was_empty_ends_with_the_first_game(self, client, ana):
        sign_up(client, "Eva", NEW)
        (stranger := Client()).post("/accounts/password/reset/", {"email": NEW})
        form = stranger.get(link_to(NEW)).url
        dealt(ana, User.named("Eva"))
        assert [stranger.get(form).status_code, stranger.post(form, NEW_PASSWORD).status_code] == [403, 403]

    def test_an_admins_account_is_never_empty(self):
        User.objects.create_superuser("Boss", NEW, PASSWORD)
        assert self.reset(Client()).status_code == 403


@pytest.mark.parametrize(
    ("typed", "stored"), [("ana@café.example", "ana@xn--caf-dma.example"), ("ana@FAß.de", "ana@xn--fa-hia.de")]
)
@pytest.mark.parametrize("accent_first", [True, False])
def test_an_address_is_one_however_its_domain_is_spelled(client, typed, stored, accent_first):
    sign_up(client, "Eva", typed if accent_first else stored)
    assert (User.objects.get().email, logs_in(typed), logs_in(stored), resets(typed)) == (stored, True, True, True)
    assert texts(client.get("/accounts/email/"), "main form b") == [typed.lower()]
    assert not logs_in("ana@fass.de")


def test_a_domain_that_idna_does_not_allow_is_refused(client):
    assert texts(sign_up(client, "Eva", "eva@☃.example"), "#id_email_error")


def test_the_migration_spells_stored_addresses_in_one_way_and_locks_nobody_out(ana, rui, bia):
    accent, stored = "a@café.example", "a@xn--caf-dma.example"
    for user, address in ((ana, stored), (rui, accent), (bia, "b@café.example")):
        User.objects.filter(pk=user.pk).update(email=address, look_key="")
        user.emailaddress_set.update(email=address)
    EmailAddress.objects.create(user=bia, email="b@xn--caf-dma.example")
    import_module("accounts.migrations.0009_look_alikes_and_one_spelling").fill(apps, None)
    assert [(user.email, user.address_confirmed(), user.look_key) for user in User.objects.order_by("pk")] == [
        (stored, True, "ana"),
        (stored, False, "rui"),
        ("b@xn--caf-dma.example", True, "bia"),
    ]
    assert addresses.accounts_at(stored) == [ana, rui]


def test_sign_ups_cannot_flood_a_mailbox():
    for number in range(11):
        sign_up(Client(), f"Eva{number}")
    assert Letter.objects.count() == 10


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
    as_user(ana).post(link_to(NEW))
    assert (resets("ana@example.org"), User.named("Ana").address_confirmed()) == (False, True)


def test_an_account_with_no_address_is_told_so(admin_sets, as_user, ana):
    admin_sets("")
    for path in ("/games/", "/accounts/email/"):
        assert "Your account has no address" in as_user(ana).get(path).text
    assert not resets("ana@example.org")


def test_an_account_made_by_command_can_ask_for_its_link(as_user):
    client = as_user(User.objects.create_superuser("Boss", NEW, PASSWORD))
    # No link has been sent, so it must not be said to be waiting.
    assert texts(client.get("/settings/push/"), "#mail-trouble span") == [
        f"You get no game mail until you confirm {NEW}."
    ]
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
