"""What a club's pages put forward, and what they keep behind a tap."""

from dataclasses import asdict

import pytest

from tests.support.clubs import ask, people, see, tables, won_by
from tests.support.forms import submit
from tests.support.play import browser, soup
from tests.support.scenes import club_deal, club_of, rules

pytestmark = pytest.mark.usefixtures("clock")


def test_seven_sit_at_one_table():
    club_deal(club := club_of(*people(7)))
    assert list(map(len, tables(club))) == [7]


def test_deal_is_put_forward_to_the_owner_and_to_whoever_has_played_here(ana, rui, bia):
    club = club_of(ana, rui)

    def put_forward(*users):
        return [len(see(user, club).select("#deal.primary")) for user in users]

    assert put_forward(ana, rui) == [1, 0]
    won_by(club, ana)
    browser(bia).post(f"/clubs/join/{club.token}/")
    assert put_forward(ana, rui, bia) == [1, 1, 0]


def test_the_link_says_whose_place_this_device_has(ana, rui):
    link = f"/clubs/join/{club_of(ana, rui).token}/"
    not_you = soup(browser(rui).get(link, follow=True)).select_one("#not-you")
    assert (not_you.parent.text, not_you["href"]) == ("You are here as Rui. Not you?", f"/switch/?next={link}")


def test_names_lead_to_profiles(ana, rui):
    page = see(ana, club_of(ana, rui))
    for part in ("#standings", "#members"):
        assert [name["href"] for name in page.select(f"{part} a")] == ["/players/Ana/", "/players/Rui/"]


@pytest.mark.parametrize("brisk", [True, False])
def test_the_zones_have_a_page_of_their_own_which_changes_nothing_else(ana, brisk):
    options = asdict(rules("official", pairs=True))
    club = club_of(ana, brisk=brisk, stand_ins=not brisk, turn_seconds=60, preset="official", options=options)
    assert "Asia/Tokyo" not in ask(ana, club, "settings/").text + browser(ana).get("/clubs/new/").text
    submit(browser(ana), ask(ana, club, "settings/", zone=""), "#save", time_zone="Asia/Tokyo")
    club.refresh_from_db()
    assert (club.brisk, club.stand_ins, club.turn_seconds, club.options) == (brisk, not brisk, 60, options)
    submit(browser(ana), ask(ana, club, "settings/"), "#save")
    club.refresh_from_db()
    assert club.time_zone == "Asia/Tokyo"
