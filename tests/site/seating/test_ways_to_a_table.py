"""From the first page, the lobby and a link to a table."""

import pytest
from django.test import Client

from accounts.models import User
from games.models import Game
from tests.support.forms import submit
from tests.support.play import browser
from tests.support.scenes import PASSWORD, guest
from tests.support.visits import page, sign_up, texts, waiting

pytestmark = pytest.mark.usefixtures("clock")


def family_page(client):
    return client.get(page(client.get("/")).select_one("#play-family")["href"])


def test_a_visitor_has_a_link_for_the_family_after_a_name_and_two_taps(client):
    shown = family_page(client)
    assert (submit(client, shown, "#family button").status_code, User.objects.count()) == (422, 0)
    room = submit(client, shown, "#family button", name="Vovó", seats=7).url
    assert submit(client, shown, "#family button", name="Vovó", seats=7)["Location"] == room
    game = Game.objects.get()
    assert (game.size, game.brisk, game.host.is_guest, str(game.host)) == (7, False, True, "Vovó")
    assert page(client.get(room)).select_one("#link")["value"].startswith(f"http://uno.test/join/{game.token}/")


def test_without_guests_the_way_leads_through_signing_up(client, settings):
    settings.UNO_GUESTS = False
    assert family_page(client).url == "/accounts/signup/?next=/play/family/"
    shown = client.get(sign_up(client, "Eva", next="/play/family/").url)
    assert submit(client, shown, "#family button").url == Game.objects.get(host__username="Eva").get_absolute_url()


def test_a_guest_with_no_name_gives_one_for_the_family():
    client = browser(guest(""))
    submit(client, client.get("/play/family/"), "#family button", name="Téo")
    assert str(Game.objects.get().seats.get()) == "Téo"


def test_the_lobbys_filter_comes_back_from_logging_in(client, ana):
    lobby = "/lobby/?pace=live&preset=official"
    login = client.get(submit(client, client.get(lobby), "#play-now").url)
    back = submit(client, login, "main form button", login="Ana", password=PASSWORD)
    assert client.get(back.url).url == lobby


def test_the_lobbys_filter_comes_back_from_a_guests_signing_up():
    client = browser(guest("Téo"))
    assert submit(client, client.get("/lobby/?pace=live"), "#play-now").url.endswith("?next=/lobby/%3Fpace%3Dlive")


def test_no_page_leads_to_an_empty_lobby(settings, ana, rui, bia):
    settings.UNO_GUESTS = False
    full = waiting(rui, bia, size=2)
    pages = [(Client(), "/"), (browser(ana), "/games/"), (browser(ana), f"/join/{full.token}/")]

    def links():
        return [len(page(client.get(path)).select("main [href='/lobby/']")) for client, path in pages]

    assert links() == [0, 0, 0]
    waiting(rui, public=True)
    assert links() == [1, 1, 1]


def test_an_invitation_says_one_line_of_terms_and_folds_the_rest(ana, rui):
    game = waiting(rui, invitees=(ana,), brisk=True)
    for shown in (Client().get(f"/join/{game.token}/"), browser(ana).get("/games/")):
        assert texts(shown, ".terms:not([open]) summary") == ["House rules · 1 day a turn · Brisk"]
        assert texts(shown, ".custom") == texts(shown, ".terms .custom") != []


def test_a_link_says_whose_seat_this_device_has(ana):
    link = f"/join/{waiting(ana).token}/"
    not_you = page(browser(ana).get(link, follow=True)).select_one("#not-you")
    assert (not_you.parent.text, not_you["href"]) == ("You are here as Ana. Not you?", f"/switch/?next={link}")
