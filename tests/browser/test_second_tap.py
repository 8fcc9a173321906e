"""A form that is sent again from a real browser."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(("scripts", "opened"), [(True, 2), (False, 1)])
def test_back_and_another_tap_open_another_table_where_a_script_sees_the_way_back(visit, scripts, opened):
    ana, tables = visit("Ana", java_script_enabled=scripts).go("/games/").go("/games/new/"), set()
    for _ in range(2):
        ana.follow(ana.button("Open the table"))
        tables.add(ana("#link").input_value())
        ana.page.go_back()
    assert len(tables) == opened


def test_back_after_a_lost_reply_leads_to_the_same_table(visit):
    def lose_the_reply(route):
        route.fetch(max_redirects=0)
        route.fulfill(body="No answer", content_type="text/html")

    ana = visit("Ana").go("/games/").go("/games/new/")
    ana.page.route("**/new/?open", lose_the_reply, times=1)
    ana.follow(ana.button("Open the table"))
    ana.page.go_back()
    ana.follow(ana.button("Open the table"))
    expect(ana.go("/games/")("#waiting li")).to_have_count(1)


def test_the_same_reaction_twice_is_meant(visit, scene):
    ana = visit("Ana").watch(scene.dealt("Ana", "Rui"))
    for count in (1, 2):
        with ana.page.expect_response("**/chat/"):
            ana("#react button").first.press("Enter")
        expect(ana("#messages li")).to_have_count(count)
