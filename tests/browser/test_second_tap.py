"""A form that is sent again from a real browser."""

import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize("scripts", [True, False])
def test_back_and_another_tap_lead_to_the_same_table(visit, scripts):
    ana, tables = visit("Ana", java_script_enabled=scripts).go("/games/").go("/games/new/"), []
    for _ in range(2):
        ana.follow(ana.button("Open the table"))
        tables.append(ana.path)
        ana.page.go_back()
    assert tables[0] == tables[1] != "/games/new/"


def test_the_same_reaction_twice_is_meant(visit, scene):
    ana = visit("Ana").watch(scene.dealt("Ana", "Rui"))
    for count in (1, 2):
        with ana.page.expect_response("**/chat/"):
            ana("#react button").first.press("Enter")
        expect(ana("#messages li")).to_have_count(count)
